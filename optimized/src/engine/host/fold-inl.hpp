// What a fold computes, in lane operations. Each lane is on its way to a result of its own. Included once per target.
//
//   State                        a vector, a struct of two or four, or a Counted of those
//   start()                      of no rows
//   add(state, x, position)      takes in a later row
//   join(earlier, later)         of two sets of rows, which narrow rows interleave
//   finish(state, count)         the results, from the number of rows
//   neutral()                    optional: an element that changes nothing, which shortens the chain of steps
//   in_order(state, rows)        optional: mends a state whose rows were interleaved
//   of_rows(rows)                optional, in place of start and add: several passes, each a rows.fold(pass, own...).
//                                A pass is a fold whose add also takes each lane's `own` numbers.
#if defined(SERRATE_FOLD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_FOLD_INL
#undef SERRATE_FOLD_INL
#else
#define SERRATE_FOLD_INL
#endif

#include <limits>
#include <type_traits>
#include <utility>

#include "engine/core/convert.hpp"
#include "engine/host/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// The defaults of a fold over lanes of that type.
template <class Lane>
struct FoldOf {
  using A = Lane;
  using V = VectorOf<A>;
  using Index = hwy::MakeSigned<A>;
  using Indices = VectorOf<Index>;
  using Result = A;  // or int64, where finish gives Indices that are not negative

  static constexpr bool kRounds = std::is_floating_point_v<A>;  // so the order of the joins shows in the result
  static constexpr bool kPools = false;                         // its rows may come from a table
  static constexpr bool kWeighs = false;                        // and have weights

  template <class State>
  static HWY_INLINE auto is_empty(const State& /*state*/, V count) {
    return hn::Eq(count, splat<A>(0));
  }
};

template <class Inner, class V>
struct Counted {
  Inner inner;
  V count;
};

// Applies f to the vectors of two states.
template <class State, class F>
HWY_INLINE State each_vector(const State& a, const State& b, const F& f) {
  if constexpr (sizeof(State) == kVector) {
    return f(a, b);
  } else if constexpr (requires { a.inner; }) {
    return {each_vector(a.inner, b.inner, f), f(a.count, b.count)};
  } else if constexpr (sizeof(State) == 2 * kVector) {
    const auto& [a0, a1] = a;
    const auto& [b0, b1] = b;
    return {f(a0, b0), f(a1, b1)};
  } else {
    const auto& [a0, a1, a2, a3] = a;
    const auto& [b0, b1, b2, b3] = b;
    return {f(a0, b0), f(a1, b1), f(a2, b2), f(a3, b3)};
  }
}

template <class Mask, class State>
HWY_INLINE State choose(Mask mask, const State& yes, const State& no) {
  return each_vector(yes, no, [mask]<class V>(V a, V b) HWY_ATTR {
    return hn::IfThenElse(hn::RebindMask(hn::DFromV<V>(), mask), a, b);
  });
}

// Where the mask is false, the lane has no such row.
template <class Mask, class Pass, class State, class V, class Indices, class... Own>
HWY_INLINE State add_if(Mask mask, const Pass& pass, const State& state, V x, Indices position, Own... own) {
  if constexpr (requires { pass.neutral(); }) {
    return pass.add(state, choose(mask, x, pass.neutral()), position, own...);
  } else {
    return choose(mask, pass.add(state, x, position, own...), state);
  }
}

// In memory of any alignment. A vector at a time, as the address of a whole state would keep it out of registers.
template <class State>
HWY_INLINE void store_state(const State& state, std::byte* to) {
  each_vector(state, state, [&]<class V>(V lanes, V /*same*/) HWY_ATTR {
    store_bytes(hn::DFromV<V>(), lanes, std::exchange(to, to + kVector));
    return lanes;
  });
}

template <class State>
HWY_INLINE State load_state(const std::byte* from) {
  const State any = {};
  return each_vector(any, any, [&]<class V>(V /*any*/, V /*same*/) HWY_ATTR {
    return load_bytes(hn::DFromV<V>(), std::exchange(from, from + kVector));
  });
}

template <class Fold>
concept TakesPasses = !requires(const Fold& fold) { fold.start(); };

template <class Fold, class Shape>
HWY_INLINE typename Fold::State state_of(const Fold& fold, const Shape& rows) {
  if constexpr (TakesPasses<Fold>) {
    return fold.of_rows(rows);
  } else {
    return rows.fold(fold);
  }
}

// The folds that several families use.

template <class A>
struct Sum : FoldOf<A> {
  using State = VectorOf<A>;

  static HWY_INLINE State start() { return splat<A>(-A{0}); }  // as 0 + -0 is 0
  static HWY_INLINE State add(State sum, State x, typename Sum::Indices /*position*/) { return hn::Add(sum, x); }
  static HWY_INLINE State join(State earlier, State later) { return hn::Add(earlier, later); }
  static HWY_INLINE State finish(State sum, State /*count*/) { return sum; }
};

// It is never below the lowest finite number, so x - largest is -inf for an x of -inf. NaN may win or lose.
template <class A>
struct Largest : Sum<A> {
  using State = VectorOf<A>;
  static constexpr bool kRounds = false;

  static HWY_INLINE State start() { return splat<A>(kLowest<A>); }
  static HWY_INLINE State add(State best, State x, typename Largest::Indices /*position*/) { return hn::Max(best, x); }
  static HWY_INLINE State join(State earlier, State later) { return hn::Max(earlier, later); }
};

// The sum of powers exp(x - largest), less 1. The 1 of the largest element is never added, as it would swallow a small
// rest. A state's sign says whether it stands for 1 more.
template <class A>
struct SumLessOne : FoldOf<A> {
  using State = VectorOf<A>;

  static HWY_INLINE State start() { return splat<A>(0); }
  static HWY_INLINE State add(State sum, State power, typename SumLessOne::Indices /*position*/) {
    return join(sum, hn::IfThenElse(hn::Eq(power, splat<A>(1)), splat<A>(-A{0}), power));
  }
  static HWY_INLINE State join(State a, State b) {
    const State second_one = hn::IfNegativeThenElseZero(hn::And(a, b), splat<A>(1));
    return hn::Or(hn::Add(hn::Add(hn::Abs(a), hn::Abs(b)), second_one), hn::And(hn::Or(a, b), splat<A>(-A{0})));
  }
  static HWY_INLINE State finish(State sum, State /*count*/) {
    return hn::IfNegativeThenElse(sum, hn::Abs(sum), hn::Sub(sum, splat<A>(1)));
  }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
