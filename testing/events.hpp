#pragma once

#include <cstdint>

#include "examples/npy/events.hpp"

namespace testbed {

// About as in a sample of Higgs decays: an event has 1.15 jets, 1.6 muons and 0.07 electrons.
adl::EventColumns drawn_events(std::int64_t count);

// Drawn from those, with replacement.
adl::EventColumns resampled_events(const adl::EventColumns& events, std::int64_t count);

}  // namespace testbed
