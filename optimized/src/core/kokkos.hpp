#pragma once

// From an erased Exec back to Kokkos.

#include <cstdint>
#include <mutex>
#include <string>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <serrate/detail/tensor.hpp>

#include "core/chunks.hpp"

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

// Kokkos 4.6 passes a device's reductions and scans through scratch that it does not lock.
inline std::mutex device_scratch;

// Blocks until the result is on the host. The functor's join must not depend on the order.
template <class Functor>
auto reduce(Exec exec, const char* op, std::int64_t count, const Functor& functor) {
  typename Functor::value_type result;
  functor.init(result);
  if constexpr (!std::is_same_v<DeviceExec, HostExec>) {
    if (exec.space == Space::device) {
      const std::scoped_lock lock(device_scratch);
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

// Blocks, so that other instances may use the result.
template <class Functor>
void scan(Exec exec, const char* op, std::int64_t count, const Functor& functor) {
  if (exec.space == Space::device) {
    const std::scoped_lock lock(device_scratch);
    Kokkos::parallel_scan(label(op), range<DeviceExec>(exec, count), functor);
    return static_cast<const DeviceExec*>(exec.instance)->fence(label(op));
  }
  if (!is_small(static_cast<double>(count) * kCostPerEntry) && !must_run_inline(exec)) {
    return Kokkos::parallel_scan(label(op), range<HostExec>(exec, count), functor);
  }
  typename Functor::value_type total{};
  for (std::int64_t i = 0; i < count; ++i) functor(i, total, true);
}

}  // namespace serrate::detail
