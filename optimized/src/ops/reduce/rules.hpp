#pragma once

// From a reduction's options to its Rule and to the result of an empty list, as an element of the output.

#include <cstdint>

#include "ops/reduce/reduce.hpp"

namespace serrate::detail {

Rule checked_rule(const char* name, ReduceOp chosen, const Tensor& x, bool skip_nan, double correction);

std::uint64_t empty_axis_result(Reduce op, DType dtype);
std::uint64_t given_empty_result(const char* name, DType dtype, const Scalar& empty);

}  // namespace serrate::detail
