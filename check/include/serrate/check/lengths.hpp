#pragma once

#include <cstdint>

#include <serrate/check/array.hpp>

namespace serrate::check {

// The lengths of that many lists, of which most have 0 to 3 rows. The first are those of `pattern`, and the rest follow
// from it, so they shrink as it does.
Integers short_lists(const Integers& pattern, std::int64_t count);

}  // namespace serrate::check
