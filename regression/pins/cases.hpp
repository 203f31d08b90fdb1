#pragma once

// The cases that `python3 -m regression.pins` prints, as calls of the ops' records.

#include <istream>
#include <string>
#include <vector>

#include "testing/call.hpp"

namespace regression {

struct NumpyCase {
  std::string label;  // the op, and which of its cases this is
  testbed::Call call;
  testbed::Expected out;
  std::vector<testbed::Integers> returned;
};

// Throws for an op that has no record, and for a type or an option that it does not know.
std::vector<NumpyCase> read_cases(std::istream& json);

}  // namespace regression
