#include "core/tuning.hpp"
#include "lists/arguments.hpp"
#include "scan/scan.hpp"

namespace serrate::detail {
namespace {

void run(Exec exec, const char* name, Scan op, const Argument& first, const Argument& second, const Level& lists,
         const Tensor& out) {
  check_rows(name, lists, first);
  check_shape(name, second, shape_of(first.tensor));
  check_shape(name, {"out", out}, shape_of(first.tensor));
  check_memory(name, exec, lists, {"out", out}, {first, second});
  const ScanJob job{{name,
                     Lists::of(lists),
                     {by_row(out), by_row(first.tensor), by_row(second.tensor)},
                     columns_of({&out, &first.tensor, &second.tensor}, 1)},
                    op};
  if (job.lists.total() == 0 || job.columns.size == 0) return;
  use_simd(exec) ? host_scan(exec, job) : portable_scan(exec, job);
}

}  // namespace

void scan_lists(Exec exec, Scan op, const Tensor& values, const Level& lists, const Tensor& out) {
  constexpr const char* kNames[] = {"jagged_cumsum", "jagged_softmax", "jagged_log_softmax"};
  run(exec, kNames[static_cast<int>(op)], op, {"values", values, true}, {"values", values, true}, lists, out);
}

void softmax_gradient(Exec exec, const Tensor& softmax, const Tensor& gradient, const Level& lists, const Tensor& out) {
  run(exec, "jagged_softmax_backward", Scan::softmax_backward, {"softmax", softmax, true}, {"gradient", gradient, true},
      lists, out);
}

}  // namespace serrate::detail
