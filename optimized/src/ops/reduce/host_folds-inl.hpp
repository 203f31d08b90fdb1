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

#include "engine/core/convert.hpp"
#include "engine/math/vector_lanes-inl.hpp"
#include "engine/simd/converter.hpp"
#include "engine/walk/host_short-inl.hpp"
#include "ops/reduce/reduce.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

#include "ops/reduce/folds.inc"

inline constexpr std::int64_t kTotals = 2048;  // in a tile of results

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

// The hardware's own prefetch stops at each page, and after each mispredicted branch.
template <std::int64_t kElements, class T>
HWY_INLINE void fetch_ahead(const T* x, std::int64_t distance = 2048) {
  for (std::int64_t byte = 0; byte < kElements * std::int64_t{sizeof(T)}; byte += kLine)
    prefetch(reinterpret_cast<const std::byte*>(x), distance + byte);
}

template <class T, class Operation>
struct AccumulatingFold {
  using A = Summed<T>;
  using V = VectorOf<A>;
  static constexpr bool kChooses = false;
  static constexpr std::int64_t kLanes = kLanesOf<A>;

  static constexpr bool kWeighs = std::is_same_v<Operation, Addition> && std::is_floating_point_v<A>;
  static constexpr A kIdentity = Operation::template kIdentity<A>;

  Reduce op;

  using Join = Operation;

  // The result is the join of these lanes.
  HWY_INLINE V along(const T* x, std::int64_t n, const T* limit) const {
    if constexpr (std::is_same_v<T, Flag>) {
      const auto count =
          count_set(reinterpret_cast<const std::uint8_t*>(x), n, reinterpret_cast<const std::uint8_t*>(limit));
      return hn::IfThenElseZero(first_lanes<A>(1), splat<A>(count));
    } else {
      V sum = splat<A>(kIdentity);
      std::int64_t i = 0;
      if (n >= kUnrolledVectors * kLanes) {
        V sums[] = {sum, sum, sum, sum};
        i = (n - 1) & -(4 * kLanes);
        for (const T* at = x; at != x + i; at += 4 * kLanes) {
          fetch_ahead<4 * kLanes>(at);
          for (int k = 0; k < 4; ++k) sums[k] = Join::join(sums[k], load_lanes<A>(at + k * kLanes));
        }
        sum = Join::join(Join::join(sums[0], sums[1]), Join::join(sums[2], sums[3]));
      }
      for (; i + kLanes < n; i += kLanes) {
        fetch_ahead<kLanes>(x + i);
        sum = Join::join(sum, load_lanes<A>(x + i));
      }
      return Join::join(sum, load_first<A>(x + i, n - i, limit, kIdentity));
    }
  }

  static HWY_INLINE A joined(V lanes) {
    const hn::ScalableTag<A> tag;
    for (std::int64_t left = kLanes; left > 1; left /= 2)
      lanes = Join::join(hn::ConcatEven(tag, lanes, lanes), hn::ConcatOdd(tag, lanes, lanes));
    return hn::GetLane(lanes);
  }

  struct State {
    V sum;
  };
  static HWY_INLINE State start() { return {splat<A>(kIdentity)}; }
  static HWY_INLINE State load(Totals<A> from) { return {load_lanes<A>(from.value)}; }
  static HWY_INLINE void store(State state, Totals<A> to) { store_lanes(state.sum, to.value); }

  static HWY_INLINE void add(State& state, V x, [[maybe_unused]] A weight, std::int64_t /*position*/) {
    if constexpr (kWeighs) {
      state.sum = hn::MulAdd(splat<A>(weight), x, state.sum);
    } else {
      state.sum = Join::join(state.sum, x);
    }
  }

  static HWY_INLINE State of_short(const ShortLists<A>& lists) {
    return {lists.template joined<Join>(splat<A>(kIdentity))};
  }

  static HWY_INLINE State merge(State a, State b, std::int64_t /*later*/) { return {Join::join(a.sum, b.sum)}; }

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
  static constexpr bool kWeighs = false;
  static constexpr bool kFloating = std::is_floating_point_v<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr A kLeast = kFloating ? -std::numeric_limits<A>::infinity() : kLowest<A>;

  explicit ExtremeFold(Reduce op)
      : reversal(!finds_least(op) ? A{0}
                 : kFloating      ? -A{0}
                                  : A{-1}),
        wants_position(finds_position(op)) {}

  A reversal;  // the bits to flip
  bool wants_position;

  HWY_INLINE V ordered(V x) const { return hn::Xor(x, splat<A>(reversal)); }

  using Join = Maximizing;

  // The result is the largest of these lanes, unless that `is_unsettled`. A NaN shows as infinity.
  HWY_INLINE V along(const T* x, std::int64_t n, const T* limit) const {
    V best = splat<A>(kLeast);
    Mask nan = hn::MaskFalse(hn::ScalableTag<A>());
    std::int64_t i = 0;
    if (n >= kUnrolledVectors * kLanes) {
      V other = best;
      i = (n - 1) & -(4 * kLanes);
      for (const T* at = x; at != x + i; at += 4 * kLanes) {
        fetch_ahead<4 * kLanes>(at);
        V lanes[4];
        for (int k = 0; k < 4; ++k) lanes[k] = ordered(load_lanes<A>(at + k * kLanes));
        nan = hn::Or(nan, hn::Or(either_nan(lanes[0], lanes[1]), either_nan(lanes[2], lanes[3])));
        best = hn::Max(best, hn::Max(lanes[0], lanes[1]));
        other = hn::Max(other, hn::Max(lanes[2], lanes[3]));
      }
      best = hn::Max(best, other);
    }
    for (; i + kLanes < n; i += kLanes) {
      fetch_ahead<kLanes>(x + i);
      const V lanes = ordered(load_lanes<A>(x + i));
      nan = hn::Or(nan, either_nan(lanes, lanes));
      best = hn::Max(best, lanes);
    }
    const V last = ordered(load_first<A>(x + i, n - i, limit));
    best = hn::IfThenElse(first_lanes<A>(n - i), hn::Max(best, last), best);
    if constexpr (kFloating) return hn::IfThenElse(hn::Or(nan, either_nan(last, last)), splat<A>(-kLeast), best);
    return best;
  }

