#pragma once

#include <cstdint>

#include "bench/survey/cases.hpp"

namespace bench::survey {

inline constexpr std::int64_t kSecondCacheBytes = 256 << 10;

// The case's call, with arguments of about that many bytes in all. So that a large one is made quickly, an array may
// have fewer bits than elements, and they then repeat.
Call call_of(const Case& of, std::int64_t bytes);

// With all of their bits, as the reference needs them.
Call in_full(Call call);

}  // namespace bench::survey
