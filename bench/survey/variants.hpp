#pragma once

// The dimension of shape that only some ops have, such as the axis of a reduction.

#include <functional>
#include <string>
#include <vector>

#include "bench/ops.hpp"

namespace bench::survey {

struct Variant {
  std::string name;  // empty for the only one
  std::function<void(Recipe&)> change;
  bool makes_halves = false;
};

// There is at least one.
std::vector<Variant> variants_of(const Op& op, std::int64_t columns);

}  // namespace bench::survey
