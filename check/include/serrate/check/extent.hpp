#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <utility>

namespace serrate::check {

/// Both ends included.
struct Limits {
  std::int64_t least = 0;
  std::int64_t most = std::numeric_limits<std::int32_t>::max();

  bool operator==(const Limits&) const = default;
};

/// The length of an axis. One with a name is drawn for each case, and is the same in all arguments that name it.
struct Extent {
  Extent(std::int64_t fixed) : times(0), plus(fixed) {}
  explicit Extent(std::string own_name, Limits own_limits = {}) : name(std::move(own_name)), limits(own_limits) {}

  bool is_fixed() const { return times == 0; }

  std::string name;
  Limits limits;
  // The axis has `times * drawn + plus` elements.
  std::int64_t times = 1, plus = 0;
};

inline Extent operator+(Extent extent, std::int64_t more) {
  extent.plus += more;
  return extent;
}

inline Extent operator*(Extent extent, std::int64_t factor) {
  extent.times *= factor;
  extent.plus *= factor;
  return extent;
}

}  // namespace serrate::check
