// A vector of consecutive short lists, one per lane. Included once per target.
#if defined(SERRATE_HOST_SHORT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_SHORT_INL
#undef SERRATE_HOST_SHORT_INL
#else
#define SERRATE_HOST_SHORT_INL
#endif

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

struct AsItIs {
  template <class V, class... Unused>
  HWY_INLINE V operator()(V x, Unused... /*unused*/) const {
    return x;
  }
};

// Their elements all sit in four registers, where a shuffle finds one of each list. That is much faster than a gather.
template <class A>
class ShortLists {
 public:
  static constexpr int kLongest = HWY_MIN(kLanesOf<A>, 8);
  static constexpr std::int64_t kSpan = 4 * kLanesOf<A>;

  // There is one more start than there are lanes.
  template <class Start>
  static HWY_INLINE bool fit(const Start* starts) {
    const auto lengths = hn::Sub(load_lanes<Index>(starts + 1), load_lanes<Index>(starts));
    return starts[kLanesOf<A>] - starts[0] <= kSpan &&
           hn::AllFalse(hn::ScalableTag<Index>(), hn::Gt(lengths, splat<Index>(kLongest)));
  }

  // load(i) gives the vector from element i on, as far as kSpan past the first start.
  template <class Start, class Load>
  HWY_INLINE ShortLists(const Start* starts, Load load)
      : begin_(hn::Sub(load_lanes<Index>(starts), splat<Index>(starts[0]))),
        end_(hn::Sub(load_lanes<Index>(starts + 1), splat<Index>(starts[0]))) {
    reach(Branch::lists_in_lanes);
    for (int i = 0; i < 4; ++i) held_[i] = load(starts[0] + i * kLanesOf<A>);
  }

  template <class Term = AsItIs>
  HWY_INLINE VectorOf<A> element(int position, VectorOf<A> absent, Term term = {}) const {
    const hn::ScalableTag<A> tag;
    const auto at = hn::Add(begin_, splat<Index>(position));
    const auto lanes = hn::IndicesFromVec(tag, hn::And(at, splat<Index>(kSpan / 2 - 1)));
    const auto found = hn::IfThenElse(hn::RebindMask(tag, hn::Lt(at, splat<Index>(kSpan / 2))),
                                      hn::TwoTablesLookupLanes(tag, held_[0], held_[1], lanes),
                                      hn::TwoTablesLookupLanes(tag, held_[2], held_[3], lanes));
    return hn::IfThenElse(hn::RebindMask(tag, hn::Lt(at, end_)), term(found), absent);
  }

  // In the order of joined_each, so a list's bits do not depend on whether its neighbours are short too.
  template <class Join, class Term = AsItIs>
  HWY_INLINE VectorOf<A> joined(VectorOf<A> identity, Term term = {}) const {
    return Join::join(tree<Join, kLongest>(0, identity, term), identity);
  }

 private:
  using Index = hwy::MakeSigned<A>;

  template <class Join, int kCount, class Term>
  HWY_INLINE VectorOf<A> tree(int first, VectorOf<A> identity, Term term) const {
    if constexpr (kCount == 1) {
      return element(first, identity, term);
    } else {
      return Join::join(tree<Join, kCount / 2>(first, identity, term),
                        tree<Join, kCount / 2>(first + kCount / 2, identity, term));
    }
  }

  VectorOf<Index> begin_, end_;
  VectorOf<A> held_[4];
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
