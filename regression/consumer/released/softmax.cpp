#include <serrate/softmax.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const serrate::Offsets lists(exec, vector_of({0, 2, 2, 3}));
  const auto values = vector_of<float>({2, 2, 5});
  const Host<float*> out("out", 3);
  serrate::jagged_cumsum(exec, values, lists, out);
  expect("jagged_cumsum", out, {2, 4, 5});
  const Host<std::int64_t*> wide("wide", 3);
  serrate::jagged_cumsum(exec, vector_of({2, 2, 5}), lists, wide);
  expect("jagged_cumsum into int64", wide, {2, 4, 5});
  serrate::jagged_log_softmax(exec, values, lists, out);
  expect("jagged_log_softmax", out, {std::log(0.5), std::log(0.5), 0});
  serrate::jagged_softmax(exec, values, lists, out);
  expect("jagged_softmax", out, {0.5, 0.5, 1});
  serrate::jagged_softmax_backward(exec, out, vector_of<float>({1, 3, 5}), lists, out);
  expect("jagged_softmax_backward", out, {-0.5, 0.5, 0});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
