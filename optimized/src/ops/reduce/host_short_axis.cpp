// The statistics along a dense axis of a few elements. Each lane has a result of its own and makes all its passes at
// once, so the input is read while the output is written.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <limits>

#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_short_axis.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kWidestStrip = 1024;

// The axis runs down the rows, and each column has a result. fold applies `step` to a vector of each row, in order.
template <class A>
struct AnyRows {
  const A* x;
  std::int64_t pitch, count;

  HWY_INLINE AnyRows from_column(std::int64_t column) const { return {x + column, pitch, count}; }

  template <class Total, class Step>
  HWY_INLINE Total fold(Total total, Step step) const {
    for (std::int64_t row = 0; row < count; ++row) total = step(total, load_lanes<A>(x + row * pitch));
    return total;
  }
};

// The same for 2 to 4 rows, which stay in registers.
template <class A, int kCount, bool kInterleaved>
struct FewRows {
  static constexpr std::int64_t count = kCount;
  const A* x;
  std::int64_t pitch;

  HWY_INLINE FewRows from_column(std::int64_t column) const {
    return {x + column * (kInterleaved ? kCount : 1), pitch};
  }

  template <class Total, class Step>
  HWY_INLINE Total fold(Total total, Step step) const {
    VectorOf<A> rows[4];
    if constexpr (kInterleaved) load_interleaved<kCount>(hn::ScalableTag<A>(), x, rows);
    for (int row = 0; row < kCount; ++row)
      total = step(total, kInterleaved ? rows[row] : load_lanes<A>(x + row * pitch));
    return total;
  }
};

template <bool kInterleaved, class A, class F>
void with_rows(const AnyRows<A>& rows, const F& f) {
  if (rows.count == 2) return f(FewRows<A, 2, kInterleaved>{rows.x, rows.pitch});
  if (rows.count == 3) return f(FewRows<A, 3, kInterleaved>{rows.x, rows.pitch});
  if (rows.count == 4) return f(FewRows<A, 4, kInterleaved>{rows.x, rows.pitch});
  f(rows);
}

// Calls f on the lanes that are not NaN, and keeps the total in the others.
template <bool kSkipsNan = true, class F>
HWY_INLINE auto of_numbers(F f) {
  return [f](auto total, auto x)
             HWY_ATTR { return kSkipsNan ? hn::IfThenElse(hn::Eq(x, x), f(total, x), total) : f(total, x); };
}

template <class A, class Rows>
HWY_INLINE VectorOf<A> count_numbers(const Rows& rows) {
  using V = VectorOf<A>;
  return rows.fold(splat<A>(0), of_numbers([](V count, V /*x*/) HWY_ATTR { return hn::Add(count, splat<A>(1)); }));
}

// The variance or its root. It is measured from one of the elements, so that a large mean takes no digits from the
// rest.
template <class A, bool kSkipsNan>
struct Spread {
  A correction, rest;  // in two parts, as the correction may be nearer to a count than A can tell
  bool takes_root;

  template <class Rows>
  HWY_INLINE VectorOf<A> operator()(const Rows& rows) const {
    using V = VectorOf<A>;
    const V zero = splat<A>(0), count = kSkipsNan ? count_numbers<A>(rows) : splat<A>(rows.count);
    const V pivot = rows.fold(zero, of_numbers<kSkipsNan>([](V /*earlier*/, V x) HWY_ATTR { return x; }));
    const auto add_distance = [=](V sum, V x) HWY_ATTR { return hn::Add(sum, hn::Sub(x, pivot)); };
    const V offset = hn::Mul(rows.fold(zero, of_numbers<kSkipsNan>(add_distance)), hn::Div(splat<A>(1), count));
    const auto add_square = [=](V sum, V x) HWY_ATTR {
      const V from_mean = hn::Sub(hn::Sub(x, pivot), offset);
      return hn::Add(sum, hn::Mul(from_mean, from_mean));
    };
    const V freedom = hn::Sub(hn::Sub(count, splat<A>(correction)), splat<A>(rest));
    const V divisor = hn::IfThenElse(hn::Gt(freedom, zero), freedom, hn::NaN(hn::ScalableTag<A>()));
    const V variance = hn::Div(rows.fold(zero, of_numbers<kSkipsNan>(add_square)), divisor);
    return takes_root ? hn::Sqrt(variance) : variance;
  }
};

