// Narrow rows that lie end to end, several to a vector. Included once per target.
#if defined(SERRATE_STACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_STACK_INL
#undef SERRATE_STACK_INL
#else
#define SERRATE_STACK_INL
#endif

#include <bit>

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class A>
class Stack {
 public:
  using Index = hwy::MakeSigned<A>;

  // For rows of at most the lanes. A vector takes as many as it would of rows of `widest`, which is a power of two.
  Stack(std::int64_t width, std::int64_t widest)
      : width(width),
        rows(static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(HWY_MAX(kLanesOf<A> / widest, 1)))),
        step(rows * width) {
    for (Index lane = 0, row = 0, column = 0; lane < kLanesOf<A>; ++lane) {
      row_of_[lane] = lane < step ? row : 0;
      column_of_[lane] = column;
      if (++column < width) continue;
      column = 0;
      ++row;
    }
  }
  explicit Stack(std::int64_t width) : Stack(width, width) {}

  HWY_INLINE VectorOf<Index> row_of_lanes() const { return load_lanes<Index>(row_of_); }

  // One of the rows, in the place of each.
  HWY_INLINE VectorOf<A> repeated(VectorOf<A> x, std::int64_t row = 0) const {
    return shuffled<A>(x, hn::Add(load_lanes<Index>(column_of_), splat<Index>(row * width)));
  }

  // The lanes that are `count` rows further on.
  HWY_INLINE VectorOf<Index> lanes_ahead(std::int64_t count) const {
    return hn::And(hn::Add(lane_numbers<Index>(), splat<Index>(count * width)), splat<Index>(kLanesOf<A> - 1));
  }

  // The first row is the join of all.
  template <class Join>
  HWY_INLINE VectorOf<A> joined(VectorOf<A> x) const {
    for (std::int64_t half = rows / 2; half > 0; half /= 2) x = Join::join(x, shuffled<A>(x, lanes_ahead(half)));
    return x;
  }

  std::int64_t width, rows, step;

 private:
  Index row_of_[kLanesOf<A>], column_of_[kLanesOf<A>];
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
