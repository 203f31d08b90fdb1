// How the host folds elements into a sum or an extreme. Included once per target.
//
// A fold works `along` one contiguous run, or adds vectors lane by lane to a State.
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
#include "engine/simd/stack-inl.hpp"
#include "engine/walk/host_short-inl.hpp"
#include "ops/reduce/host_rows.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

#include "ops/reduce/folds.inc"

inline constexpr std::int64_t kTotals = 2048;  // in a tile of results

// Where results go: a row of them per list, `pitch` apart. Either array is null if it is not wanted.
template <class A>
struct Totals {
  A* value;
  std::int64_t* position;
  std::int64_t pitch;
  std::int64_t room;  // the elements that may be overwritten
};

// Shorter runs keep to one loop, as each loop's end is a mispredicted branch.
inline constexpr std::int64_t kUnrolledVectors = 12;

template <std::int64_t kElements, class T>
HWY_INLINE void fetch_ahead(const T* x, std::int64_t distance) {
  for (std::int64_t byte = 0; byte < kElements * std::int64_t{sizeof(T)} && distance != 0; byte += kLine)
    prefetch<kSecondCache>(reinterpret_cast<const std::byte*>(x), distance + byte);
}

template <class T, class Operation>
struct AccumulatingFold {
  using A = Summed<T>;
  using V = VectorOf<A>;
  static constexpr bool kChooses = false;
  static constexpr std::int64_t kLanes = kLanesOf<A>;

  // Whether rows may be looked up or weighted.
  static constexpr bool kMayBeListed = std::is_same_v<Operation, Addition> && std::is_floating_point_v<A>;
  static constexpr A kIdentity = Operation::template kIdentity<A>;

  explicit AccumulatingFold(Reduce op) : divides(op == Reduce::mean) {}

  bool divides;

  using Join = Operation;

  // The result is the join of these lanes.
  HWY_INLINE V along(const T* x, std::int64_t n, const T* limit, [[maybe_unused]] std::int64_t ahead) const {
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
          fetch_ahead<4 * kLanes>(at, ahead);
          for (int k = 0; k < 4; ++k) sums[k] = Join::join(sums[k], load_lanes<A>(at + k * kLanes));
        }
        sum = Join::join(Join::join(sums[0], sums[1]), Join::join(sums[2], sums[3]));
      }
      for (; i + kLanes < n; i += kLanes) {
        fetch_ahead<kLanes>(x + i, ahead);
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
    V value;
  };
  static HWY_INLINE State start() { return {splat<A>(kIdentity)}; }
  HWY_INLINE A absent() const { return kIdentity; }

  template <bool kPositions>
  static HWY_INLINE void add(State& state, V x, VectorOf<hwy::MakeSigned<A>> /*positions*/) {
    state.value = Join::join(state.value, x);
  }

  HWY_INLINE State of_short(const ShortLists<A>& lists) const {
    return {lists.template joined<Join>(splat<A>(kIdentity))};
  }

  // The first row of the result joins all the rows of two stacks.
  template <bool kPositions>
  static HWY_INLINE State unstacked(const Stack<A>& stack, State a, State b) {
    return {stack.template joined<Join>(Join::join(a.value, b.value))};
  }

  HWY_INLINE V result(V sum, [[maybe_unused]] V terms) const {
    if constexpr (std::is_floating_point_v<A>) return divides ? hn::Div(sum, terms) : sum;
    return sum;
  }

 private:
  static HWY_INLINE std::int64_t count_set(const std::uint8_t* x, std::int64_t n, const std::uint8_t* limit) {
    const auto set = [](hn::Vec<Bytes> bytes) HWY_ATTR {
      return static_cast<std::int64_t>(hn::CountTrue(Bytes(), hn::Ne(bytes, hn::Zero(Bytes()))));
    };
    std::int64_t count = 0;
    std::int64_t i = 0;
    for (; i + kVector < n; i += kVector) count += set(hn::LoadU(Bytes(), x + i));
    return count + set(load_first<std::uint8_t>(x + i, n - i, limit));
  }
};

// Finds the first of the largest elements, or the first NaN. For the least it reverses their order first.
template <class T>
struct ExtremeFold {
  using A = Computed<T>;
  using V = VectorOf<A>;
  using Position = hwy::MakeSigned<A>;
  using Mask = hn::Mask<hn::ScalableTag<A>>;
  static constexpr bool kChooses = true;
  static constexpr bool kFloating = std::is_floating_point_v<A>;
  static constexpr bool kMayBeListed = kFloating;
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

