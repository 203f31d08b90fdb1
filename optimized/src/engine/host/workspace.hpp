#pragma once

// Room for a host kernel's larger tiles. They would overflow a small stack, so each thread has a block for them, which
// it allocates on first use.

#include <cstddef>
#include <new>
#include <type_traits>

#include "engine/core/invariant.hpp"
#include "engine/core/per_thread.hpp"

namespace serrate::detail {

struct WorkspaceBlock {
  static constexpr std::size_t kBytes = 256 << 10;

  alignas(64) std::byte bytes[kBytes];
  std::size_t used = 0;
};

// An uninitialised T that lives as a local variable would.
template <class T>
class Workspace {
 public:
  Workspace() : block_(PerThread<WorkspaceBlock>::get()), object_(reinterpret_cast<T*>(block_.bytes + block_.used)) {
    block_.used += kBytes;
    invariant(block_.used <= WorkspaceBlock::kBytes, "the tiles in use fit the thread's workspace");
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { block_.used -= kBytes; }

  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  static constexpr std::size_t kBytes = (sizeof(T) + 63) / 64 * 64;
  static_assert(std::is_trivial_v<T> && kBytes <= WorkspaceBlock::kBytes);

  WorkspaceBlock& block_;
  T* object_;
};

}  // namespace serrate::detail
