#pragma once

#include <cstdint>

#include "engine/core/loop.hpp"

namespace serrate::detail {

// Neighbouring columns, which a kernel handles together.
struct Strip {
  Steps at;
  std::int64_t width;
};

// Cuts the first dimension of the columns into strips of at most `widest`, which is 1 or at least 128. Then each of
// several strips is wider than a vector.
class Strips {
 public:
  Strips(const Loop& columns, std::int64_t widest);

  std::int64_t size() const { return per_run_ * outer_.size; }
  std::int64_t width() const { return width_; }  // of the widest
  Strip operator[](std::int64_t index) const;

 private:
  Dim run_;
  Loop outer_;
  std::int64_t unit_, units_, per_run_, width_;  // strips are cut between units of columns
};

}  // namespace serrate::detail