  // It keeps a NaN, and the earlier of two zeros.
  struct Larger {
    static HWY_INLINE V join(V earlier, V later) {
      if constexpr (!kFloating) return hn::Max(later, earlier);
      // Only on x86 does Max give its second operand for those.
      const V larger = HWY_ARCH_X86 ? hn::Max(later, earlier) : hn::IfThenElse(hn::Gt(later, earlier), later, earlier);
      return hn::IfThenElse(hn::Eq(later, later), larger, later);
    }
  };

  // The result is the largest of these lanes, unless that `is_unsettled`. A NaN shows as infinity.
  HWY_INLINE V along(const T* x, std::int64_t n, const T* limit, std::int64_t ahead) const {
    V best = splat<A>(kLeast);
    Mask nan = hn::MaskFalse(hn::ScalableTag<A>());
    std::int64_t i = 0;
    if (n >= kUnrolledVectors * kLanes) {
      V other = best;
      i = (n - 1) & -(4 * kLanes);
      for (const T* at = x; at != x + i; at += 4 * kLanes) {
        fetch_ahead<4 * kLanes>(at, ahead);
        V lanes[4];
        for (int k = 0; k < 4; ++k) lanes[k] = ordered(load_lanes<A>(at + k * kLanes));
        nan = hn::Or(nan, hn::Or(either_nan(lanes[0], lanes[1]), either_nan(lanes[2], lanes[3])));
        best = hn::Max(best, hn::Max(lanes[0], lanes[1]));
        other = hn::Max(other, hn::Max(lanes[2], lanes[3]));
      }
      best = hn::Max(best, other);
    }
    for (; i + kLanes < n; i += kLanes) {
      fetch_ahead<kLanes>(x + i, ahead);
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

  struct Best {
    A value;
    Position position;
  };

  // From the largest of the lanes to the first NaN, or else to the first element that equals it.
  HWY_NOINLINE Best locate(const T* x, std::int64_t n, A largest) const {
    const hn::ScalableTag<A> tag;
    reach(Branch::extreme_searched);
    for (bool nan = kFloating && largest == std::numeric_limits<A>::infinity();; nan = false) {
      const auto is_sought = [&](V lanes)
                                 HWY_ATTR { return nan ? either_nan(lanes, lanes) : hn::Eq(lanes, splat<A>(largest)); };
      std::int64_t i = 0;
      while (i + kLanes < n && hn::AllFalse(tag, is_sought(ordered(load_lanes<A>(x + i))))) i += kLanes;
      const V lanes = ordered(load_first<A>(x + i, n - i));
      const std::int64_t lane = hn::FindFirstTrue(tag, is_sought(lanes));
      if (lane >= 0) return {hn::ExtractLane(lanes, lane), static_cast<Position>(i + lane)};
      if (!nan) return {largest, 0};
    }
  }

  struct State {
    V value;
    VectorOf<Position> position;
  };
  static HWY_INLINE State start() { return {splat<A>(kLeast), splat<Position>(0)}; }
  HWY_INLINE A absent() const { return hn::GetLane(ordered(splat<A>(kLeast))); }

  template <bool kPositions>
  HWY_INLINE void add(State& state, V x, VectorOf<Position> positions) const {
    x = ordered(x);
    if constexpr (kPositions) {
      state = choose(beats(x, state.value), {x, positions}, state);
    } else {
      state.value = Larger::join(state.value, x);
    }
  }

  HWY_INLINE State of_short(const ShortLists<A>& lists) const {
    State state = start();
    for (int i = 0; i < ShortLists<A>::kLongest; ++i)
      add<true>(state, lists.element(i, ordered(splat<A>(kLeast))), splat<Position>(i));
    return state;
  }

  // Of states that have their positions.
  static HWY_INLINE State merge(State a, State b) {
    const Mask is_first = hn::RebindMask(hn::ScalableTag<A>(), hn::Lt(b.position, a.position));
    return choose(hn::Or(beats(b.value, a.value), hn::AndNot(beats(a.value, b.value), is_first)), b, a);
  }

  // The first row of the result joins all the rows of two stacks. Its zeros may have the wrong sign.
  template <bool kPositions>
  static HWY_INLINE State unstacked(const Stack<A>& stack, State a, State b) {
    const V best = stack.template joined<Larger>(Larger::join(a.value, b.value));
    if constexpr (!kPositions) return {best, a.position};
    const auto where = [in_each_row = stack.repeated(best)](State state) HWY_ATTR {
      const Mask is_best = hn::Or(hn::Eq(state.value, in_each_row), either_nan(state.value, state.value));
      return hn::IfThenElse(for_positions(is_best), state.position, splat<Position>(kHighest<Position>));
    };
    return {best, stack.template joined<Minimizing, Position>(hn::Min(where(a), where(b)))};
  }

  HWY_INLINE V result(V best, V /*terms*/) const { return ordered(best); }

 private:
  static HWY_INLINE auto for_positions(Mask mask) { return hn::RebindMask(hn::ScalableTag<Position>(), mask); }

  static HWY_INLINE State choose(Mask mask, State yes, State no) {
    return {hn::IfThenElse(mask, yes.value, no.value), hn::IfThenElse(for_positions(mask), yes.position, no.position)};
  }

  static HWY_INLINE Mask either_nan([[maybe_unused]] V a, [[maybe_unused]] V b) {
    if constexpr (kFloating) return hn::IsEitherNaN(a, b);
    return hn::MaskFalse(hn::ScalableTag<A>());
  }

  static HWY_INLINE Mask beats(V later, V earlier) {
    if constexpr (kFloating) return hn::AndNot(hn::Le(later, earlier), hn::Eq(earlier, earlier));
    return hn::Gt(later, earlier);
  }
};

// Turns a State into results, given the number of rows behind each, and stores them.
template <class Fold>
class Settler {
 public:
  using A = typename Fold::A;
  using V = VectorOf<A>;
  using Position = hwy::MakeSigned<A>;

  explicit Settler(const Reduction& job)
      : fold_(job.op),
        empty_position_(static_cast<std::int64_t>(job.empty)),
        terms_per_row_(static_cast<A>(job.terms_per_row)) {
    if (!finds_position(job.op))
      Converter(kDTypeOf<A>, job.operand[0].dtype)(tile_of(&empty_, 1), tile_of(&job.empty, 1), 1, 1);
  }

  // For a piece. It neither divides a sum nor turns a least element back.
  Settler partial() const {
    Settler settler = *this;
    settler.fold_ = Fold(Fold::kChooses ? Reduce::max : Reduce::sum);
    return settler;
  }

  // The first `count` lanes go to the elements from `at` on. kPositions is false if no positions can be wanted.
  template <bool kPositions = Fold::kChooses>
  HWY_INLINE void store(typename Fold::State state, VectorOf<Position> rows, Totals<A> to, std::int64_t at,
                        std::int64_t count) const {
    const auto is_empty = hn::Eq(rows, splat<Position>(0));
    if constexpr (kPositions) {
      if (to.position != nullptr)
        store_positions(hn::IfThenElse(is_empty, splat<Position>(-1), state.position), to, at, count);
      if (to.value == nullptr) return;
    }
    V terms = splat<A>(1);
    if constexpr (std::is_floating_point_v<A>)
      terms = hn::Mul(hn::ConvertTo(hn::ScalableTag<A>(), rows), splat<A>(terms_per_row_));
    const V results = hn::IfThenElse(hn::RebindMask(hn::ScalableTag<A>(), is_empty), splat<A>(empty_),
                                     fold_.result(state.value, terms));
    if (count == kLanesOf<A>) return store_lanes(results, to.value + at);
    store_first<A>(results, to.value + at, count, to.value + to.room);
  }

 private:
  using Wide = std::int64_t;

  // An empty list has -1.
  HWY_INLINE void store_positions(VectorOf<Position> positions, Totals<A> to, std::int64_t at,
                                  std::int64_t count) const {
    constexpr std::int64_t kLanes = kLanesOf<Wide>;
    const auto store = [&](VectorOf<Wide> wide, std::int64_t first) HWY_ATTR {
      wide = hn::IfNegativeThenElse(wide, splat<Wide>(empty_position_), wide);
      if (count - first >= kLanes) return store_lanes(wide, to.position + at + first);
      store_first<Wide>(wide, to.position + at + first, count - first, to.position + to.room);
    };
    if constexpr (sizeof(Position) == sizeof(Wide)) {
      store(positions, 0);
    } else {
      store(hn::PromoteLowerTo(hn::ScalableTag<Wide>(), positions), 0);
      if (count > kLanes) store(hn::PromoteUpperTo(hn::ScalableTag<Wide>(), positions), kLanes);
    }
  }

  Fold fold_;
  Wide empty_position_;
  A terms_per_row_, empty_ = 0;
};

// Some consecutive lists of Rows.
template <class A>
struct Batch {
  const hwy::MakeSigned<A>* starts;  // as find_starts gives them
  std::int64_t count;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
