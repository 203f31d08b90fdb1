#include <serrate/masking.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const auto x = vector_of<float>({1, 2, 3});
  const auto mask = vector_of({true, true, false});
  const auto bytes = vector_of<std::uint8_t>({0, 5, 0});
  const Host<bool*> truth("truth", 3);
  serrate::equal(exec, x, 2, truth);
  expect("equal", truth, {0, 1, 0});
  serrate::not_equal(exec, x, 2, truth);
  expect("not_equal", truth, {1, 0, 1});
  serrate::less(exec, 2, x, truth);
  expect("less", truth, {0, 0, 1});
  serrate::less_equal(exec, x, 2, truth);
  expect("less_equal", truth, {1, 1, 0});
  serrate::greater(exec, x, x, truth);
  expect("greater", truth, {0, 0, 0});
  serrate::greater_equal(exec, x, 2, truth);
  expect("greater_equal", truth, {0, 1, 1});
  serrate::logical_and(exec, mask, bytes, truth);
  expect("logical_and", truth, {0, 1, 0});
  serrate::logical_or(exec, mask, bytes, truth);
  expect("logical_or", truth, {1, 1, 0});
  serrate::logical_not(exec, mask, truth);
  expect("logical_not", truth, {0, 0, 1});

  const Host<float*> out("out", 3);
  serrate::where(exec, mask, x, -1, out);
  expect("where", out, {1, 2, -1});
  serrate::masked_fill(exec, x, mask, 9, out);
  expect("masked_fill", out, {9, 9, 3});
  serrate::masked_fill(exec, x, bytes, 0.5);
  expect("masked_fill in place", x, {1, 0.5, 3});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
