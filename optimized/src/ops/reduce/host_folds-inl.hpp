// The reductions' folds. engine/host/fold-inl.hpp describes them. Included once per target.
#if defined(SERRATE_HOST_FOLDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_FOLDS_INL
#undef SERRATE_HOST_FOLDS_INL
#else
#define SERRATE_HOST_FOLDS_INL
#endif

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/host/fold-inl.hpp"
#include "ops/reduce/reduce.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// A sum or a mean.
template <class A>
struct Total : Sum<A> {
  using V = VectorOf<A>;
  static constexpr bool kPools = std::is_floating_point_v<A>, kWeighs = kPools;
  using Result = std::conditional_t<kPools, A, std::int64_t>;

  explicit Total(const Reduction& job) : terms_per_row(job.op == Reduce::mean ? job.terms_per_row : 0) {}

  HWY_INLINE V finish(V sum, [[maybe_unused]] V count) const {
    if constexpr (kPools) return terms_per_row == 0 ? sum : hn::Div(sum, hn::Mul(count, splat<A>(terms_per_row)));
    return sum;
  }

  std::int64_t terms_per_row;
};

template <class A>
struct ProductOfAll : FoldOf<A> {
  using State = VectorOf<A>;

  static HWY_INLINE State start() { return splat<A>(1); }
  static HWY_INLINE State add(State total, State x, typename ProductOfAll::Indices /*position*/) { return total * x; }
  static HWY_INLINE State join(State earlier, State later) { return earlier * later; }
  static HWY_INLINE State finish(State total, State /*count*/) { return total; }
};

// A product of doubles with an exponent of its own, which no factors bring out of range.
struct ScaledProduct : FoldOf<double> {
  struct State {
    V fraction;  // within a few hundred doublings of 1, unless it is 0, infinite or NaN
    Indices exponent;
  };

  static HWY_INLINE State start() { return {splat<A>(1), splat<Index>(0)}; }
  static HWY_INLINE State add(State state, V x, Indices /*position*/) {
    const State factor = split({x, splat<Index>(0)});
    return {state.fraction * factor.fraction, state.exponent + factor.exponent};
  }
  static HWY_INLINE State join(State earlier, State later) {
    return split({earlier.fraction * later.fraction, earlier.exponent + later.exponent});
  }
  // Only the last step rounds.
  static HWY_INLINE V finish(State state, V /*count*/) {
    state = split(state);
    const Indices exponent = hn::Clamp(state.exponent, splat<Index>(-2000), splat<Index>(2000));
    const Indices half = hn::ShiftRight<1>(exponent);
    return state.fraction * two_to_the(half) * two_to_the(exponent - half);
  }

 private:
  static HWY_INLINE V two_to_the(Indices exponent) {
    return hn::BitCast(hn::ScalableTag<A>(), hn::ShiftLeft<52>(exponent + splat<Index>(1023)));
  }

  // Brings the fraction's size to between 1 and 2.
  static HWY_INLINE State split(State state) {
    const hn::ScalableTag<Index> bits;
    const auto is_subnormal = hn::Lt(hn::Abs(state.fraction), splat<A>(std::numeric_limits<A>::min()));
    const State normal =
        choose(is_subnormal, State{state.fraction * splat<A>(0x1p64), state.exponent - splat<Index>(64)}, state);
    const Indices power = hn::ShiftRight<52>(hn::BitCast(bits, hn::Abs(normal.fraction))) - splat<Index>(1023);
    const V fraction = hn::BitCast(hn::ScalableTag<A>(), hn::BitCast(bits, normal.fraction) - hn::ShiftLeft<52>(power));
    const auto is_number = hn::And(hn::IsFinite(state.fraction), hn::Ne(state.fraction, splat<A>(0)));
    return choose(is_number, State{fraction, normal.exponent + power}, state);
  }
};

template <class A>
struct NonzeroCount : FoldOf<A> {
  using V = VectorOf<A>;
  using Index = hwy::MakeSigned<A>;
  using State = VectorOf<Index>;
  using Result = std::int64_t;
  static constexpr bool kRounds = false;

  explicit NonzeroCount(const Reduction& job) : counted(is_floating(job.operand[1].dtype) ? kHighest<Index> : -1) {}

  static HWY_INLINE State start() { return splat<Index>(0); }
  HWY_INLINE State add(State count, V x, State /*position*/) const {
    const auto bits = hn::And(hn::BitCast(hn::ScalableTag<Index>(), x), splat<Index>(counted));
    return hn::Sub(count, hn::VecFromMask(hn::ScalableTag<Index>(), hn::Ne(bits, splat<Index>(0))));
  }
  static HWY_INLINE State join(State earlier, State later) { return hn::Add(earlier, later); }
  static HWY_INLINE State finish(State count, V /*rows*/) { return count; }

