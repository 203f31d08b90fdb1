#include <serrate/reductions.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const auto x = matrix_of(2, {1, 4, 3, 2});
  const Host<bool**> truths("truths", 2, 2);
  truths(0, 0) = truths(0, 1) = true;
  const Host<float> value("value");
  const Host<std::int64_t> position("position");
  const Host<bool> truth("truth");
  const Host<float*> per_row("per_row", 2);
  const Host<std::int64_t*> position_per_row("position_per_row", 2);
  const Host<bool*> truth_per_row("truth_per_row", 2);
  serrate::sum(exec, x, value);
  expect("sum", value, {10});
  serrate::sum(exec, x, per_row, {.axis = 1});
  expect("sum of rows", per_row, {5, 5});
  serrate::mean(exec, x, value);
  expect("mean", value, {2.5});
  serrate::mean(exec, x, per_row, {.axis = 1});
  expect("mean of rows", per_row, {2.5, 2.5});
  serrate::min(exec, x, value);
  expect("min", value, {1});
  serrate::min(exec, x, per_row, {.axis = 1});
  expect("min of rows", per_row, {1, 2});
  serrate::max(exec, x, value);
  expect("max", value, {4});
  serrate::max(exec, x, per_row, {.axis = 1});
  expect("max of rows", per_row, {4, 3});
  serrate::argmin(exec, x, position);
  expect("argmin", position, {0});
  serrate::argmin(exec, x, position_per_row, {.axis = 1});
  expect("argmin of rows", position_per_row, {0, 1});
  serrate::argmax(exec, x, position);
  expect("argmax", position, {1});
  serrate::argmax(exec, x, position_per_row, {.axis = 1});
  expect("argmax of rows", position_per_row, {1, 0});
  serrate::any(exec, truths, truth);
  expect("any", truth, {1});
  serrate::any(exec, truths, truth_per_row, {.axis = 1});
  expect("any of rows", truth_per_row, {1, 0});
  serrate::all(exec, truths, truth);
  expect("all", truth, {0});
  serrate::all(exec, truths, truth_per_row, {.axis = 1});
  expect("all of rows", truth_per_row, {1, 0});

  const serrate::Offsets lists(exec, vector_of({0, 2, 3}));
  const serrate::Offsets with_empty(exec, vector_of({0, 3, 3}));
  const auto values = vector_of<float>({1, 5, 3});
  const auto mask = vector_of({true, false, true});
  serrate::jagged_sum(exec, values, lists, per_row);
  expect("jagged_sum", per_row, {6, 3});
  serrate::jagged_sum(exec, values, with_empty, per_row, 7);
  expect("jagged_sum of an empty list", per_row, {9, 7});
  serrate::jagged_mean(exec, values, lists, per_row);
  expect("jagged_mean", per_row, {3, 3});
  serrate::jagged_mean(exec, values, with_empty, per_row, 7);
  expect("jagged_mean of an empty list", per_row, {3, 7});
  serrate::jagged_min(exec, values, lists, per_row);
  expect("jagged_min", per_row, {1, 3});
  serrate::jagged_min(exec, values, with_empty, per_row, 7);
  expect("jagged_min of an empty list", per_row, {1, 7});
  serrate::jagged_max(exec, values, lists, per_row);
  expect("jagged_max", per_row, {5, 3});
  serrate::jagged_max(exec, values, with_empty, per_row, 7);
  expect("jagged_max of an empty list", per_row, {5, 7});
  serrate::jagged_argmin(exec, values, lists, position_per_row);
  expect("jagged_argmin", position_per_row, {0, 0});
  serrate::jagged_argmin(exec, values, with_empty, position_per_row, 7);
  expect("jagged_argmin of an empty list", position_per_row, {0, 7});
  serrate::jagged_argmax(exec, values, lists, position_per_row);
  expect("jagged_argmax", position_per_row, {1, 0});
  serrate::jagged_argmax(exec, values, with_empty, position_per_row, 7);
  expect("jagged_argmax of an empty list", position_per_row, {1, 7});
  serrate::jagged_any(exec, mask, lists, truth_per_row);
  expect("jagged_any", truth_per_row, {1, 1});
  serrate::jagged_any(exec, mask, with_empty, truth_per_row, true);
  expect("jagged_any of an empty list", truth_per_row, {1, 1});
  serrate::jagged_all(exec, mask, lists, truth_per_row);
  expect("jagged_all", truth_per_row, {0, 1});
  serrate::jagged_all(exec, mask, with_empty, truth_per_row, false);
  expect("jagged_all of an empty list", truth_per_row, {0, 0});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
