// What plugin_host.cpp loads.

#include <cstdint>

#include <serrate/serrate.hpp>

#pragma GCC visibility push(default)

// The calls take scratch memory and tiles, which each thread keeps.
extern "C" bool sorts_and_sums() {
  constexpr int kRows = 100'000;
  const Kokkos::DefaultHostExecutionSpace exec;
  const Kokkos::View<int*, Kokkos::HostSpace> x("x", kRows), sorted("sorted", kRows), top("top", 2);
  const Kokkos::View<std::int64_t*, Kokkos::HostSpace> sum("sum", 1);
  const auto lists = serrate::Offsets::uniform(exec, 1, kRows);
  serrate::jagged_local_index(exec, lists, x);
  serrate::jagged_sort(exec, x, lists, sorted, {.descending = true});
  const serrate::Plan head = serrate::jagged_head(exec, lists, 2);
  serrate::jagged_apply(exec, head, sorted, top);
  serrate::jagged_cumsum(exec, x, lists, x);
  serrate::jagged_sum(exec, top, head.offsets(), sum);
  exec.fence();
  return sum(0) == 2 * kRows - 3;
}

extern "C" void throws_error() {
  const Kokkos::View<float*, Kokkos::HostSpace> x("x", 2), out("out", 3);
  serrate::floor(Kokkos::DefaultHostExecutionSpace(), x, out);
}

// A device's scratch is freed by a hook that Kokkos calls when it ends. This reaches it without a device too.
extern "C" void touches_device_scratch() {
  const Kokkos::DefaultExecutionSpace exec;
  serrate::detail::free_scratch({serrate::detail::Space::device, &exec});
}

#pragma GCC visibility pop
