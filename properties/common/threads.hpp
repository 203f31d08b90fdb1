#pragma once

// The law that a large call is split among the threads.

#include "properties/common/laws.hpp"

namespace properties {

// Of a few megabytes, with short lists, long ones or wide rows.
Gen<Call> large_typical_calls(const Record& record);

// The work that the call hands to several threads is in proportion to its arguments.
Finding check_split(const Call& call, Tally& tally);

}  // namespace properties
