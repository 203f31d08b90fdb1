#include <serrate/detail/ops.hpp>

#include "engine/walk/arguments.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {
namespace {

void run(Exec exec, const char* op, const Tensor& values, const Level& lists, const Tensor& out, SortOptions options,
         Sorting::Result result) {
  check_rank(op, {"values", values}, 1);
  check_rows(op, lists, {"values", values});
  check_shape(op, {"out", out}, shape_of(values));
  check_memory(op, exec, lists, {"out", out}, {{"values", values}});
  if (result == Sorting::positions) check_holds(op, out, lists.max_length - 1);
  sort(exec, {.name = op,
              .lists = Lists::of(lists),
              .values = by_row(values),
              .descending = options.descending,
              .result = result,
              .kept = Lists::of(lists),
              .out = by_row(out)});
}

}  // namespace

void jagged_sort(Exec exec, const Tensor& values, const Level& lists, const Tensor& out, SortOptions options) {
  run(exec, "jagged_sort", values, lists, out, options, Sorting::elements);
}

void jagged_argsort(Exec exec, const Tensor& values, const Level& lists, const Tensor& out, SortOptions options) {
  run(exec, "jagged_argsort", values, lists, out, options, Sorting::positions);
}

}  // namespace serrate::detail
