#include <serrate/detail/ops.hpp>

#include "engine/lists/arguments.hpp"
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

void jagged_searchsorted(Exec exec, const Tensor& values, const Level& lists, const Tensor& queries,
                         const Level* query_lists, const Tensor& out, SearchOptions options) {
  const char* op = "jagged_searchsorted";
  if (options.side > Side::left) fail(op, "side is ", static_cast<int>(options.side), ", which is not right or left");
  check_rank(op, {"values", values}, 1);
  check_rows(op, lists, {"values", values});
  check_rank(op, {"queries", queries}, 1);
  check_shape(op, {"out", out}, shape_of(queries));
  check_memory(op, exec, lists, {"out", out}, {{"values", values}, {"queries", queries}});
  check_holds(op, out, lists.max_length);
  if (query_lists == nullptr) {
    check_shape(op, {"queries", queries}, {&lists.size, 1});
  } else {
    if (query_lists->size != lists.size)
      fail(op, "there are ", lists.size, " lists, but ", query_lists->size, " of queries");
    check_rows(op, *query_lists, {"queries", queries});
    check_memory(op, exec, *query_lists, {"out", out}, {});
  }
  portable_search(exec, {.name = op,
                         .lists = Lists::of(lists),
                         .query_lists = query_lists != nullptr ? Lists::of(*query_lists) : Lists::even(lists.size, 1),
                         .values = by_row(values),
                         .queries = by_row(queries),
                         .out = by_row(out),
                         .passes_equals = options.side == Side::right});
}

}  // namespace serrate::detail
