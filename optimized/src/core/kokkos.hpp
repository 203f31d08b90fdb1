#pragma once

// From an erased Exec back to Kokkos.

#include <cstdint>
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

// Calls launch(policy) over [0, count) on the instance, or serial() where a host launch is not allowed or worth it.
template <class Launch, class Serial>
void launch_or_inline(Exec exec, std::int64_t count, Launch launch, Serial serial) {
  constexpr double kCostPerItem = 64;
  if (exec.space == Space::device) {
    launch(range<DeviceExec>(exec, count));
  } else if (is_small(static_cast<double>(count) * kCostPerItem) || must_run_inline(exec)) {
    serial();
  } else {
    launch(range<HostExec>(exec, count));
  }
}

// Blocks until the result is on the host.
template <class Functor>
auto reduce(Exec exec, const char* op, std::int64_t count, const Functor& functor) {
  typename Functor::value_type result;
  functor.init(result);
  launch_or_inline(
      exec, count, [&](const auto& policy) { Kokkos::parallel_reduce(label(op), policy, functor, result); },
      [&] {
        for (std::int64_t i = 0; i < count; ++i) functor(i, result);
      });
  return result;
}

}  // namespace serrate::detail