  Index counted;  // all bits of an integer, and all but the sign of a float
};

// The same fold over the elements that are not NaN.
template <class Fold>
struct SkippingNan : FoldOf<typename Fold::A> {
  using A = typename Fold::A;
  using V = VectorOf<A>;
  using State = Counted<typename Fold::State, V>;
  using Result = typename Fold::Result;

  explicit SkippingNan(const Fold& fold) : fold(fold) {}

  HWY_INLINE State start() const { return {fold.start(), splat<A>(0)}; }
  template <class... Own>
  HWY_INLINE State add(State state, V x, typename Fold::Indices position, Own... own) const {
    const State added{fold.add(state.inner, x, position, own...), hn::Add(state.count, splat<A>(1))};
    return choose(hn::Eq(x, x), added, state);
  }
  HWY_INLINE State join(State a, State b) const { return {fold.join(a.inner, b.inner), hn::Add(a.count, b.count)}; }
  HWY_INLINE auto finish(State state, V /*rows*/) const { return fold.finish(state.inner, state.count); }
  static HWY_INLINE auto is_empty(State state, V /*rows*/) { return hn::Eq(state.count, splat<A>(0)); }

  Fold fold;
};

// The order of the extremes. They look for the largest, and for the least first reverse the order. NaN beats every
// number, or with kSkipsNan none, and then it is the state of no numbers.
template <class A, bool kSkipsNan>
struct Ordering : FoldOf<A> {
  using V = VectorOf<A>;
  static constexpr bool kRounds = false, kFloating = std::is_floating_point_v<A>;

  explicit Ordering(bool finds_least) : reversal(!finds_least ? A{0} : kFloating ? -A{0} : A{-1}) {}

  HWY_INLINE V ordered(V x) const { return hn::Xor(x, splat<A>(reversal)); }

  static HWY_INLINE V least() {
    using Limits = std::numeric_limits<A>;
    return splat<A>(kSkipsNan ? Limits::quiet_NaN() : kFloating ? -Limits::infinity() : Limits::lowest());
  }

  HWY_INLINE V neutral() const { return ordered(least()); }

  static HWY_INLINE auto beats(V later, V earlier) {
    const V number = kSkipsNan ? later : earlier;
    if constexpr (kFloating) return hn::AndNot(hn::Le(later, earlier), hn::Eq(number, number));
    return hn::Gt(later, earlier);
  }

  static HWY_INLINE auto lacks_numbers(V best, V rows) {
    if constexpr (kSkipsNan) return hn::IsNaN(best);
    return hn::Eq(rows, splat<A>(0));
  }

  A reversal;  // the bits to flip
};

// The position of the first extreme.
template <class A, bool kSkipsNan = false>
struct FirstExtreme : Ordering<A, kSkipsNan> {
  using V = VectorOf<A>;
  using Indices = VectorOf<hwy::MakeSigned<A>>;
  using Result = std::int64_t;
  static constexpr bool kPools = std::is_floating_point_v<A> && !kSkipsNan;
  using Ordering<A, kSkipsNan>::Ordering;

  struct State {
    V best;
    Indices position;
  };

  HWY_INLINE State start() const { return {this->least(), splat<hwy::MakeSigned<A>>(0)}; }
  HWY_INLINE State add(State state, V x, Indices position) const {
    return choose(this->beats(this->ordered(x), state.best), State{this->ordered(x), position}, state);
  }
  HWY_INLINE State join(State a, State b) const {
    const auto is_earlier = hn::RebindMask(hn::ScalableTag<A>(), hn::Lt(b.position, a.position));
    return choose(hn::Or(this->beats(b.best, a.best), hn::AndNot(this->beats(a.best, b.best), is_earlier)), b, a);
  }
  static HWY_INLINE Indices finish(State state, V /*count*/) { return state.position; }
  HWY_INLINE auto is_empty(State state, V count) const { return this->lacks_numbers(state.best, count); }
};

// Its value.
template <class A, bool kSkipsNan = false>
struct Extreme : Ordering<A, kSkipsNan> {
  using V = VectorOf<A>;
  using State = V;
  static constexpr bool kFloating = std::is_floating_point_v<A>, kPools = kFloating && !kSkipsNan;
  using Ordering<A, kSkipsNan>::Ordering;

