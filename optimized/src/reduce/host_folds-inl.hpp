// How the host folds elements into a sum or an extreme. Included once per target.
//
// A fold works `along` one contiguous run, or across the columns of some rows with a State per vector of them.
#if defined(SERRATE_HOST_FOLDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_FOLDS_INL
#undef SERRATE_HOST_FOLDS_INL
#else
#define SERRATE_HOST_FOLDS_INL
#endif

#include <limits>

#include "elementwise/convert.hpp"
#include "host/elements-inl.hpp"
#include "reduce/reduction.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// Results so far, one per column. Only an extreme has positions.
template <class A>
struct Totals {
  using Position = hwy::MakeSigned<A>;
  A* value;
  Position* position;

  Totals operator+(std::int64_t columns) const { return {value + columns, position + columns}; }
};

// Shorter runs keep to one loop, as each loop's end is a mispredicted branch.
inline constexpr std::int64_t kUnrolledVectors = 12;

template <class T>
struct SumFold {
  using A = Summed<T>;
  using V = VectorOf<A>;
  static constexpr bool kChooses = false;
  static constexpr std::int64_t kLanes = kLanesOf<A>;

  Reduce op;

  HWY_INLINE void along(const T* x, std::int64_t n, const T* limit, Totals<A> to) const {
    if constexpr (std::is_same_v<T, Flag>) {
      *to.value = count_set(reinterpret_cast<const std::uint8_t*>(x), n, reinterpret_cast<const std::uint8_t*>(limit));
    } else {
      V sum = splat<A>(0);
      std::int64_t i = 0;
      if (n >= kUnrolledVectors * kLanes) {
        V sums[] = {sum, sum, sum, sum};
        for (; i + 4 * kLanes < n; i += 4 * kLanes) {
          for (int k = 0; k < 4; ++k) sums[k] = hn::Add(sums[k], load_lanes<A>(x + i + k * kLanes));
        }
        sum = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
      }
      for (; i + kLanes < n; i += kLanes) sum = hn::Add(sum, load_lanes<A>(x + i));
      *to.value = hn::ReduceSum(hn::ScalableTag<A>(), hn::Add(sum, load_first<A>(x + i, n - i, limit)));
    }
  }

  struct State {
    V sum;
  };
  static HWY_INLINE State start() { return {splat<A>(0)}; }
  static HWY_INLINE State load(Totals<A> from) { return {load_lanes<A>(from.value)}; }
  static HWY_INLINE void store(State state, Totals<A> to) { store_lanes(state.sum, to.value); }

  static HWY_INLINE void add(State& state, V x, [[maybe_unused]] A weight, std::int64_t /*position*/) {
    if constexpr (std::is_floating_point_v<A>) {
      state.sum = hn::MulAdd(splat<A>(weight), x, state.sum);
    } else {
      state.sum = hn::Add(state.sum, x);
    }
  }

  static HWY_INLINE State merge(State a, State b, std::int64_t /*later*/) { return {hn::Add(a.sum, b.sum)}; }

  HWY_INLINE V result(V sum, V terms) const {
    if constexpr (std::is_floating_point_v<A>) return op == Reduce::mean ? hn::Div(sum, terms) : sum;
    return op == Reduce::all ? hn::IfThenElseZero(hn::Eq(sum, terms), splat<A>(1)) : sum;
  }

 private:
  // any and all stop early, with a count that gives their answer.
  HWY_INLINE std::int64_t count_set(const std::uint8_t* x, std::int64_t n, const std::uint8_t* limit) const {
    const auto set = [](hn::Vec<Bytes> bytes) HWY_ATTR {
      return static_cast<std::int64_t>(hn::CountTrue(Bytes(), hn::Ne(bytes, hn::Zero(Bytes()))));
    };
    std::int64_t count = 0;
    std::int64_t i = 0;
    for (; i + 4 * kVector < n; i += 4 * kVector) {
      if ((op == Reduce::any && count > 0) || (op == Reduce::all && count < i)) return count;
      for (int k = 0; k < 4; ++k) count += set(hn::LoadU(Bytes(), x + i + k * kVector));
    }
    for (; i + kVector < n; i += kVector) count += set(hn::LoadU(Bytes(), x + i));
    return count + set(load_first<std::uint8_t>(x + i, n - i, limit));
  }
};

// Finds the first of the largest elements, or the first NaN. For the least it reverses their order first.
template <class T>
struct ExtremeFold {
  using A = Computed<T>;
  using V = VectorOf<A>;
  using Position = typename Totals<A>::Position;
  using Mask = hn::Mask<hn::ScalableTag<A>>;
  static constexpr bool kChooses = true;
  static constexpr bool kFloating = std::is_floating_point_v<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr A kLeast = kFloating ? -std::numeric_limits<A>::infinity() : kLowest<A>;

  explicit ExtremeFold(Reduce op)
      : reversal(!finds_least(op) ? A{0} : kFloating ? -A{0} : A{-1}), wants_position(finds_position(op)) {}

