#pragma once

// Laws on what a call does beside writing its output.

#include "properties/common/laws.hpp"

namespace properties {

// Replaces the values that are not finite and, where they stand element by element, those whose result is not.
void make_finite(Call& call, Random& random);
// If the inputs and the exact results are finite, no invalid, divide-by-zero or overflow flag is raised.
Finding check_flags(const Call& call, Tally& tally);
std::string flags_test(const Call& call);

// The output is the same where the caller rounds upwards.
Finding check_rounding_mode(const Call& call, Tally& tally);
std::string rounding_mode_test(const Call& call);

// The call holds no more memory than its family states. As these calls are the large ones, their results are checked
// too.
Finding check_scratch(const Call& call, Tally& tally);
std::string scratch_test(const Call& call);

}  // namespace properties
