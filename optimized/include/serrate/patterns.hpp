#pragma once

// Your own code, run on each element of the lists.

#include <cstdint>
#include <functional>
#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/ops.hpp>
#include <serrate/detail/region.hpp>
#include <serrate/detail/search.hpp>
#include <serrate/offsets.hpp>

namespace serrate {
namespace detail {

// The threads of a warp take consecutive rows, a few times over. A thread's later searches start from its last list.
template <class F>
struct EachElement {
  static constexpr std::int64_t kWarp = 32, kTurns = 4;

  Level lists;
  F f;

  std::int64_t threads() const { return (lists.last - lists.first + kWarp * kTurns - 1) / (kWarp * kTurns) * kWarp; }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t thread) const {
    std::int64_t row = lists.first + thread / kWarp * kWarp * kTurns + thread % kWarp;
    std::int64_t list = 0;
    for (int turn = 0; turn < kTurns && row < lists.last; ++turn, row += kWarp) {
      list = turn == 0 ? last_at_most(lists.entries, 0, lists.size, row)
                       : last_at_most_near(lists.entries, list, lists.size - list, row);
      f(list, row - lists.entries[list], row);
    }
  }
};

}  // namespace detail

/// Calls f(list, position in the list, row) once for each element, in parallel, with three int64. The work is split by
/// elements, whatever the lengths. `f` is a KOKKOS_LAMBDA or a functor. It is one launch, which does not block.
/// Several threads may run the elements of one list at once. `f` must not throw.
template <detail::Instance Exec, class F>
void jagged_for_each(const Exec& exec, const Offsets& lists, const F& f) {
  const detail::Region region("jagged_for_each");
  const detail::Level level = detail::level_of(lists);
  detail::check_reach("jagged_for_each", detail::erase_exec(exec), level);
  if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    const auto rows = [&](std::int64_t begin, std::int64_t end) {
      std::int64_t row = level.first + begin;
      for (std::int64_t list = detail::last_at_most(level.entries, 0, level.size, row); row < level.first + end;
           ++list) {
        const std::int64_t start = level.entries[list];
        for (const std::int64_t stop = Kokkos::min(level.entries[list + 1], level.first + end); row < stop; ++row) {
          f(list, row - start, row);
        }
      }
    };
    detail::for_each_host_range(detail::erase_exec(exec), "jagged_for_each", lists.total(), std::cref(rows));
  } else {
    const detail::EachElement<F> kernel{level, f};
    const Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>> threads(exec, 0, kernel.threads());
    // Without the hint a large functor goes through constant memory, which blocks.
    constexpr auto hint = Kokkos::Experimental::WorkItemProperty::HintLightWeight;
    Kokkos::parallel_for("serrate::jagged_for_each", Kokkos::Experimental::require(threads, hint), kernel);
  }
}

}  // namespace serrate