  A reversal;  // the bits to flip
  bool wants_position;

  HWY_INLINE V ordered(V x) const { return hn::Xor(x, splat<A>(reversal)); }

  HWY_INLINE void along(const T* x, std::int64_t n, const T* limit, Totals<A> to) const {
    const hn::ScalableTag<A> tag;
    V best = splat<A>(kLeast);
    Mask nan = hn::MaskFalse(tag);
    std::int64_t i = 0;
    if (n >= kUnrolledVectors * kLanes) {
      V other = best;
      for (; i + 4 * kLanes < n; i += 4 * kLanes) {
        V lanes[4];
        for (int k = 0; k < 4; ++k) lanes[k] = ordered(load_lanes<A>(x + i + k * kLanes));
        nan = hn::Or(nan, hn::Or(either_nan(lanes[0], lanes[1]), either_nan(lanes[2], lanes[3])));
        best = hn::Max(best, hn::Max(lanes[0], lanes[1]));
        other = hn::Max(other, hn::Max(lanes[2], lanes[3]));
      }
      best = hn::Max(best, other);
    }
    for (; i + kLanes < n; i += kLanes) {
      const V lanes = ordered(load_lanes<A>(x + i));
      nan = hn::Or(nan, either_nan(lanes, lanes));
      best = hn::Max(best, lanes);
    }
    const V last =
        hn::IfThenElse(hn::FirstN(tag, n - i), ordered(load_first<A>(x + i, n - i, limit)), splat<A>(kLeast));
    best = hn::MaxOfLanes(tag, hn::Max(best, last));
    *to.value = hn::GetLane(best);
    const bool has_nan = !hn::AllFalse(tag, hn::Or(nan, either_nan(last, last)));
    // Which NaN, or which sign of zero, came first shows only in the element itself.
    if (HWY_UNLIKELY(has_nan || (kFloating && *to.value == 0))) return find_first(x, n, to);
    if (!wants_position) return;
    std::int64_t at = 0;
    while (at < i && hn::AllFalse(tag, hn::Eq(ordered(load_lanes<A>(x + at)), best))) at += kLanes;
    const V found = at < i ? ordered(load_lanes<A>(x + at)) : last;
    *to.position = static_cast<Position>(at + hn::FindKnownFirstTrue(tag, hn::Eq(found, best)));
  }

  struct State {
    V value;
    VectorOf<Position> position;
  };
  static HWY_INLINE State start() { return {splat<A>(kLeast), splat<Position>(0)}; }
  static HWY_INLINE State load(Totals<A> from) { return {load_lanes<A>(from.value), load_lanes<Position>(from.position)}; }
  static HWY_INLINE void store(State state, Totals<A> to) {
    store_lanes(state.value, to.value);
    store_lanes(state.position, to.position);
  }

  HWY_INLINE void add(State& state, V x, A /*weight*/, std::int64_t position) const {
    x = ordered(x);
    state = choose(beats(x, state.value), {x, splat<Position>(position)}, state);
  }

  static HWY_INLINE State merge(State a, State b, std::int64_t later) {
    b.position = hn::Add(b.position, splat<Position>(later));
    const Mask is_first = hn::RebindMask(hn::ScalableTag<A>(), hn::Lt(b.position, a.position));
    return choose(hn::Or(beats(b.value, a.value), hn::AndNot(beats(a.value, b.value), is_first)), b, a);
  }

  HWY_INLINE V result(V best, V /*terms*/) const { return ordered(best); }

 private:
  static HWY_INLINE Mask either_nan([[maybe_unused]] V a, [[maybe_unused]] V b) {
    if constexpr (kFloating) return hn::IsEitherNaN(a, b);
    return hn::MaskFalse(hn::ScalableTag<A>());
  }

  static HWY_INLINE Mask beats(V later, V earlier) {
    if constexpr (kFloating) return hn::AndNot(hn::Le(later, earlier), hn::Eq(earlier, earlier));
    return hn::Gt(later, earlier);
  }

  static HWY_INLINE State choose(Mask mask, State yes, State no) {
    return {hn::IfThenElse(mask, yes.value, no.value),
            hn::IfThenElse(hn::RebindMask(hn::ScalableTag<Position>(), mask), yes.position, no.position)};
  }

  // The first NaN, or else the first zero.
  HWY_NOINLINE void find_first(const T* x, std::int64_t n, Totals<A> to) const {
    const hn::ScalableTag<A> tag;
    reach(Branch::extreme_searched);
    for (const bool nan : {true, false}) {
      for (std::int64_t i = 0; i < n; i += kLanes) {
        const V lanes = ordered(load_first<A>(x + i, n - i));
        const std::int64_t lane = hn::FindFirstTrue(tag, nan ? either_nan(lanes, lanes) : hn::Eq(lanes, hn::Zero(tag)));
        if (lane < 0) continue;
        *to.value = hn::ExtractLane(lanes, lane);
        *to.position = static_cast<Position>(i + lane);
        return;
      }
    }
  }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
