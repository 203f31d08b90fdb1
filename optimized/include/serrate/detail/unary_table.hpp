#pragma once

// One row per unary op. It makes both kernels, and drives the benchmarks.
//   types      Floating, or Arithmetic to add int32 and int64
//   low, high  the range that typical arguments are drawn from; every op is defined on all inputs
//   ulp        the error bound in float and double; 0 is the exact IEEE result
//   cost       time per element beyond moving it, in copies of it; decides when threads pay off
// clang-format off
#define SERRATE_UNARY_OPS(X)                         \
  /* name       types       low   high ulp cost */   \
  X(ceil,       Floating,   -100, 100, 0,  0)        \
  X(floor,      Floating,   -100, 100, 0,  0)        \
  X(round,      Floating,   -100, 100, 0,  0)        \
  X(trunc,      Floating,   -100, 100, 0,  0)        \
  X(abs,        Arithmetic, -100, 100, 0,  0)        \
  X(neg,        Arithmetic, -100, 100, 0,  0)        \
  X(sign,       Arithmetic, -100, 100, 0,  0)        \
  X(sqrt,       Floating,   0,    100, 0,  1)        \
  X(reciprocal, Floating,   -100, 100, 0,  0)        \
  X(rsqrt,      Floating,   0,    100, 1,  1)        \
  X(exp,        Floating,   -10,  10,  1,  1)        \
  X(expm1,      Floating,   -10,  10,  1,  3)        \
  X(log,        Floating,   0,    100, 1,  2)        \
  X(log1p,      Floating,   -1,   10,  1,  4)        \
  X(log2,       Floating,   0,    100, 1,  2)        \
  X(sin,        Floating,   -10,  10,  1,  3)        \
  X(cos,        Floating,   -10,  10,  1,  3)        \
  X(tan,        Floating,   -10,  10,  1,  5)        \
  X(asin,       Floating,   -1,   1,   1,  3)        \
  X(acos,       Floating,   -1,   1,   1,  2)        \
  X(atan,       Floating,   -10,  10,  1,  3)        \
  X(sinh,       Floating,   -10,  10,  1,  4)        \
  X(cosh,       Floating,   -10,  10,  1,  4)        \
  X(tanh,       Floating,   -10,  10,  1,  4)        \
  X(erf,        Floating,   -4,   4,   1,  5)        \
  X(sigmoid,    Floating,   -10,  10,  1,  4)
// clang-format on
