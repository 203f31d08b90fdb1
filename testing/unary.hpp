#pragma once

// What the tests hold each unary op to. These numbers are the manual's, and never come from the library.

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "testing/compare.hpp"

// X(name, types, the range of typical arguments, the bound in ULP for float and double, where 0 is the exact result)
// clang-format off
#define TESTBED_UNARY_OPS(X)              \
  X(ceil,       Floating,   -100, 100, 0) \
  X(floor,      Floating,   -100, 100, 0) \
  X(round,      Floating,   -100, 100, 0) \
  X(trunc,      Floating,   -100, 100, 0) \
  X(abs,        Arithmetic, -100, 100, 0) \
  X(neg,        Arithmetic, -100, 100, 0) \
  X(sign,       Arithmetic, -100, 100, 0) \
  X(sqrt,       Floating,   0,    100, 0) \
  X(reciprocal, Floating,   -100, 100, 0) \
  X(rsqrt,      Floating,   0,    100, 1) \
  X(exp,        Floating,   -10,  10,  1) \
  X(expm1,      Floating,   -10,  10,  1) \
  X(log,        Floating,   0,    100, 1) \
  X(log1p,      Floating,   -1,   10,  1) \
  X(log2,       Floating,   0,    100, 1) \
  X(sin,        Floating,   -10,  10,  1) \
  X(cos,        Floating,   -10,  10,  1) \
  X(tan,        Floating,   -10,  10,  1) \
  X(asin,       Floating,   -1,   1,   1) \
  X(acos,       Floating,   -1,   1,   1) \
  X(atan,       Floating,   -10,  10,  1) \
  X(sinh,       Floating,   -10,  10,  1) \
  X(cosh,       Floating,   -10,  10,  1) \
  X(tanh,       Floating,   -10,  10,  1) \
  X(erf,        Floating,   -4,   4,   1) \
  X(sigmoid,    Floating,   -10,  10,  1)
// clang-format on

namespace testbed {

struct UnaryOp {
  const char* name;
  double low, high;
  double ulp;
  Expected (*reference)(const Array& x, double bound);

  // Computing in float and rounding once leaves a 16-bit result only just past half a unit.
  double bound(Type type) const { return ulp > 0 && is_short_float(type) ? 0.501 : ulp; }
  Expected expect(const Array& x) const { return reference(x, bound(x.type)); }
};

std::span<const UnaryOp> unary_ops();
// Throws if there is none.
const UnaryOp& unary_op(const std::string& name);

// The functions that a formula may call: the unary ops, and then pow, atan2 and hypot. Only those three use `y`.
std::vector<std::string> function_names();
std::pair<double, double> usual_range(const std::string& function);
Expected expect_of_function(const std::string& function, const Array& x, const Array& y);

}  // namespace testbed