template <class A>
struct SumOfNumbers {
  bool is_mean;

  template <class Rows>
  HWY_INLINE VectorOf<A> operator()(const Rows& rows) const {
    using V = VectorOf<A>;
    const V count = count_numbers<A>(rows);
    const V sum = rows.fold(splat<A>(-A{0}), of_numbers([](V total, V x) HWY_ATTR { return hn::Add(total, x); }));
    return is_mean ? hn::Div(sum, count) : hn::IfThenElseZero(hn::Gt(count, splat<A>(0)), sum);
  }
};

// The first of the largest elements, or with a sign of -1 of the least. It is NaN if all are.
template <class A>
struct ExtremeOfNumbers {
  A sign;

  template <class Rows>
  HWY_INLINE VectorOf<A> operator()(const Rows& rows) const {
    using V = VectorOf<A>;
    const V by = splat<A>(sign);
    const auto keep_larger = [by](V best, V x) HWY_ATTR { return MaximizingNumbers::join(best, hn::Mul(x, by)); };
    return hn::Mul(rows.fold(hn::NaN(hn::ScalableTag<A>()), keep_larger), by);
  }
};

// From the count of rows, each zero takes one: a true mask is -1.
template <class A>
struct CountOfNonzeros {
  using Bits = hwy::MakeSigned<A>;
  Bits counted;  // all bits of an integer, and all but the sign of a float

  template <class Rows>
  HWY_INLINE VectorOf<Bits> operator()(const Rows& rows) const {
    const hn::ScalableTag<Bits> tag;
    return rows.fold(splat<Bits>(rows.count), [mask = splat<Bits>(counted), tag](auto count, auto x) HWY_ATTR {
      return hn::Add(count, hn::VecFromMask(tag, hn::Eq(hn::And(hn::BitCast(tag, x), mask), hn::Zero(tag))));
    });
  }
};

template <class Result, class V>
HWY_INLINE void store_results(V lanes, Result* to) {
  if constexpr (sizeof(hn::TFromV<V>) == sizeof(Result)) {
    store_lanes(lanes, to);
  } else {
    const hn::ScalableTag<Result> wide;
    store_lanes(hn::PromoteLowerTo(wide, lanes), to);
    store_lanes(hn::PromoteUpperTo(wide, lanes), to + kLanesOf<Result>);
  }
}

// The last vector steps back to overlap the one before.
template <class A, class Rows, class Formula, class Result>
HWY_NOINLINE void apply_to_columns(const Rows rows, std::int64_t width, const Formula formula, Result* to) {
  for (std::int64_t next = 0; next < width; next += kLanesOf<A>) {
    const std::int64_t column = HWY_MIN(next, width - kLanesOf<A>);
    store_results(formula(rows.from_column(column)), to + column);
  }
}

template <class A, class Result>
struct Tiles {
  alignas(kLine) A x[kShortAxis * kWidestStrip];
  alignas(kLine) Result results[kWidestStrip];
};