  HWY_INLINE V start() const { return this->least(); }
  HWY_INLINE V add(V best, V x, typename Extreme::Indices /*position*/) const { return join(best, this->ordered(x)); }
  static HWY_INLINE V join(V earlier, V later) {
    if constexpr (!kFloating) return hn::Max(later, earlier);
    // Only x86's maximum gives its second operand for a tie or a NaN.
    const V larger = HWY_ARCH_X86 ? hn::Max(later, earlier) : hn::IfThenElse(hn::Gt(later, earlier), later, earlier);
    const V number = kSkipsNan ? earlier : later;
    // A true mask is a NaN, and without AVX-512 quicker than a blend.
    if constexpr (kFloating && !kSkipsNan && HWY_TARGET != HWY_AVX3)
      return hn::Or(larger, hn::VecFromMask(hn::DFromV<V>(), hn::IsNaN(later)));
    return hn::IfThenElse(hn::Eq(number, number), larger, later);
  }
  HWY_INLINE V finish(V best, V /*count*/) const { return this->ordered(best); }
  HWY_INLINE auto is_empty(V best, V count) const { return this->lacks_numbers(best, count); }

  // Where rows are interleaved, only their positions tell which sign of zero came first.
  template <class Rows>
    requires(kFloating)
  HWY_INLINE V in_order(V best, const Rows& rows) const {
    if (HWY_LIKELY(hn::AllFalse(hn::ScalableTag<A>(), hn::Eq(best, splat<A>(0))))) return best;
    reach(Branch::zero_searched);
    return rows.fold(FirstExtreme<A, kSkipsNan>(std::signbit(this->reversal))).best;
  }
};

// The variance or its root. It is measured from one of the elements, so that a large mean takes no digits from the
// rest.
template <class A, bool kSkipsNan>
class Variance : public FoldOf<A> {
 public:
  using V = VectorOf<A>;

  // The mean is pivot + offset, and the squares are those of the distances from it.
  struct State {
    V count, pivot, offset, squares;
  };

  // In two parts, as the correction may be nearer to a count than A can tell. No count is above its limit here.
  explicit Variance(const Reduction& job)
      : correction_(static_cast<A>(std::min(job.correction, 0x1p63))),
        rest_(static_cast<A>(std::min(job.correction, 0x1p63) - correction_)),
        takes_root_(job.op == Reduce::stddev) {}

  template <class Rows>
  HWY_INLINE State of_rows(const Rows& rows) const {
    const auto share = [](V count) HWY_ATTR { return hn::Div(splat<A>(1), hn::Max(count, splat<A>(1))); };
    if constexpr (kSkipsNan) {
      const V pivot = rows.fold(Extreme<A, true>(false));
      const auto [distances, count] = rows.fold(SkippingNan(Distances()), pivot);
      const V offset = hn::Mul(distances, share(count));
      return {count, pivot, offset, rows.fold(SkippingNan(Squares()), pivot, offset).inner};
    } else {
      const V pivot = rows.first(), count = rows.counts();
      const V offset = hn::Mul(rows.fold(Distances(), pivot), share(count));
      return {count, pivot, offset, rows.fold(Squares(), pivot, offset)};
    }
  }

  // After Chan, Golub and LeVeque (1979).
  static HWY_INLINE State join(State a, State b) {
    const V zero = splat<A>(0), count = a.count + b.count;
    const V pivot = hn::IfThenElse(hn::Gt(a.count, zero), a.pivot, b.pivot);
    const V apart = hn::IfThenElseZero(hn::Gt(b.count, zero), (b.pivot - pivot) + (b.offset - a.offset));
    const V step = apart * (b.count / hn::Max(count, splat<A>(1)));
    return {count, pivot, a.offset + step, hn::MulAdd(apart * step, a.count, a.squares + b.squares)};
  }

  HWY_INLINE V finish(State state, V /*rows*/) const {
    const V freedom = (state.count - splat<A>(correction_)) - splat<A>(rest_);
    const V variance = state.squares / hn::IfThenElse(hn::Gt(freedom, splat<A>(0)), freedom, hn::NaN(hn::DFromV<V>()));
    return takes_root_ ? hn::Sqrt(variance) : variance;
  }
  static HWY_INLINE auto is_empty(State state, V /*rows*/) { return hn::Eq(state.count, splat<A>(0)); }

 private:
  struct Distances : Sum<A> {
    static HWY_INLINE V add(V sum, V x, typename Sum<A>::Indices /*position*/, V pivot) { return sum + (x - pivot); }
  };

  struct Squares : Sum<A> {
    static HWY_INLINE V add(V sum, V x, typename Sum<A>::Indices /*position*/, V pivot, V offset) {
      const V from_mean = (x - pivot) - offset;
      return hn::MulAdd(from_mean, from_mean, sum);
    }
  };

  A correction_, rest_;
  bool takes_root_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
