#pragma once

#include <cstdint>

#include "testing/unary.hpp"

namespace regression {

struct Accuracy {
  std::int64_t inputs = 0;
  double worst_ulp = 0;  // among the results that are not correctly rounded
  testbed::Bits worst_input = 0;
  std::int64_t path_differences = 0;
};

// Runs a unary op on every path. `inputs` of at least 2^bits takes them all; fewer are a sample, dense in hard places.
Accuracy sweep(const testbed::UnaryOp& op, testbed::Type type, std::int64_t inputs);

}  // namespace regression
