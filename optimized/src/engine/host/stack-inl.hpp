// Narrow rows that lie end to end, several to a vector. Included once per target.
#if defined(SERRATE_STACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_STACK_INL
#undef SERRATE_STACK_INL
#else
#define SERRATE_STACK_INL
#endif

#include <bit>

#include "engine/host/elements-inl.hpp"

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
    for (std::int64_t half = rows / 2; half > 0; half /= 2, ++halvings) {
      const auto ahead = hn::Add(lane_numbers<Index>(), splat<Index>(half * width));
      store_lanes(hn::And(ahead, splat<Index>(kLanesOf<A> - 1)), upper_half_[halvings]);
    }
    for (Index lane = 0, row = 0, column = 0; lane < kLanesOf<A>; ++lane) {
      row_of_[lane] = lane < step ? row : 0;
      column_of_[lane] = column;
      const auto in_both = static_cast<Index>(2 * row * width + column);
      even_[lane] = lane >= step || rows == 1 ? 0 : in_both < step ? in_both : in_both - step + kLanesOf<A>;
      if (++column < width) continue;
      column = 0;
      ++row;
    }
  }
  explicit Stack(std::int64_t width) : Stack(width, width) {}

  HWY_INLINE VectorOf<Index> row_of_lanes() const { return load_lanes<Index>(row_of_); }
  HWY_INLINE VectorOf<Index> column_of_lanes() const { return load_lanes<Index>(column_of_); }

  // One of the rows, in the place of each.
  HWY_INLINE VectorOf<A> repeated(VectorOf<A> x, std::int64_t row = 0) const {
    return shuffled<A>(x, hn::Add(load_lanes<Index>(column_of_), splat<Index>(row * width)));
  }

  // For `shuffled`: the rows from the last to the first.
  HWY_INLINE VectorOf<Index> reversal() const {
    const auto opposite = hn::Sub(splat<Index>(rows - 1), row_of_lanes());
    return hn::Add(hn::Mul(opposite, splat<Index>(width)), load_lanes<Index>(column_of_));
  }

  // The upper half of the rows that are left after that many halvings, in the place of the lower.
  template <class B>
  HWY_INLINE VectorOf<B> upper_half(VectorOf<B> x, int halving) const {
    return shuffled<B>(x, load_lanes<Index>(upper_half_[halving]));
  }

  // The even or odd rows of two stacks, which have at least two each.
  template <class V>
  HWY_INLINE V every_other(int parity, V low, V high) const {
    const hn::DFromV<V> tag;
    const auto places = hn::Add(load_lanes<Index>(even_), splat<Index>(parity * width));
    return hn::TwoTablesLookupLanes(tag, low, high, hn::IndicesFromVec(tag, places));
  }

  std::int64_t width, rows, step;
  int halvings = 0;  // that bring the rows down to one

 private:
  Index row_of_[kLanesOf<A>], column_of_[kLanesOf<A>], even_[kLanesOf<A>];
  Index upper_half_[std::countr_zero<std::uint64_t>(kLanesOf<A>)][kLanesOf<A>];
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
