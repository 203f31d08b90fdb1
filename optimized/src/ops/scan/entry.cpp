#include "engine/core/tensors.hpp"
#include "engine/core/tuning.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/scan.hpp"

namespace serrate::detail {
namespace {

// Calls scan(x, out), with stand-ins for the types that the kernels of a cumulative sum cannot take.
template <class Run>
void accumulate(Exec exec, const char* name, Tensor x, Tensor out, UsedRows rows, const Run& scan) {
  x = in_words(x);
  out = in_words(out);
  if (is_floating(x.dtype)) return run_without_overflow(exec, {name, x, rows, out, rows}, scan);
  if (size_of(x.dtype) == size_of(out.dtype)) x = as_signed(x);
  out = as_signed(out);
  if (use_simd(exec) || is_arithmetic(x.dtype)) return scan(x, out);
  Scratch scratch(exec, name);
  const Tensor sums = is_arithmetic(out.dtype) ? out : rows.blank_like(scratch, out, DType::i32);
  convert_all(exec, name, rows.in(sums), rows.in(x));
  scan(sums, sums);
  if (sums.dtype != out.dtype) convert_all(exec, name, rows.in(out), rows.in(sums));
}

void check_arguments(Exec exec, const char* name, const Argument& first, const Argument& second, const Level& lists,
                     const Tensor& out) {
  check_rows(name, lists, first);
  check_shape(name, second, shape_of(first.tensor));
  check_shape(name, {"out", out}, shape_of(first.tensor));
  check_memory(name, exec, lists, {"out", out}, {first, second});
}

void run(Exec exec, const char* name, Scan op, const Tensor& first, const Tensor& second, const Level& lists,
         const Tensor& out) {
  const ListJob operands{.name = name,
                         .lists = Lists::of(lists),
                         .operand = {by_row(out), by_row(first), by_row(second)},
                         .columns = columns_of({&out, &first, &second}, kFollowInput)};
  const ScanJob job{operands, op};
  if (job.lists.total() == 0 || job.columns.size == 0) return;
  if (use_simd(exec)) return host_scan(exec, job);
  portable_scan(exec, job);
}

void scan_axis(Exec exec, const char* name, const Tensor& x, const Tensor& out, int axis) {
  if (x.extent[axis] <= 1 || element_count(x) == 0) return convert_all(exec, name, out, x);
  const auto dimension = [&](int d) { return Dim{x.extent[d], {byte_stride(out, d), byte_stride(x, d)}}; };
  Loop others;
  others.lead = kFollowInput;
  for (int d = x.rank - 1; d >= 0; --d) {
    if (d != axis) others.add(x.extent[d], dimension(d).stride);
  }
  others.merge();
  const ScanJob job{lists_along(name, out, x, dimension(axis), others), Scan::cumsum};
  if (use_simd(exec)) return host_scan(exec, job);
  portable_scan(exec, job);
}

}  // namespace

void scan_lists(Exec exec, Scan op, const Tensor& values, const Level& lists, const Tensor& out) {
  constexpr const char* kNames[] = {"jagged_cumsum", "jagged_softmax", "jagged_log_softmax"};
  const char* name = kNames[static_cast<int>(op)];
  check_arguments(exec, name, updatable("values", values), updatable("values", values), lists, out);
  const auto scan = [&](const Tensor& x, const Tensor& to) { scan_as(exec, name, op, x, lists, to); };
  if (op == Scan::cumsum) return accumulate(exec, name, values, out, UsedRows::of(lists), scan);
  scan(values, out);
}

void scan_as(Exec exec, const char* name, Scan op, const Tensor& values, const Level& lists, const Tensor& out) {
  run(exec, name, op, values, values, lists, out);
}

void cumsum(Exec exec, const Tensor& x, const Tensor& out, ScanOptions options) {
  const char* name = "cumsum";
  const int axis = check_axis(name, options.axis, {"x", x});
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {updatable("x", x)});
  accumulate(exec, name, x, out, {},
             [&](const Tensor& from, const Tensor& to) { scan_axis(exec, name, from, to, axis); });
}

void softmax_gradient(Exec exec, const Tensor& softmax, const Tensor& gradient, const Level& lists, const Tensor& out) {
  const char* name = "jagged_softmax_backward";
  check_arguments(exec, name, updatable("softmax", softmax), updatable("gradient", gradient), lists, out);
  const auto scan = [&](const Tensor& from, const Tensor& to) {
    run(exec, name, Scan::softmax_backward, softmax, from, lists, to);
  };
  if (out.data == softmax.data) return scan(gradient, out);
  // The sum is a mean of the gradient, so only its distance from an element can overflow.
  run_without_overflow(exec, {name, gradient, UsedRows::of(lists), out, UsedRows::of(lists), 4}, scan);
}

}  // namespace serrate::detail
