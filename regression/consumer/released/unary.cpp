#include <serrate/unary.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const auto x = vector_of({0.75});
  const Host<double*> out("out", 1);
  serrate::ceil(exec, x, out);
  expect("ceil", out, {1});
  serrate::floor(exec, x, out);
  expect("floor", out, {0});
  serrate::round(exec, x, out);
  expect("round", out, {1});
  serrate::trunc(exec, x, out);
  expect("trunc", out, {0});
  serrate::abs(exec, x, out);
  expect("abs", out, {0.75});
  serrate::neg(exec, x, out);
  expect("neg", out, {-0.75});
  serrate::sign(exec, x, out);
  expect("sign", out, {1});
  serrate::sqrt(exec, x, out);
  expect("sqrt", out, {std::sqrt(0.75)});
  serrate::reciprocal(exec, x, out);
  expect("reciprocal", out, {1 / 0.75});
  serrate::rsqrt(exec, x, out);
  expect("rsqrt", out, {1 / std::sqrt(0.75)});
  serrate::exp(exec, x, out);
  expect("exp", out, {std::exp(0.75)});
  serrate::expm1(exec, x, out);
  expect("expm1", out, {std::expm1(0.75)});
  serrate::log(exec, x, out);
  expect("log", out, {std::log(0.75)});
  serrate::log1p(exec, x, out);
  expect("log1p", out, {std::log1p(0.75)});
  serrate::log2(exec, x, out);
  expect("log2", out, {std::log2(0.75)});
  serrate::sin(exec, x, out);
  expect("sin", out, {std::sin(0.75)});
  serrate::cos(exec, x, out);
  expect("cos", out, {std::cos(0.75)});
  serrate::tan(exec, x, out);
  expect("tan", out, {std::tan(0.75)});
  serrate::asin(exec, x, out);
  expect("asin", out, {std::asin(0.75)});
  serrate::acos(exec, x, out);
  expect("acos", out, {std::acos(0.75)});
  serrate::atan(exec, x, out);
  expect("atan", out, {std::atan(0.75)});
  serrate::sinh(exec, x, out);
  expect("sinh", out, {std::sinh(0.75)});
  serrate::cosh(exec, x, out);
  expect("cosh", out, {std::cosh(0.75)});
  serrate::tanh(exec, x, out);
  expect("tanh", out, {std::tanh(0.75)});
  serrate::erf(exec, x, out);
  expect("erf", out, {std::erf(0.75)});
  serrate::sigmoid(exec, x, out);
  expect("sigmoid", out, {1 / (1 + std::exp(-0.75))});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
