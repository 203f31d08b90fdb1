#pragma once

#include <cstdint>
#include <optional>

#include "engine/core/axis.hpp"
#include "engine/host/copy_block.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

inline constexpr std::int64_t kWidestTableOfSums = 2048;

// Sums the weighted gradients of the lists by id, for a table of under 2^31 rows.
struct BagGradient {
  const char* name;
  Lists lists;
  Entries indices;
  Axis table;
  ListOperand weights;  // without data if there are none
  DType gradient_dtype, rows_dtype;
  Plane gradient, rows;
  ListOperand ids;
  std::int64_t width, room;
};

// Returns the number of distinct ids, or nothing if an index is out of range. It writes only if all ids have room.
std::optional<std::int64_t> host_bag_gradient(Exec exec, const BagGradient& job);

}  // namespace serrate::detail
