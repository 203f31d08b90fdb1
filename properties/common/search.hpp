#pragma once

#include <cstdint>
#include <functional>

#include <rapidcheck/Gen.h>

#include "testing/call.hpp"

namespace properties {

using testbed::Call;

// Draws `cases` calls until one does not hold, and then shrinks it: first the case that it came from, and then its
// values one by one. The last call that did not hold was the smallest. Returns the number of cases that passed.
int search(const rc::Gen<Call>& calls, std::uint64_t seed, int cases, const std::function<bool(const Call&)>& holds);

}  // namespace properties
