#pragma once

#include <cstdint>

#include <serrate/detail/tensor.hpp>
#include <serrate/options.hpp>

#include "engine/core/divisor.hpp"

namespace serrate::detail {

// The axis that indices choose along.
struct Axis {
  std::int64_t extent;
  std::int64_t stride;  // in bytes
  Bounds bounds;
  DType index_type;
  // For Bounds::wrap: the extent, and where the index with all bits set lands.
  Divisor period = {};
  std::int64_t place_of_ones = 0;

  SERRATE_INLINE std::int64_t offset(std::int64_t index) const {
    if (!is_inside(index)) [[unlikely]] {
      index = bounded(index);
    }
    return index * stride;
  }

  SERRATE_INLINE bool is_inside(std::int64_t index) const {
    return static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(extent);
  }

  // A kernel may have read an unsigned index as the signed type of its size.
  SERRATE_INLINE std::int64_t bounded(std::int64_t index) const {
    if (index_type == DType::u32) index &= 0xffffffff;
    const bool is_negative = index < 0 && index_type != DType::u64;
    if (bounds == Bounds::clip) return is_negative ? 0 : is_inside(index) ? index : extent - 1;
    if (bounds != Bounds::wrap) return index;
    std::int64_t remainder = index < 0 ? ~index : index;
    period.split(remainder);
    if (index >= 0) return remainder;
    return place_of_ones - remainder + (remainder > place_of_ones ? extent : 0);
  }
};

}  // namespace serrate::detail
