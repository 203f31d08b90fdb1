// Passes over the lists in a tile of packed rows. Included once per target.
//
// A vector holds some elements of one column, a stack of narrow rows, or part of a wide row. Either way a pass moves
// whole vectors, and what spills over is overwritten later. So no pass may write the tile that it reads.
#if defined(SERRATE_HOST_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_LINES_INL
#undef SERRATE_HOST_LINES_INL
#else
#define SERRATE_HOST_LINES_INL
#endif

#include "engine/simd/converter.hpp"
#include "engine/simd/stack-inl.hpp"
#include "engine/walk/host_short-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class A>
struct TileLists {
  const std::int32_t* starts;  // in elements; one more than there are lists
  std::int64_t count, width;
  const Stack<A>* stack;  // if the rows are narrow

  HWY_INLINE bool is_wide() const { return width > kLanesOf<A>; }
};

// Whether an operand's rows can stand for a tile: they lie end to end, with rows after them for what a pass may spill.
template <class A>
bool can_be_tile(DType dtype, Plane rows, std::int64_t width, std::int64_t rows_after) {
  const bool spills = width <= kLanesOf<A> || width % kLanesOf<A> != 0;
  return dtype == kDTypeOf<A> && (width == 1 || rows.across == sizeof(A)) &&
         rows.down == width * std::int64_t{sizeof(A)} && (!spills || rows_after * width >= ShortLists<A>::kSpan);
}

// Runs a unary kernel over whole blocks of a tile. Ones after the inputs keep those lanes off the formulas' slow
// routes.
template <class A>
void apply_to_tile(const RunKernel& kernel, A* from, A* to, std::int64_t count) {
  for (std::int64_t i = 0; i < kernel.block; i += kLanesOf<A>) store_lanes(splat<A>(1), from + count + i);
  kernel.run(tile_of(to, 0).data, {{tile_of(from, 0).data}, {-1}}, (count + kernel.block - 1) & -kernel.block, false);
}

// Joins the vectors load(element) of one list of narrow rows, lane by lane.
template <class Join, class A, class Load>
HWY_INLINE VectorOf<A> fold_line(std::int64_t at, std::int64_t end, std::int64_t step, A identity, Load load) {
  VectorOf<A> total = splat<A>(identity);
  // One total alone would wait for each join. From this length on, the mispredicted end of a further loop pays.
  constexpr std::int64_t kManyVectors = 16;
  if (end - at > kManyVectors * step) {
    for (; at + 4 * step < end; at += 4 * step) {
      const auto earlier = Join::join(load(at), load(at + step));
      total = Join::join(total, Join::join(earlier, Join::join(load(at + 2 * step), load(at + 3 * step))));
    }
  }
  for (; at + step < end; at += step) total = Join::join(total, load(at));
  return hn::IfThenElse(first_lanes<A>(end - at), Join::join(total, load(at)), total);
}

// fold_lines for rows of at most a vector. It joins term(load(element), own), where own(array) gives each lane the
// array's entry for its list and column.
template <class Join, class A, class Load, class Term = AsItIs>
HWY_INLINE void fold_narrow_lines(TileLists<A> lists, A identity, A* numbers, Load load, Term term = {}) {
  const VectorOf<A> start = splat<A>(identity);
  const auto fold = [=](std::int64_t list, std::int64_t step, auto own) HWY_ATTR {
    return fold_line<Join>(lists.starts[list], lists.starts[list + 1], step, identity,
                           [=](std::int64_t at) HWY_ATTR { return term(load(at), own); });
  };
  if (lists.width > 1) {
    const Stack<A> stack = *lists.stack;
    for (std::int64_t list = 0, i = 0; list < lists.count; ++list, i += stack.width) {
      const auto own = [&stack, i](const A* array) HWY_ATTR { return stack.repeated(load_lanes<A>(array + i)); };
      store_lanes(stack.template joined<Join>(fold(list, stack.step, own)), numbers + i);
    }
    return;
  }
  alignas(kLine) A totals[kLanesOf<A> * kLanesOf<A>];
  for (std::int64_t first = 0; first < lists.count; first += kLanesOf<A>) {
    if (first + kLanesOf<A> <= lists.count && ShortLists<A>::fit(lists.starts + first)) {
      const auto own = [first](const A* array) HWY_ATTR { return load_lanes<A>(array + first); };
      const auto of_lanes = [=](VectorOf<A> x) HWY_ATTR { return term(x, own); };
      store_lanes(ShortLists<A>(lists.starts + first, load).template joined<Join>(start, of_lanes), numbers + first);
      continue;
    }
#pragma GCC unroll 1
    for (std::int64_t i = 0; i < kLanesOf<A>; ++i) {
      const auto own = [list = first + i](const A* array) HWY_ATTR { return splat<A>(array[list]); };
      store_lanes(first + i < lists.count ? fold(first + i, kLanesOf<A>, own) : start, totals + i * kLanesOf<A>);
    }
    store_lanes(joined_each<Join>(totals), numbers + first);
  }
}

