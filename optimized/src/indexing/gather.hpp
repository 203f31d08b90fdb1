#pragma once

#include <cstdint>

#include <serrate/detail/tensor.hpp>
#include <serrate/options.hpp>

#include "core/check.hpp"
#include "core/loop.hpp"
#include "portable/divisor.hpp"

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

// A loop over the output of take or take_along_axis. The operands are out and x, and the key is the byte offset of
// the element's index.
struct Gather {
  const char* name;
  Operand operand[2];
  Entries indices;  // in steps of one byte
  Axis axis;
  Loop loop;
};

inline constexpr int kIndices = kMaxOperands - 1;

struct BadIndex {
  std::int64_t position;  // in row-major order, or -1 if all indices are good
  std::int64_t index;
};

// Loops over indices have two operands: the byte offset, and the row-major position.
bool host_indices_fit(Exec exec, const char* op, Entries indices, const Loop& loop, std::int64_t extent);
BadIndex first_bad_index(Exec exec, const char* op, Entries indices, const Loop& loop, std::int64_t extent);

void host_gather(Exec exec, const Gather& gather);
void portable_gather(Exec exec, const Gather& gather);

}  // namespace serrate::detail
