#include "engine/lists/strips.hpp"

#include <algorithm>

namespace serrate::detail {

Strips::Strips(const Loop& columns, std::int64_t widest)
    : run_(columns.dim[0]),
      outer_(columns.outer()),
      unit_(run_.extent <= widest ? run_.extent : std::min<std::int64_t>(widest, 16)) {
  // Even widths, in whole vectors. The last strip also takes the columns that are left over.
  const std::int64_t left_over = run_.extent % unit_;
  const std::int64_t most_units = (widest - left_over) / unit_;
  units_ = run_.extent / unit_;
  per_run_ = (units_ + most_units - 1) / most_units;
  width_ = (units_ + per_run_ - 1) / per_run_ * unit_ + left_over;
}

Strip Strips::operator[](std::int64_t index) const {
  const std::int64_t place = outer_.size == 1 ? index : index % per_run_;
  // The first strips have one unit more than the others.
  const auto start = [&](std::int64_t i) {
    return per_run_ == units_ ? i * unit_ : (i * (units_ / per_run_) + std::min(i, units_ % per_run_)) * unit_;
  };
  const std::int64_t column = start(place);
  Strip strip{outer_.size == 1 ? Steps{} : outer_.offsets(index / per_run_),
              (place + 1 == per_run_ ? run_.extent : start(place + 1)) - column};
  strip.at.advance(run_.stride, column);
  return strip;
}

}  // namespace serrate::detail