  static HWY_INLINE A joined(V lanes) { return hn::ReduceMax(hn::ScalableTag<A>(), lanes); }

  // Whether it is a NaN, or which sign of zero came first, shows only in the elements themselves.
  static HWY_INLINE Mask is_unsettled(V best) {
    if constexpr (kFloating) return hn::Or(hn::Eq(best, splat<A>(0)), hn::Eq(best, splat<A>(-kLeast)));
    return hn::MaskFalse(hn::ScalableTag<A>());
  }

  // From the largest of the lanes to the element and its position.
  HWY_INLINE void locate(const T* x, std::int64_t n, const T* limit, Totals<A> to) const {
    const hn::ScalableTag<A> tag;
    if constexpr (kFloating) {
      if (HWY_UNLIKELY(*to.value == 0 || *to.value == -kLeast)) return find_first(x, n, to);
    }
    const V best = splat<A>(*to.value);
    std::int64_t at = 0;
    while (at + kLanes < n && hn::AllFalse(tag, hn::Eq(ordered(load_lanes<A>(x + at)), best))) at += kLanes;
    const Mask found = hn::Eq(ordered(load_first<A>(x + at, HWY_MIN(n - at, kLanes), limit)), best);
    // An empty list has no use for its position, but needs a lane to find.
    *to.position =
        static_cast<Position>(at + hn::FindKnownFirstTrue(tag, hn::Or(found, hn::Not(first_lanes<A>(kLanes - 1)))));
  }

  struct State {
    V value;
    VectorOf<Position> position;
  };
  static HWY_INLINE State start() { return {splat<A>(kLeast), splat<Position>(0)}; }
  static HWY_INLINE State load(Totals<A> from) {
    return {load_lanes<A>(from.value), load_lanes<Position>(from.position)};
  }
  static HWY_INLINE void store(State state, Totals<A> to) {
    store_lanes(state.value, to.value);
    store_lanes(state.position, to.position);
  }

  HWY_INLINE void add(State& state, V x, A /*weight*/, std::int64_t position) const {
    x = ordered(x);
    state = choose(beats(x, state.value), {x, splat<Position>(position)}, state);
  }

  HWY_INLINE State of_short(const ShortLists<A>& lists) const {
    State state = start();
    for (int i = 0; i < ShortLists<A>::kLongest; ++i) add(state, lists.element(i, ordered(splat<A>(kLeast))), 1, i);
    return state;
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

  // The first NaN, or else the first element that equals the value.
  HWY_NOINLINE void find_first(const T* x, std::int64_t n, Totals<A> to) const {
    const hn::ScalableTag<A> tag;
    reach(Branch::extreme_searched);
    for (const bool nan : {true, false}) {
      for (std::int64_t i = 0; i < n; i += kLanes) {
        const V lanes = ordered(load_first<A>(x + i, n - i));
        const std::int64_t lane =
            hn::FindFirstTrue(tag, nan ? either_nan(lanes, lanes) : hn::Eq(lanes, splat<A>(*to.value)));
        if (lane < 0) continue;
        *to.value = hn::ExtractLane(lanes, lane);
        *to.position = static_cast<Position>(i + lane);
        return;
      }
    }
  }
};

// Turns a vector of totals into results, given the number of terms in each.
template <class Fold>
class Settler {
 public:
  using A = typename Fold::A;
  using V = VectorOf<A>;
  using Position = typename Totals<A>::Position;
  static constexpr DType kType = std::is_floating_point_v<A> ? (sizeof(A) == 4 ? DType::f32 : DType::f64)
                                                             : (sizeof(A) == 4 ? DType::i32 : DType::i64);

  explicit Settler(const Reduction& job)
      : fold_{job.op}, gives_position_(finds_position(job.op)), empty_position_(static_cast<Position>(job.empty)) {
    if (!gives_position_) Converter(kType, job.operand[0].dtype)(tile_of(&empty_, 1), tile_of(&job.empty, 1), 1, 1);
  }

  HWY_INLINE void operator()(Totals<A> totals, V terms) const {
    const auto empty = hn::Eq(terms, splat<A>(0));
    if (Fold::kChooses && gives_position_) {
      const auto lanes = hn::RebindMask(hn::ScalableTag<Position>(), empty);
      store_lanes(hn::IfThenElse(lanes, splat<Position>(empty_position_), load_lanes<Position>(totals.position)),
                  totals.position);
    } else {
      store_lanes(hn::IfThenElse(empty, splat<A>(empty_), fold_.result(load_lanes<A>(totals.value), terms)),
                  totals.value);
    }
  }

 private:
  Fold fold_;
  bool gives_position_;
  Position empty_position_;
  A empty_ = 0;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
