#pragma once

// From an erased Exec back to Kokkos.

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <string>
#include <type_traits>

// Kokkos keeps state in inline variables. Hidden, they would be copies that a shared Kokkos never sets.
#pragma GCC visibility push(default)
#include <Kokkos_Core.hpp>
#pragma GCC visibility pop

#include <serrate/detail/tensor.hpp>

#include "engine/core/chunks.hpp"
#include "engine/core/scratch.hpp"

namespace serrate::detail {

using HostExec = Kokkos::DefaultHostExecutionSpace;
using DeviceExec = Kokkos::DefaultExecutionSpace;

// A label is a std::string, so it is built only when a tool will read it.
inline std::string label(const char* op) {
  return Kokkos::Tools::profileLibraryLoaded() ? std::string("serrate::") + op : std::string();
}

// The hint passes the functor as a kernel argument. Otherwise a large one goes through constant memory, which blocks.
template <class ExecutionSpace>
auto range(Exec exec, std::int64_t count) {
  using Policy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>>;
  return Kokkos::Experimental::require(Policy(*static_cast<const ExecutionSpace*>(exec.instance), 0, count),
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

inline constexpr std::int64_t kCostPerEntry = 64;

// Blocks until the result is on the host. The functor's join must not depend on the order.
template <class Functor>
auto reduce(Exec exec, const char* op, std::int64_t count, const Functor& functor) {
  typename Functor::value_type result;
  functor.init(result);
  if constexpr (!std::is_same_v<DeviceExec, HostExec>) {
    if (exec.space == Space::device) {
      const InstanceLock lock(exec);
      Kokkos::parallel_reduce(label(op), range<DeviceExec>(exec, count), functor, result);
      return result;
    }
  }
  // Kokkos's own host reduction allocates, and may not run inside an OpenMP region.
  std::mutex mutex;
  for_each_chunk(exec, op, count, kCostPerEntry, [&](std::int64_t begin, std::int64_t end) {
    typename Functor::value_type part;
    functor.init(part);
    const Functor own = functor;  // a copy stays in registers across the stores
    for (std::int64_t i = begin; i < end; ++i) own(i, part);
    const std::scoped_lock lock(mutex);
    functor.join(result, part);
  });
  return result;
}

// Kokkos's own host scan waits for every thread that it began with, and OpenMP may now give fewer.
template <class Functor>
void scan_on_host(Exec exec, const char* op, std::int64_t count, const Functor& functor) {
  constexpr std::int64_t kMostBlocks = 256;
  const std::int64_t block = count / kMostBlocks + 1;
  const std::int64_t blocks = (count + block - 1) / block;
  typename Functor::value_type before[kMostBlocks + 1]{};
  for (const bool is_last_pass : {false, true}) {
    for_each_chunk(exec, op, blocks, block * kCostPerEntry, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t b = first; b < last; ++b) {
        auto total = is_last_pass ? before[b] : typename Functor::value_type{};
        for (std::int64_t i = b * block; i < std::min((b + 1) * block, count); ++i) functor(i, total, is_last_pass);
        if (!is_last_pass) before[b + 1] = total;
      }
    });
    if (!is_last_pass) std::partial_sum(before, before + blocks + 1, before);
  }
}

// Blocks, so that other instances may use the result.
template <class Functor>
void scan(Exec exec, const char* op, std::int64_t count, const Functor& functor) {
  if constexpr (!std::is_same_v<DeviceExec, HostExec>) {
    if (exec.space == Space::device) {
      const InstanceLock lock(exec);
      Kokkos::parallel_scan(label(op), range<DeviceExec>(exec, count), functor);
      return fence(exec, op);
    }
  }
  scan_on_host(exec, op, count, functor);
}

}  // namespace serrate::detail
