#pragma once

// Tests speed as the properties test values: on drawn shapes, beside the hand loop.

#include <cstdint>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "bench/survey/cases.hpp"

namespace bench::survey {

struct Result {
  Case of;
  double serrate_seconds, loop_seconds;
  bool is_disturbed;  // in half the rounds or more, a thread had to wait for a core

  double ratio() const { return loop_seconds / serrate_seconds; }
};

// Those with a hand loop, and with parameters that say what shapes they take.
std::vector<Op> surveyed_ops();

// Checks and times each case that has a hand loop here, and then times again those that were disturbed or lost. The
// largest size has `large_bytes`, or twice the last cache if that is 0.
std::vector<Result> run(const std::vector<Case>& cases, std::int64_t large_bytes);

// Prints the distribution, a picture of op against shape, and the worst cases.
void print(const std::vector<Result>& results, std::int64_t large_bytes);

nlohmann::json stored(const std::vector<Result>& results);

}  // namespace bench::survey
