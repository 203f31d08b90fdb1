#pragma once

// What other families use of this one.

#include <cstdint>

#include <serrate/detail/tensor.hpp>
#include <serrate/options.hpp>

#include "engine/core/check.hpp"
#include "engine/core/divisor.hpp"

namespace serrate::detail {

// The axis that indices choose along.
struct Axis {
  std::int64_t extent;
  std::int64_t stride;  // in bytes
  Bounds bounds;
  Divisor period;  // the extent, for Bounds::wrap

  SERRATE_INLINE std::int64_t offset(std::int64_t index) const {
    if (static_cast<std::uint64_t>(index) >= static_cast<std::uint64_t>(extent)) [[unlikely]] {
      if (bounds == Bounds::clip) return index < 0 ? 0 : (extent - 1) * stride;
      std::int64_t remainder = index < 0 ? ~index : index;
      if (bounds == Bounds::wrap) period.split(remainder);
      index = index < 0 ? extent - 1 - remainder : remainder;
    }
    return index * stride;
  }
};

// Throws for a bad index under Bounds::check, and for an empty axis that is used. The indices may be the rows of a
// larger View from `first_position` on.
Axis checked_axis(Exec exec, const char* op, const Argument& indexed, int axis, const Tensor& indices, Bounds bounds,
                  bool is_used, std::int64_t first_position = 0);

// take, as a step of another op.
void take_as(Exec exec, const char* name, const Tensor& x, const Tensor& indices, const Tensor& out,
             TakeOptions options);

// index_add, as a step of another op.
void index_add_as(Exec exec, const char* name, const Tensor& values, const Tensor& indices, const Tensor& out,
                  TakeOptions options);

}  // namespace serrate::detail
