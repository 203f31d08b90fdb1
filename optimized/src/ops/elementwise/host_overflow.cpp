// Mends the sums that a partial sum's overflow has spoilt, from a second run on a smaller input.

#include <cmath>

#include "engine/core/convert.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace serrate::detail {
namespace {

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
  const Tensor out = op.out_rows.in(op.out);
  const auto sum_at = [&](const Steps& at) -> T& { return *reinterpret_cast<T*>(out.data + at[0]); };
  bool are_finite = true;
  for_each_element(loop_over(out, out), [&](const Steps& at) { are_finite &= std::isfinite(convert<A>(sum_at(at))); });
  if (are_finite) return;

  Scratch scratch(exec, op.name);
  const Tensor smaller = op.x_rows.blank_like(scratch, op.x, op.x.dtype);
  const Tensor again = op.out_rows.blank_like(scratch, op.out, op.out.dtype);
  const Tensor terms = op.x_rows.in(op.x), by = scalar_tensor(terms.dtype, floating_bits(terms.dtype, 1 / op.scale));
  map(exec, op.name, MapOp::mul, op.x_rows.in(smaller), {&terms, &by});
  run(smaller, again);
  const Tensor sums = op.out_rows.in(again);
  for_each_element(loop_over(out, sums), [&](const Steps& at) {
    const A sum = convert<A>(*reinterpret_cast<const T*>(sums.data + at[1]));
    // A term that has become 0 makes NaN of an infinite factor.
    if (!std::isfinite(convert<A>(sum_at(at))) && !std::isnan(sum)) sum_at(at) = convert<T>(sum * op.scale);
  });
}

}  // namespace

void mend_overflow(Exec exec, const Linear& op, const RunLinear& run) {
  // No sum of halves leaves the range of float, and a half cannot hold a smaller sum. In place the input is gone.
  if (!is_floating(op.x.dtype) || op.x.dtype == DType::f16 || op.out.dtype == DType::f16 || op.x.data == op.out.data)
    return;
  invariant(exec.space != Space::device, "only host kernels raise flags");
  const QuietFloats quiet(nullptr);
  with_Floating(op.out.dtype, [&]<class T>(T) { mend_sums<T>(exec, op, run); });
}

}  // namespace serrate::detail
