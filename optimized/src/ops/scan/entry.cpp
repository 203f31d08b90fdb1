#include <optional>

#include "engine/core/tensors.hpp"
#include "engine/core/tuning.hpp"
#include "engine/walk/arguments.hpp"
#include "engine/walk/nonempty.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/scan.hpp"

namespace serrate::detail {
namespace {

void run(Exec exec, const char* name, Scan op, const Argument& first, const Argument& second, const Level& lists,
         const Tensor& out) {
  check_rows(name, lists, first);
  check_shape(name, second, shape_of(first.tensor));
  check_shape(name, {"out", out}, shape_of(first.tensor));
  check_memory(name, exec, lists, {"out", out}, {first, second});
  const ListJob operands{.name = name,
                         .lists = Lists::of(lists),
                         .operand = {by_row(out), by_row(first.tensor), by_row(second.tensor)},
                         .columns = columns_of({&out, &first.tensor, &second.tensor}, kFollowInput)};
  ScanJob job{operands, op};
  if (job.lists.total() == 0 || job.columns.size == 0) return;
  if (op == Scan::cumsum && job.lists.have_one_row_each())
    return convert_all(exec, name, rows_of(out, lists.first, lists.last),
                       rows_of(first.tensor, lists.first, lists.last));
  if (!use_simd(exec)) return portable_scan(exec, job);
  std::optional<NonEmpty> some;
  if (should_drop_empty(exec, job.lists)) job.lists = some.emplace(exec, name, operands.lists).lists;
  host_scan(exec, job);
}

}  // namespace

void scan_lists(Exec exec, Scan op, const Tensor& values, const Level& lists, const Tensor& out) {
  constexpr const char* kNames[] = {"jagged_cumsum", "jagged_softmax", "jagged_log_softmax"};
  scan_as(exec, kNames[static_cast<int>(op)], op, values, lists, out);
}

void scan_as(Exec exec, const char* name, Scan op, const Tensor& values, const Level& lists, const Tensor& out) {
  run(exec, name, op, updatable("values", values), updatable("values", values), lists, out);
}

void cumsum(Exec exec, const Tensor& x, const Tensor& out, ScanOptions options) {
  const char* name = "cumsum";
  const int axis = check_axis(name, options.axis, {"x", x});
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {updatable("x", x)});
  if (x.extent[axis] <= 1 || element_count(x) == 0) return convert_all(exec, name, out, x);
  const auto dimension = [&](int d) { return Dim{x.extent[d], {byte_stride(out, d), byte_stride(x, d)}}; };
  Loop others;
  others.lead = kFollowInput;
  for (int d = x.rank - 1; d >= 0; --d) {
    if (d != axis) others.add(x.extent[d], dimension(d).stride);
  }
  others.merge();
  const ScanJob job{lists_along(exec, name, out, x, dimension(axis), others), Scan::cumsum};
  if (use_simd(exec)) return host_scan(exec, job);
  portable_scan(exec, job);
}

void softmax_gradient(Exec exec, const Tensor& softmax, const Tensor& gradient, const Level& lists, const Tensor& out) {
  run(exec, "jagged_softmax_backward", Scan::softmax_backward, updatable("softmax", softmax),
      updatable("gradient", gradient), lists, out);
}

}  // namespace serrate::detail
