// Mends the results of a host kernel whose partial results left the range of their type.

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/branches.hpp"
#include "engine/core/convert.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {
namespace {

// Calls f(offsets) for each element.
template <class F>
void for_each_element(const Loop& loop, const F& f) {
  const QuietFloats quiet(nullptr);
  if (loop.size == 0) return;
  for_each_block(loop, 0, loop.size, [&](Steps corner, std::int64_t width, std::int64_t height) {
    for (; height > 0; --height, corner.advance(loop.dim[1].stride, 1)) {
      Steps at = corner;
      for (std::int64_t i = 0; i < width; ++i, at.advance(loop.dim[0].stride, 1)) f(at);
    }
  });
}

// Operand 0 is a packed copy of the results, operand 1 the rows, and operand 2 the results themselves.
Loop columns_beside_a_copy(const Reduction& job, int size) {
  Loop columns = job.columns;
  for (std::int64_t d = 0, step = size; d < columns.rank; step *= columns.dim[d++].extent)
    columns.dim[d].stride[2] = std::exchange(columns.dim[d].stride[0], step);
  return columns;
}

template <class T>
void mend_results(Exec exec, const Reduction& job, const RangeWatch& watch) {
  using A = Computed<T>;
  const Loop columns = columns_beside_a_copy(job, sizeof(A));
  const std::int64_t per_list = columns.size * std::int64_t{sizeof(A)};
  Loop results = columns;
  Steps along_lists{per_list, 0, job.operand[0].per_list};
  along_lists[kKey] = 1;
  results.add(job.lists.size, along_lists);
  results.merge();
  const auto result_at = [&](const Steps& at) -> T& { return *reinterpret_cast<T*>(job.operand[0].data + at[2]); };

  // A variance that went wrong shows it. Below this deviation the squares are subnormal.
  const A least_sound = job.op == Reduce::stddev && watch.underflowed() ? std::sqrt(std::numeric_limits<A>::min()) : 0;
  const auto is_suspect = [&, overflowed = watch.overflowed()](const Steps& at) {
    const A spread = convert<A>(result_at(at));
    return (spread < least_sound || (overflowed && !std::isfinite(spread))) && job.lists.length(at[kKey]) > 1;
  };
  if (job.op != Reduce::prod) {
    if (!watch.overflowed() && least_sound == 0) return;
    bool is_any_suspect = false;
    for_each_element(results, [&](const Steps& at) { is_any_suspect |= is_suspect(at); });
    if (!is_any_suspect) return;
  }

  reach(Branch::range_mended);
  Scratch scratch(exec, job.name);
  auto* sound = scratch.take<std::byte>(job.lists.size * per_list);
  Reduction again = job;
  again.columns = columns;
  again.operand[0] = {.data = sound, .dtype = computed(job.operand[0].dtype), .per_row = 0, .per_list = per_list};
  again.empty = floating_bits(again.operand[0].dtype, convert<A>(*reinterpret_cast<const T*>(&job.empty)));
  portable_statistics(exec, again);

  // A product that went wrong shows it only by lying further from the sound one than two orders of rounding explain.
  const auto is_off = [&](const Steps& at, A product) {
    const auto factors = static_cast<A>(job.lists.length(at[kKey]));
    const A slack = std::min(factors * kEpsilon<A>, A{1} / 16);
    const A size = std::abs(convert<A>(result_at(at)));
    const auto rounded = [&](A times) { return convert<A>(convert<T>(std::abs(product) * times)); };
    const bool fits = std::isfinite(convert<A>(convert<T>(product)));
    return !(rounded(1 - slack) <= size && size <= rounded(1 + slack)) || fits != std::isfinite(size);
  };
  for_each_element(results, [&](const Steps& at) {
    const A result = *reinterpret_cast<const A*>(sound + at[0]);
    if (job.op == Reduce::prod ? is_off(at, result) : is_suspect(at)) result_at(at) = convert<T>(result);
  });
}

Loop loop_over(const Tensor& first, const Tensor& second) {
  Loop loop;
  for (int axis = first.rank - 1; axis >= 0; --axis)
    loop.add(first.extent[axis], {byte_stride(first, axis), byte_stride(second, axis)});
  loop.merge();
  return loop;
}

template <class T>
void mend_sums(Exec exec, const Linear& op, const RunLinear& run) {
  using A = Computed<T>;
  // No sum has that many terms. What the smaller input loses to underflow is far below the error of a sum so large.
  constexpr float kScale = 0x1p64F;
  const Tensor out = op.out_rows.in(op.out);
  const auto sum_at = [&](const Steps& at) -> T& { return *reinterpret_cast<T*>(out.data + at[0]); };
  bool are_finite = true;
  for_each_element(loop_over(out, out), [&](const Steps& at) { are_finite &= std::isfinite(convert<A>(sum_at(at))); });
  if (are_finite) return;

  Scratch scratch(exec, op.name);
  const Tensor smaller = op.x_rows.blank_like(scratch, op.x, op.x.dtype);
  const Tensor again = op.out_rows.blank_like(scratch, op.out, op.out.dtype);
  const Tensor terms = op.x_rows.in(op.x), by = scalar_tensor(terms.dtype, floating_bits(terms.dtype, 1 / kScale));
  map(exec, op.name, MapOp::mul, op.x_rows.in(smaller), {&terms, &by});
  run(smaller, again);
  const Tensor sums = op.out_rows.in(again);
  for_each_element(loop_over(out, sums), [&](const Steps& at) {
    const A sum = convert<A>(*reinterpret_cast<const T*>(sums.data + at[1]));
    // A term that has become 0 makes NaN of an infinite factor.
    if (!std::isfinite(convert<A>(sum_at(at))) && !std::isnan(sum)) sum_at(at) = convert<T>(sum * kScale);
  });
}

}  // namespace

void mend_range(Exec exec, const Reduction& job, const RangeWatch& watch) {
  with_Floating(job.operand[0].dtype, [&]<class T>(T) { mend_results<T>(exec, job, watch); });
}

void mend_overflow(Exec exec, const Linear& op, const RunLinear& run) {
  // No sum of halves leaves the range of float.
  if (!is_floating(op.x.dtype) || op.x.dtype == DType::f16 || op.x.data == op.out.data) return;
  with_Floating(op.out.dtype, [&]<class T>(T) { mend_sums<T>(exec, op, run); });
}

}  // namespace serrate::detail
