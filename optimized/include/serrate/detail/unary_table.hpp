#pragma once

// One row per unary op. It makes the public function and both kernels, and drives the tests and benchmarks.
//   types      Floating, or Arithmetic to add int32 and int64
//   low, high  the range that typical arguments are drawn from; every op is defined on all inputs
//   ulp        the error bound in float and double; 0 is the exact IEEE result
//   cost       time per element beyond moving it, in copies of it; decides when threads pay off
// clang-format off
#define SERRATE_UNARY_OPS(X)                   \
  /* name        types       low   high  ulp  cost */ \
  X(ceil,        Floating,   -100, 100,  0,   0) \
  X(floor,       Floating,   -100, 100,  0,   0) \
  X(round,       Floating,   -100, 100,  0,   0) \
  X(trunc,       Floating,   -100, 100,  0,   0) \
  X(sqrt,        Floating,   0,    100,  0,   1) \
  X(acos,        Floating,   -1,   1,    1,   3)
// clang-format on
