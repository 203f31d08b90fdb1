#pragma once

// The ops of two operands, by the kind of their public function. The tables also drive the tests and benchmarks.
// clang-format off
#define SERRATE_BINARY_OPS(X) \
  X(add,     Arithmetic)      \
  X(sub,     Arithmetic)      \
  X(mul,     Arithmetic)      \
  X(div,     Floating)        \
  X(minimum, Arithmetic)      \
  X(maximum, Arithmetic)

#define SERRATE_COMPARISONS(X) X(equal) X(not_equal) X(less) X(less_equal) X(greater) X(greater_equal)

#define SERRATE_LOGICAL_OPS(X) X(logical_and) X(logical_or)
// clang-format on
