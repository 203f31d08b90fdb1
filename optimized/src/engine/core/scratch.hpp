#pragma once

// Working memory that an execution space can reach. It is kept for later calls, as freeing device memory fences
// globally: a device's per instance until Kokkos ends, and the host's per thread unless it is large.

#include <cstddef>
#include <cstdint>

#include <serrate/detail/tensor.hpp>

namespace serrate::detail {

struct ScratchPool;

// Held while a call enqueues work that uses an instance's scratch: ours, or that of Kokkos 4.6's reductions and scans,
// which it does not lock. The instance then runs each call's work before the next one's. Other instances do not wait.
class InstanceLock {
 public:
  explicit InstanceLock(Exec exec);
  InstanceLock(const InstanceLock&) = delete;
  InstanceLock& operator=(const InstanceLock&) = delete;
  ~InstanceLock();

  ScratchPool& pool() const { return pool_; }

 private:
  ScratchPool& pool_;
};

// What it hands out may be used by work that is enqueued while it lives. Several may nest, but only the innermost may
// take.
class Scratch {
 public:
  Scratch(Exec exec, const char* op);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  template <class T>
  T* take(std::int64_t count) {
    return static_cast<T*>(take_bytes(count, sizeof(T)));
  }

 private:
  void* take_bytes(std::int64_t count, std::int64_t size);

  InstanceLock lock_;
  Exec exec_;
  const char* op_;
  std::size_t used_before_;
  int depth_;
};

// Waits for a device. The host's work is done when its launch returns.
void fence(Exec exec, const char* op);

// Blocks until the bytes are in the host's memory.
void copy_to_host(Exec exec, const char* op, void* to, const void* from, std::size_t bytes);

}  // namespace serrate::detail