// Gives each list and column one number, from the vectors load(element).
template <class Join, class A, class Load>
HWY_INLINE void fold_lines(TileLists<A> lists, A identity, A* numbers, Load load) {
  if (!lists.is_wide()) return fold_narrow_lines<Join>(lists, identity, numbers, load);
  for (std::int64_t list = 0; list < lists.count; ++list, numbers += lists.width) {
    for (std::int64_t c = 0; c < lists.width; c += kLanesOf<A>) store_lanes(splat<A>(identity), numbers + c);
    std::int64_t at = lists.starts[list];
    const std::int64_t end = lists.starts[list + 1], width = lists.width;
    // Two rows at a time, which halves the traffic to the numbers.
    for (; at + width < end; at += 2 * width) {
      for (std::int64_t c = 0; c < width; c += kLanesOf<A>)
        store_lanes(Join::join(load_lanes<A>(numbers + c), Join::join(load(at + c), load(at + width + c))),
                    numbers + c);
    }
    for (std::int64_t c = 0; c < width && at < end; c += kLanesOf<A>)
      store_lanes(Join::join(load_lanes<A>(numbers + c), load(at + c)), numbers + c);
  }
}

// Adds powers, whose sign says whether they stand for themselves or for 1 more.
struct AddingBesideOne {
  template <class V>
  static HWY_INLINE V join(V a, V b) {
    const hn::DFromV<V> tag;
    const V second_one = hn::IfNegativeThenElseZero(hn::And(a, b), hn::Set(tag, 1));
    return hn::Or(hn::Add(hn::Add(hn::Abs(a), hn::Abs(b)), second_one), hn::And(hn::Or(a, b), hn::SignBit(tag)));
  }
};

// Gives each list and column the sum of its exp(x - largest), less 1. The 1 of the largest element is never added, as
// it would swallow a small rest.
template <class A, class Load>
HWY_INLINE void sum_powers_less_one(TileLists<A> lists, A* sums, Load load) {
  fold_lines<AddingBesideOne>(lists, A{0}, sums, [load](std::int64_t at) HWY_ATTR {
    const VectorOf<A> power = load(at);
    return hn::IfThenElse(hn::Eq(power, splat<A>(1)), splat<A>(-A{0}), power);
  });
  for (A* at = sums; at < sums + lists.count * lists.width; at += kLanesOf<A>) {
    const VectorOf<A> sum = load_lanes<A>(at);
    store_lanes(hn::IfNegativeThenElse(sum, hn::Abs(sum), hn::Sub(sum, splat<A>(1))), at);
  }
}

// Stores f(element, number) for each vector, where the numbers are those of its list and columns.
template <class A, class F>
HWY_INLINE void map_lines(TileLists<A> lists, const A* numbers, A* to, F f) {
  if (lists.is_wide()) {
    for (std::int64_t list = 0; list < lists.count; ++list, numbers += lists.width) {
      for (std::int64_t at = lists.starts[list], end = lists.starts[list + 1]; at < end; at += lists.width) {
        for (std::int64_t c = 0; c < lists.width; c += kLanesOf<A>)
          store_lanes(f(at + c, load_lanes<A>(numbers + c)), to + at + c);
      }
    }
    return;
  }
  const Stack<A> stack = *lists.stack;
  for (std::int64_t list = 0; list < lists.count; ++list, numbers += stack.width) {
    std::int64_t at = lists.starts[list];
    const std::int64_t end = lists.starts[list + 1];
    const VectorOf<A> number = stack.width == 1 ? splat<A>(*numbers) : stack.repeated(load_lanes<A>(numbers));
    do {
      store_lanes(f(at, number), to + at);
    } while ((at += stack.step) < end);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
