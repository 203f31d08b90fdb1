#pragma once

// Calls and their results from MPFR and NumPy, as pin_values.py prints them.

#include <string>
#include <vector>

#include "testing/testbed.hpp"

namespace regression {

struct Pinned {
  std::string op;
  std::vector<testbed::Array> inputs;
  testbed::Array result;
};

const std::vector<Pinned>& pinned_values();
// Names the value in a failure.
std::string place_of(const Pinned& pinned);

}  // namespace regression
