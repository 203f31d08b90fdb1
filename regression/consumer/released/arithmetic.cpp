#include <serrate/arithmetic.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const auto a = vector_of<float>({1, 6});
  const auto b = vector_of<float>({2, 4});
  const Host<float*> out("out", 2);
  serrate::add(exec, a, b, out);
  expect("add", out, {3, 10});
  serrate::sub(exec, 1, b, out);
  expect("sub", out, {-1, -3});
  serrate::mul(exec, a, 0.5, out);
  expect("mul", out, {0.5, 3});
  serrate::div(exec, a, b, out);
  expect("div", out, {0.5, 1.5});
  serrate::minimum(exec, a, b, out);
  expect("minimum", out, {1, 4});
  serrate::maximum(exec, a, b, out);
  expect("maximum", out, {2, 6});
  serrate::clamp(exec, a, b, 5, out);
  expect("clamp", out, {2, 5});
  serrate::cast(exec, vector_of({7, -8}), out);
  expect("cast", out, {7, -8});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