template <class A, class Result, class Formula>
void reduce_strips(Exec exec, const Reduction& job, const Formula& formula) {
  constexpr std::int64_t kSize = sizeof(A);
  const std::int64_t count = job.lists.max_length;
  // Integers, which are only counted, pass as the floating type of their size.
  const DType dtype = is_floating(job.operand[1].dtype) ? job.operand[1].dtype : kDTypeOf<A>;
  const Converter read(kDTypeOf<A>, dtype), write(job.operand[0].dtype, kDTypeOf<Result>);
  const auto reduce = [&](const Strip& strip, Tiles<A, Result>& tiles) {
    const Plane in = rows_in(job, 1, strip, 0, 0), out = rows_in(job, 0, strip, 0, 0);
    const bool is_direct = job.operand[0].dtype == kDTypeOf<Result> && out.across == sizeof(Result);
    const auto apply = [&](const auto& rows) {
      apply_to_columns<A>(rows, strip.width, formula, is_direct ? reinterpret_cast<Result*>(out.data) : tiles.results);
    };
    const A* x = reinterpret_cast<const A*>(in.data);
    const bool is_packed = dtype == kDTypeOf<A> && in.down == kSize && in.across == count * kSize;
    if (is_packed && count >= 2 && count <= 4) {
      reach(Branch::short_axis_interleaved);
      with_rows<true>(AnyRows<A>{x, 1, count}, apply);
    } else if (dtype == kDTypeOf<A> && in.across == kSize) {
      reach(Branch::short_axis_in_place);
      with_rows<false>(AnyRows<A>{x, in.down / kSize, count}, apply);
    } else {
      read(tile_of(tiles.x, strip.width), in, strip.width, count);
      with_rows<false>(AnyRows<A>{tiles.x, strip.width, count}, apply);
    }
    if (!is_direct) write(out, tile_of(tiles.results, strip.width), strip.width, 1);
  };
  const Strips strips(job.columns, kWidestStrip);
  for_each_chunk(exec, job.name, strips.size(), 2 * count * strips.width() * kSize,
                 [&](std::int64_t first, std::int64_t last) {
                   const Workspace<Tiles<A, Result>> tiles;
                   for (std::int64_t index = first; index < last; ++index) reduce(strips[index], *tiles);
                 });
}

template <class A>
void reduce_in_lanes_of(Exec exec, const Reduction& job) {
  using Bits = hwy::MakeSigned<A>;
  const Reduce op = job.op;
  const auto run = [&](const auto& formula) { reduce_strips<A, A>(exec, job, formula); };
  if (op == Reduce::count_nonzero) {
    const Bits counted = is_floating(job.operand[1].dtype) ? std::numeric_limits<Bits>::max() : -1;
    return reduce_strips<A, std::int64_t>(exec, job, CountOfNonzeros<A>{counted});
  }
  if (op == Reduce::sum || op == Reduce::mean) return run(SumOfNumbers<A>{op == Reduce::mean});
  if (op == Reduce::min || op == Reduce::max) return run(ExtremeOfNumbers<A>{op == Reduce::min ? A{-1} : A{1}});
  const double bounded = std::min<double>(job.correction, kShortAxis);  // so that narrowing it cannot overflow
  const auto correction = static_cast<A>(bounded), rest = static_cast<A>(bounded - correction);
  if (job.skips_nan) return run(Spread<A, true>{correction, rest, op == Reduce::stddev});
  run(Spread<A, false>{correction, rest, op == Reduce::stddev});
}

}  // namespace

void host_short_axis(Exec exec, const Reduction& job) {
  if (size_of(job.operand[1].dtype) == sizeof(double)) return reduce_in_lanes_of<double>(exec, job);
  reduce_in_lanes_of<float>(exec, job);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

bool suits_short_axis(const Reduction& job) {
  constexpr std::int64_t kMostLanes = 16;  // as the kernel stores whole vectors
  const Reduce op = job.op;
  const bool is_fold = op == Reduce::sum || op == Reduce::mean || op == Reduce::min || op == Reduce::max;
  const bool has_formula =
      op == Reduce::var || op == Reduce::stddev || (job.skips_nan ? is_fold : op == Reduce::count_nonzero);
  return has_formula && job.lists.size == 1 && job.lists.max_length < kShortAxis &&
         job.columns.dim[0].extent >= kMostLanes;
}

void host_short_axis(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_short_axis)(exec, job); }

}  // namespace serrate::detail
#endif
