#pragma once

// Tests that cannot run, or could not fail.

#include <stdexcept>
#include <vector>

#include <serrate/check/parameter.hpp>

namespace serrate::check::detail {

struct Misuse : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

// Both throw a Misuse that says what to change.
void require_sound(const std::vector<Parameter>& parameters);
Settings with_environment(Settings settings);

}  // namespace serrate::check::detail
