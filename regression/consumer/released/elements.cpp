#include <serrate/elements.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const serrate::Offsets lists(exec, vector_of({0, 2, 2, 3}));
  const auto values = vector_of<float>({5, 4, 6});
  const Host<float*> out("out", 3);
  const Host<int*> numbers("numbers", 3);
  serrate::jagged_broadcast(exec, values, lists, out);
  expect("jagged_broadcast", out, {5, 5, 6});
  serrate::jagged_list_index(exec, lists, numbers);
  expect("jagged_list_index", numbers, {0, 0, 2});
  serrate::jagged_local_index(exec, lists, numbers);
  expect("jagged_local_index", numbers, {0, 1, 0});

  const auto positions = vector_of({1, -1, 0});
  serrate::jagged_take(exec, values, lists, positions, out);
  expect("jagged_take", out, {4, 0, 6});
  serrate::jagged_take(exec, values, lists, positions, out, 9.5);
  expect("jagged_take with a fill", out, {4, 9.5, 6});
  serrate::jagged_take(exec, values, lists, positions, lists, out);
  expect("jagged_take of lists", out, {4, 0, 6});
  serrate::jagged_take(exec, values, lists, positions, lists, out, 9.5);
  expect("jagged_take of lists with a fill", out, {4, 9.5, 6});

  serrate::jagged_sort(exec, values, lists, out);
  expect("jagged_sort", out, {4, 5, 6});
  serrate::jagged_sort(exec, values, lists, out, {.descending = true});
  expect("jagged_sort, descending", out, {5, 4, 6});
  serrate::jagged_argsort(exec, values, lists, numbers);
  expect("jagged_argsort", numbers, {1, 0, 0});
  serrate::jagged_argsort(exec, values, lists, numbers, {.descending = true});
  expect("jagged_argsort, descending", numbers, {0, 1, 0});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
