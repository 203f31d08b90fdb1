#pragma once

// Searches in entries that never decrease.

#include <cstdint>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

// The last of `count` entries from `low` on that is at most `value`. The first of them must be.
template <class Sorted>
SERRATE_INLINE std::int64_t last_at_most(const Sorted& entries, std::int64_t low, std::int64_t count,
                                         std::int64_t value) {
  while (count > 1) {
    const std::int64_t skipped = count / 2;
    low += entries[low + skipped] <= value ? skipped : 0;
    count -= skipped;
  }
  return low;
}

// The same, in time that grows with the distance of the answer from `low`.
template <class Sorted>
SERRATE_INLINE std::int64_t last_at_most_near(const Sorted& entries, std::int64_t low, std::int64_t count,
                                              std::int64_t value) {
  std::int64_t step = 1;
  for (; step < count && entries[low + step] <= value; step *= 2) {
    low += step;
    count -= step;
  }
  return last_at_most(entries, low, step < count ? step : count, value);
}

}  // namespace serrate::detail
