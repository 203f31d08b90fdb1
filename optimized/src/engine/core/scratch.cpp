#include <serrate/detail/ops.hpp>

#include "engine/core/invariant.hpp"
#include "engine/core/per_thread.hpp"
#include "engine/core/scratch.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <stdexcept>
#include <vector>

#include "engine/core/fail.hpp"
#include "engine/core/kokkos.hpp"
#include "engine/core/stay_loaded.hpp"

namespace serrate::detail {

struct ScratchPool {
  struct Block {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  std::recursive_mutex mutex;
  std::vector<Block> blocks;
  std::size_t used = 0;
  int depth = 0;
};

namespace {

using DeviceSpace = DeviceExec::memory_space;

// The host frees a block of this size when the call ends. Its page faults are then a small part of the next call.
constexpr std::size_t kLargestKept = 64 << 20;

class DevicePools {
 public:
  // Never destroyed, as Kokkos may end in a handler of atexit, after the statics that were made later.
  static DevicePools& get() {
    static auto* const pools = new DevicePools;
    return *pools;
  }

  ScratchPool& of(const DeviceExec& instance) {
    const std::scoped_lock lock(mutex_);
    return pools_[Kokkos::Tools::Experimental::device_id(instance)];
  }

 private:
  DevicePools() {
    stay_loaded();  // Kokkos has no way to take a hook back
    Kokkos::push_finalize_hook([this] { pools_.clear(); });
  }

  std::mutex mutex_;
  std::map<std::uint32_t, ScratchPool> pools_;
};

ScratchPool& pool_of(Exec exec) {
  if (exec.space != Space::device) return PerThread<ScratchPool>::get();
  return DevicePools::get().of(*static_cast<const DeviceExec*>(exec.instance));
}

class OutOfMemory : public std::bad_alloc {
 public:
  OutOfMemory(const char* op, const std::string& wanted)
      // NOLINTNEXTLINE(bugprone-throw-keyword-missing)
      : message_(std::string("serrate::") + op + ": could not allocate " + wanted) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // as its copies cannot throw
};

[[noreturn]] void lack_scratch(const char* op, std::size_t bytes) {
  throw OutOfMemory(op, text(bytes) + " bytes of scratch memory");
}

// The host's memory is not Kokkos's, which could not be freed inside an OpenMP region or after Kokkos ends. Tools are
// told of it all the same.
std::shared_ptr<void> allocate_on_host(const char* op, std::size_t bytes) {
  static constexpr std::align_val_t kLine{64};
  void* memory = ::operator new(bytes, kLine, std::nothrow);
  if (memory == nullptr) lack_scratch(op, bytes);
  prefer_huge_pages(memory, bytes);
  const bool is_reported = Kokkos::Tools::profileLibraryLoaded() && !is_inside_openmp();
  const auto space = Kokkos::Tools::make_space_handle(Kokkos::HostSpace::name());
  if (is_reported) Kokkos::Tools::allocateData(space, label(op), memory, bytes);
  return {memory, [=](void* freed) {
            if (is_reported && Kokkos::is_initialized()) Kokkos::Tools::deallocateData(space, label(op), freed, bytes);
            ::operator delete(freed, kLine);
          }};
}

std::shared_ptr<void> allocate_on_device(Exec exec, const char* op, std::size_t bytes) {
  const auto how = Kokkos::view_alloc(*static_cast<const DeviceExec*>(exec.instance), Kokkos::WithoutInitializing,
                                      std::string("serrate::") + op);
  try {
    const auto view = std::make_shared<Kokkos::View<std::byte*, DeviceSpace>>(how, bytes);
    return {view, view->data()};
  } catch (const std::runtime_error&) {
    lack_scratch(op, bytes);
  }
}

}  // namespace

void lack_memory(const char* op, std::int64_t count, std::size_t element_bytes) {
  const double bytes = static_cast<double>(count) * static_cast<double>(element_bytes);
  const std::string size = bytes < 0x1p63 ? text(count * element_bytes) : text(count) + " times " + text(element_bytes);
  throw OutOfMemory(op, size + " bytes for its result");
}

InstanceLock::InstanceLock(Exec exec) : pool_(pool_of(exec)) { pool_.mutex.lock(); }

InstanceLock::~InstanceLock() { pool_.mutex.unlock(); }

Scratch::Scratch(Exec exec, const char* op)
    : lock_(exec), exec_(exec), op_(op), used_before_(lock_.pool().used), depth_(++lock_.pool().depth) {}

Scratch::~Scratch() {
  ScratchPool& pool = lock_.pool();
  pool.used = used_before_;
  if (--pool.depth > 0 || exec_.space == Space::device) return;
  for (ScratchPool::Block& block : pool.blocks) {
    if (block.bytes > kLargestKept) block = {};
  }
}

void* Scratch::take_bytes(std::int64_t count, std::int64_t size) {
  ScratchPool& pool = lock_.pool();
  invariant(pool.depth == depth_, "only the innermost Scratch takes memory");
  std::int64_t wanted = 0;
  if (__builtin_mul_overflow(count, size, &wanted)) fail(op_, "the size of its scratch memory overflows 64 bits");
  if (wanted == 0) return nullptr;
  if (pool.used == pool.blocks.size()) pool.blocks.emplace_back();
  ScratchPool::Block& block = pool.blocks[pool.used++];
  if (block.bytes < static_cast<std::size_t>(wanted)) {
    // With some room, so that slowly growing inputs seldom allocate.
    const std::size_t bytes = std::max(static_cast<std::size_t>(wanted), block.bytes + block.bytes / 4);
    block = {};
    block.memory = exec_.space == Space::device ? allocate_on_device(exec_, op_, bytes) : allocate_on_host(op_, bytes);
    block.bytes = bytes;
  }
  return block.memory.get();
}

void free_scratch(Exec exec) {
  const InstanceLock lock(exec);
  invariant(lock.pool().used == 0, "no op is using the scratch that is freed");
  fence(exec, "release_scratch");
  lock.pool().blocks.clear();
}

void fence(Exec exec, const char* op) {
  if (exec.space == Space::device) static_cast<const DeviceExec*>(exec.instance)->fence(label(op));
}

void copy_to_host(Exec exec, const char* op, void* to, const void* from, std::size_t bytes) {
  if (exec.space != Space::device) {
    std::memcpy(to, from, bytes);
    return;
  }
  const auto& instance = *static_cast<const DeviceExec*>(exec.instance);
  Kokkos::deep_copy(instance, Kokkos::View<char*, Kokkos::HostSpace>(static_cast<char*>(to), bytes),
                    Kokkos::View<const char*, DeviceSpace>(static_cast<const char*>(from), bytes));
  fence(exec, op);
}

}  // namespace serrate::detail
