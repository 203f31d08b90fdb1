#pragma once

// parallel_for and parallel_scan. On the host each thread gets the equal range that a RangePolicy would give it, from
// one launch that is compiled once: a Kokkos template for each of a thousand loops would take ten minutes to build.

#include <cstdint>
#include <numeric>
#include <vector>

#ifdef __CUDACC__
#include <Kokkos_Core.hpp>
#endif

#include <serrate/detail/macros.hpp>

#include "testing/runtime.hpp"

#define LOOP_BODY [=] SERRATE_HOST_DEVICE

namespace bench::loops {

using Index = std::int64_t;

#ifdef __CUDACC__
inline constexpr bool kRunsOnDevices = true;

inline auto on_the_device(Index count) {
  using Device = Kokkos::DefaultExecutionSpace;
  return Kokkos::RangePolicy<Device, Kokkos::IndexType<Index>>(*static_cast<const Device*>(testbed::exec().instance), 0,
                                                               count);
}
#else
inline constexpr bool kRunsOnDevices = false;
#endif

void in_each_thread(const void* context, void (*run)(const void* context, Index thread, Index threads));

// Calls f(thread, begin, end).
template <class F>
void on_the_host(Index count, const F& f) {
  const auto share = [&](Index thread, Index threads) {
    const F own = f;  // as Kokkos gives each thread a copy
    own(thread, count * thread / threads, count * (thread + 1) / threads);
  };
  // All is inlined, as in a user's file of one loop. With a thousand, the compiler's budget for that runs out.
  in_each_thread(&share, [](const void* context, Index thread, Index threads)
                             __attribute__((flatten)) { (*static_cast<decltype(&share)>(context))(thread, threads); });
}

// Calls f(begin, end): once per thread of the host, and for each index on a device.
template <class F>
void each_range(Index count, const F& f) {
#ifdef __CUDACC__
  if (testbed::on_device()) return Kokkos::parallel_for(on_the_device(count), LOOP_BODY(Index i) { f(i, i + 1); });
#endif
  on_the_host(count, [f](Index /*thread*/, Index begin, Index end) { f(begin, end); });
}

template <class F>
void each(Index count, const F& f) {
  each_range(
      count, LOOP_BODY(Index begin, Index end) {
        for (Index i = begin; i < end; ++i) f(i);
      });
}

// Fills `offsets` for `count` lists, each of length_of(list), and returns the last.
template <class F>
Index scan_lengths(Index count, Index* offsets, const F& length_of) {
#ifdef __CUDACC__
  if (testbed::on_device()) {
    Index total = 0;
    const auto add = LOOP_BODY(Index i, Index & sum, bool is_final) {
      if (is_final) offsets[i] = sum;
      if (i < count) sum += length_of(i);
    };
    Kokkos::parallel_scan(on_the_device(count + 1), add, total);
    return total;
  }
#endif
  std::vector<Index> before(testbed::threads() + 1);
  on_the_host(count, [=, totals = before.data() + 1](Index thread, Index begin, Index end) {
    Index sum = 0;
    for (Index i = begin; i < end; ++i) offsets[i + 1] = sum += length_of(i);
    totals[thread] = sum;
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  offsets[0] = 0;
  on_the_host(count, [=, before = before.data()](Index thread, Index begin, Index end) {
    const Index earlier = before[thread];
    for (Index i = begin; i < end && earlier > 0; ++i) offsets[i + 1] += earlier;
  });
  return before.back();
}

}  // namespace bench::loops
