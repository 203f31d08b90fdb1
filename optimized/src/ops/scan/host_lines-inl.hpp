// Passes over the lists in a tile of packed rows. Included once per target.
//
// With one column a line of vectors runs along a list, and otherwise down a few of its columns. Either way a pass
// moves whole vectors, and what spills over is overwritten later. So no pass may write the tile that it reads.
#if defined(SERRATE_HOST_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_LINES_INL
#undef SERRATE_HOST_LINES_INL
#else
#define SERRATE_HOST_LINES_INL
#endif

#include "engine/walk/host_short-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

struct TileLists {
  const std::int32_t* starts;  // in elements; one more than there are lists
  std::int64_t count, width;
};

// Calls f(first element, end, place of the line's number), with the partial vector of a row first.
template <class A, class F>
HWY_INLINE void for_each_column_line(TileLists lists, F f) {
  for (std::int64_t list = 0; list < lists.count; ++list) {
    for (std::int64_t column = (lists.width - 1) & -kLanesOf<A>; column >= 0; column -= kLanesOf<A>) {
      f(lists.starts[list] + column, std::int64_t{lists.starts[list + 1]}, list * lists.width + column);
    }
  }
}

// Gives each list and column one number, from the vectors load(element).
template <class Join, class A, class Load>
HWY_INLINE void fold_lines(TileLists lists, A identity, A* numbers, Load load) {
  const VectorOf<A> start = splat<A>(identity);
  if (lists.width > 1) {
    return for_each_column_line<A>(lists, [=](std::int64_t at, std::int64_t end, std::int64_t place) HWY_ATTR {
      VectorOf<A> total = start;
      for (; at < end; at += lists.width) total = Join::join(total, load(at));
      store_lanes(total, numbers + place);
    });
  }
  alignas(kLine) A totals[kLanesOf<A> * kLanesOf<A>]{};
  for (std::int64_t first = 0; first < lists.count; first += kLanesOf<A>) {
    if (first + kLanesOf<A> <= lists.count && ShortLists<A>::fit(lists.starts + first)) {
      store_lanes(ShortLists<A>(lists.starts + first, load).template joined<Join>(start), numbers + first);
      continue;
    }
    for (std::int64_t i = 0; i < HWY_MIN(kLanesOf<A>, lists.count - first); ++i) {
      std::int64_t at = lists.starts[first + i];
      const std::int64_t end = lists.starts[first + i + 1];
      VectorOf<A> total = start;
      for (; at + kLanesOf<A> < end; at += kLanesOf<A>) total = Join::join(total, load(at));
      store_lanes(hn::IfThenElse(first_lanes<A>(end - at), Join::join(total, load(at)), total),
                  totals + i * kLanesOf<A>);
    }
    store_lanes(joined_each<Join>(totals), numbers + first);
  }
}

// Stores f(element, number) for each vector, where the numbers are those of its list and columns.
template <class A, class F>
HWY_INLINE void map_lines(TileLists lists, const A* numbers, A* to, F f) {
  if (lists.width > 1) {
    return for_each_column_line<A>(lists, [=](std::int64_t at, std::int64_t end, std::int64_t place) HWY_ATTR {
      const VectorOf<A> number = load_lanes<A>(numbers + place);
      for (; at < end; at += lists.width) store_lanes(f(at, number), to + at);
    });
  }
  for (std::int64_t list = 0; list < lists.count; ++list) {
    std::int64_t at = lists.starts[list];
    const std::int64_t end = lists.starts[list + 1];
    const VectorOf<A> number = splat<A>(numbers[list]);
    do {
      store_lanes(f(at, number), to + at);
    } while ((at += kLanesOf<A>) < end);
  }
}

// Each lane plus all before it. The upper half of each group adds the last sum of the lower half (Sklansky, 1960), so
// terms that are not negative give sums that never fall.
template <class A, int kHalf = 1>
HWY_INLINE VectorOf<A> running_sums(VectorOf<A> x) {
  if constexpr (kHalf < kLanesOf<A>) {
    using Index = hwy::MakeSigned<A>;
    const hn::ScalableTag<A> tag;
    const auto lane = hn::Iota(hn::ScalableTag<Index>(), 0);
    const auto last_of_lower = hn::Or(hn::And(lane, splat<Index>(-2 * kHalf)), splat<Index>(kHalf - 1));
    const auto is_upper = hn::RebindMask(tag, hn::TestBit(lane, splat<Index>(kHalf)));
    const auto lower = hn::TableLookupLanes(x, hn::IndicesFromVec(tag, last_of_lower));
    return running_sums<A, 2 * kHalf>(hn::MaskedAddOr(x, is_upper, lower, x));
  }
  return x;
}

// Stores f(sums, column) for each vector, with the cumulative sums of the vectors load(element) down its list.
template <class A, class Load, class F>
HWY_INLINE void accumulate_lines(TileLists lists, A* to, Load load, F f) {
  const VectorOf<A> nothing = splat<A>(-A{0});  // as 0 + -0 is 0
  if (lists.width > 1) {
    return for_each_column_line<A>(lists, [=](std::int64_t at, std::int64_t end, std::int64_t place) HWY_ATTR {
      for (VectorOf<A> sums = nothing; at < end; at += lists.width) {
        sums = hn::Add(sums, load(at));
        store_lanes(f(sums, place), to + at);
      }
    });
  }
  for (std::int64_t list = 0; list < lists.count; ++list) {
    std::int64_t at = lists.starts[list];
    const std::int64_t end = lists.starts[list + 1];
    VectorOf<A> before = nothing;
    do {
      const VectorOf<A> sums = hn::Add(before, running_sums<A>(load(at)));
      before = hn::BroadcastLane<kLanesOf<A> - 1>(sums);
      store_lanes(f(sums, 0), to + at);
    } while ((at += kLanesOf<A>) < end);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
