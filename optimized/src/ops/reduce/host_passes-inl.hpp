// One pass of a statistic over some lists, which gives a number for each list and column. Included once per target.
#if defined(SERRATE_HOST_PASSES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_PASSES_INL
#undef SERRATE_HOST_PASSES_INL
#else
#define SERRATE_HOST_PASSES_INL
#endif

#include <algorithm>

#include "engine/walk/host_lines-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class A>
struct RowsToSum {
  TileLists<A> lists;  // as if the rows were packed
  const A* x;
  std::int64_t pitch;  // only wide rows may lie apart
  A* work;             // a tile
  A* spare;            // another, which may be that of x
  std::int64_t ahead;  // bytes from an element to one that is fetched meanwhile, or 0
};

// What a term may depend on beside its element: two numbers for each list and column.
template <class A>
struct Centres {
  const A *pivot, *offset;
};

// Some vectors of columns, down some rows. The last vector steps back to overlap the one before.
template <int kVectors, class Join, class A, class Term>
HWY_INLINE void fold_block(const RowsToSum<A>& rows, const A* x, std::int64_t count, std::int64_t column,
                           Centres<A> centres, VectorOf<A>* totals, Term term) {
  constexpr std::int64_t kLanes = kLanesOf<A>;
  std::int64_t at[kVectors];
  VectorOf<A> pivot[kVectors], offset[kVectors];
  for (int k = 0; k < kVectors; ++k) {
    at[k] = HWY_MIN(column + k * kLanes, rows.lists.width - kLanes);
    pivot[k] = load_lanes<A>(centres.pivot + at[k]);
    offset[k] = load_lanes<A>(centres.offset + at[k]);
  }
  for (; count > 0; --count, x += rows.pitch) {
    for (int k = 0; k < kVectors && rows.ahead != 0; k += kLine / kVector)
      prefetch<kSecondCache>(reinterpret_cast<const std::byte*>(x + at[k]), rows.ahead);
    for (int k = 0; k < kVectors; ++k)
      totals[k] = Join::join(totals[k], term(load_lanes<A>(x + at[k]), pivot[k], offset[k]));
  }
}

// A group of rows crosses the strip together, so that each row is read in order and the totals stay in registers.
template <class Join, class A, class Term>
HWY_NOINLINE void fold_wide_rows(const RowsToSum<A> rows, A identity, Centres<A> centres, A* to, Term term) {
  constexpr std::int64_t kLanes = kLanesOf<A>, kGroupRows = 16;
  const TileLists<A> lists = rows.lists;
  const A* x = rows.x;
  for (std::int64_t list = 0; list < lists.count; ++list) {
    const std::int32_t length = (lists.starts[list + 1] - lists.starts[list]) / static_cast<std::int32_t>(lists.width);
    std::int64_t done = 0;
    do {
      const std::int64_t count = std::min(kGroupRows, length - done);
      const auto fold = [&]<int kVectors>(std::integral_constant<int, kVectors>, std::int64_t column) HWY_ATTR {
        VectorOf<A> totals[kVectors];
        A* const held = rows.work + column;
        for (int k = 0; k < kVectors; ++k)
          totals[k] = done == 0 ? splat<A>(identity) : load_lanes<A>(held + k * kLanes);
        fold_block<kVectors, Join>(rows, x, count, column, centres, totals, term);
        for (int k = 0; k < kVectors; ++k) {
          A* const result = to + HWY_MIN(column + k * kLanes, lists.width - kLanes);
          store_lanes(totals[k], done + count < length ? held + k * kLanes : result);
        }
      };
      std::int64_t column = 0;
      for (; column + 2 * kLanes < lists.width; column += 4 * kLanes) fold(std::integral_constant<int, 4>(), column);
      if (column < lists.width) fold(std::integral_constant<int, 2>(), column);
      x += count * rows.pitch;
      done += count;
    } while (done < length);
    centres = {centres.pivot + lists.width, centres.offset + lists.width};
    to += lists.width;
  }
}

template <class A>
HWY_INLINE VectorOf<A> load_and_fetch(const A* x, std::int64_t ahead) {
  prefetch<kSecondCache>(reinterpret_cast<const std::byte*>(x), ahead);
  return load_lanes<A>(x);
}

// Joins term(x, pivot, offset) over each list and column.
template <class Join, class A, class Term>
HWY_INLINE void fold_about(const RowsToSum<A>& rows, A identity, Centres<A> centres, A* to, Term term) {
  const TileLists<A> lists = rows.lists;
  if (lists.is_wide()) return fold_wide_rows<Join>(rows, identity, centres, to, term);
  fold_narrow_lines<Join>(
      lists, identity, to,
      [x = rows.x, ahead = rows.ahead](std::int64_t at) HWY_ATTR { return load_and_fetch(x + at, ahead); },
      [term, centres](VectorOf<A> x, auto own) HWY_ATTR { return term(x, own(centres.pivot), own(centres.offset)); });
}

// Joins term(x).
template <class Join, class A, class Term>
HWY_INLINE void fold_terms(const RowsToSum<A>& rows, A identity, A* to, Term term) {
  using V = VectorOf<A>;
  if (rows.lists.is_wide())
    return fold_wide_rows<Join>(rows, identity, {to, to}, to, [term](V x, V, V) HWY_ATTR { return term(x); });
  fold_narrow_lines<Join>(rows.lists, identity, to, [term, x = rows.x, ahead = rows.ahead](std::int64_t at) HWY_ATTR {
    return term(load_and_fetch(x + at, ahead));
  });
}

// The same rows, end to end.
template <class A>
RowsToSum<A> packed(RowsToSum<A> rows) {
  const std::int64_t width = rows.lists.width;
  if (rows.pitch == width) return rows;
  Plane apart = tile_of(rows.x, rows.pitch);
  apart.is_tile = false;
  copy_block(tile_of(rows.spare, width), apart, width, rows.lists.starts[rows.lists.count] / width, sizeof(A));
  rows.x = rows.spare;
  rows.pitch = width;
  return rows;
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
