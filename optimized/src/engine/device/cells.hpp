#pragma once

#include <cstddef>

#include "engine/device/tiling.hpp"

namespace serrate::detail {

// A place for each element of a tile. A lane's rows are consecutive, and a gap after them puts all lanes into different
// banks.
template <class Value, int kRows>
struct Cells {
  static constexpr int kPerLane = kRows + 1;
  static constexpr int kSize = sizeof(Value);

  Value cell[kPerLane * kTileLanes];

  SERRATE_INLINE Value* of_lane(int lane) { return cell + lane * kPerLane; }

  SERRATE_INLINE Value& at(int width, int row, int column) {
    const auto group = static_cast<int>(static_cast<unsigned>(row) / kRows);
    return of_lane(column)[row + group * (width * kPerLane - kRows)];
  }

  // The next two find element i of a packet. Counted in bytes, that folds into few instructions.

  // The packet starts at row `first` of a column.
  SERRATE_INLINE Value& in_column(int width, int column, int first, int i) {
    const bool is_in_next_group = static_cast<int>(static_cast<unsigned>(first) % kRows) + i >= kRows;
    auto* in_same_group = reinterpret_cast<std::byte*>(&at(width, first, column));
    std::byte* in_next_group = in_same_group + (width * kPerLane - kRows) * kSize;
    return reinterpret_cast<Value*>(i > 0 && is_in_next_group ? in_next_group : in_same_group)[i];
  }

  // It starts at element `first` of the rows, in row-major order.
  SERRATE_INLINE Value& at_element(SmallDivisor width, int first, int i) {
    const int row = width.divide(first + i);
    const int group = width.divide<kRows>(first + i);
    const int per_row = (1 - width.value() * kPerLane) * kSize;
    const int per_group = (width.value() * kPerLane - kRows) * kSize;
    std::byte* unwrapped = reinterpret_cast<std::byte*>(of_lane(first));
    return *reinterpret_cast<Value*>(unwrapped + (row * per_row + group * per_group) + i * (kPerLane * kSize));
  }
};

}  // namespace serrate::detail
