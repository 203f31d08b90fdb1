#pragma once

// Calls and their results from NumPy and MPFR, as pin_values.py prints them.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <serrate/options.hpp>

#include "testing/testbed.hpp"

namespace regression {

struct Pinned {
  std::string op;
  std::vector<testbed::Array> inputs;  // in the order of the public call; a plan is applied to the first
  testbed::Array result;
  std::vector<testbed::Array> offsets = {};
  testbed::Integers new_offsets = {};  // if the op makes lists
  testbed::Array out_before = {};      // if the op updates its output
  std::optional<int> axis = {};
  serrate::Bounds bounds = serrate::Bounds::check;
  int fill = 0;
  std::int64_t length = 0;  // or k, or the number of parts
  bool descending = false;
  bool mean = false;
  serrate::PadOptions padding = {};
  std::optional<std::int64_t> padding_index = {};

  serrate::BagOptions bag() const { return {.mean = mean, .bounds = bounds, .padding_index = padding_index}; }
};

const std::vector<Pinned>& pinned_values();
// Names the value in a failure.
std::string place_of(const Pinned& pinned);

}  // namespace regression
