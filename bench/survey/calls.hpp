#pragma once

#include <cstdint>

#include "bench/survey/cases.hpp"

namespace bench::survey {

inline constexpr std::int64_t kSecondCacheBytes = 256 << 10;

// The case's call, with arguments of about that many bytes in all. Its arrays are abridged.
Call call_of(const Case& of, std::int64_t bytes);

}  // namespace bench::survey
