#pragma once

// The ways to cut a team's part of an operand into aligned packets. Each gives a lane the packets from first() on, in
// steps of step(), and says where each lies in memory and in the cells.

#include <cstddef>
#include <cstdint>

#include "engine/device/cells.hpp"

namespace serrate::detail {

// Rows [begin, end) of a tile, in one strip of an operand.
template <class Rows>
struct TilePart {
  const TileShape& shape;
  const TileOperand& operand;
  Rows rows;
  std::byte* first_column;
  std::int64_t first_row;  // of the tile
  int begin, end, columns;
};

// Elements [begin, end) of contiguous memory, as packets and a few loose elements at both ends.
template <class T>
class Run {
 public:
  static constexpr int kPerPacket = kPacketBytes / sizeof(T);

  SERRATE_INLINE Run(std::byte* data, int begin, int end, int lane, int lanes)
      : data_(data), begin_(begin), end_(end), lane_(lane), lanes_(lanes) {
    const auto to_boundary = static_cast<unsigned>(-reinterpret_cast<std::uintptr_t>(at(begin))) % kPacketBytes;
    aligned_ = lesser(begin + static_cast<int>(to_boundary / sizeof(T)), end);
    count_ = static_cast<int>(static_cast<unsigned>(end - aligned_) / kPerPacket);
  }

  // f(element, its address)
  template <class F>
  SERRATE_INLINE void for_each_loose(const F& f) const {
    SERRATE_NO_UNROLL
    for (int loose = begin_ + lane_; loose < end_ - count_ * kPerPacket; loose += lanes_) {
      const int element = loose < aligned_ ? loose : loose + count_ * kPerPacket;
      f(element, at(element));
    }
  }

  SERRATE_INLINE int first() const { return lane_; }
  SERRATE_INLINE int step() const { return lanes_; }
  SERRATE_INLINE int count() const { return count_; }
  static SERRATE_INLINE bool has(int /*packet*/) { return true; }
  static SERRATE_INLINE std::int64_t key(int /*packet*/) { return 0; }
  SERRATE_INLINE std::byte* address(int packet, std::int64_t /*key*/) const { return at(first_of(packet)); }
  SERRATE_INLINE int first_of(int packet) const { return aligned_ + packet * kPerPacket; }

 private:
  SERRATE_INLINE std::byte* at(int element) const { return data_ + std::int64_t{element} * std::int64_t{sizeof(T)}; }

  std::byte* data_;
  int begin_, end_, lane_, lanes_, aligned_ = 0, count_ = 0;
};

// For Access::one_run.
template <class T>
struct RunOfRows : Run<T> {
  template <class Rows>
  SERRATE_INLINE RunOfRows(const TilePart<Rows>& part, int lane)
      : Run<T>(part.first_column + part.first_row * part.operand.per_row, part.begin * part.shape.width.value(),
               part.end * part.shape.width.value(), lane, kTileLanes),
        width(part.shape.width) {}

  template <class TileCells>
  SERRATE_INLINE auto& cell(TileCells& cells, int first, int i) const {
    return cells.at_element(width, first, i);
  }

  SmallDivisor width;
};

// For Access::run_per_column. The spot's row numbers the lane among those of its column.
template <class T>
struct RunOfColumn : Run<T> {
  template <class Rows>
  SERRATE_INLINE RunOfColumn(const TilePart<Rows>& part, Spot spot)
      : Run<T>(part.first_column + (spot.column * part.operand.per_column + part.first_row * part.operand.per_row),
               part.begin, part.end, spot.row, part.shape.groups.value()),
        width(part.shape.width.value()),
        column(spot.column) {}

  template <class TileCells>
  SERRATE_INLINE auto& cell(TileCells& cells, int first, int i) const {
    return cells.in_column(width, column, first, i);
  }

  int width, column;
};

// For Access::packets_of_rows. In a narrower last strip, the last packet of a row stands in for those past it.
template <class T, class Rows>
struct PacketsOfRows {
  static constexpr int kPerPacket = kPacketBytes / sizeof(T);

  const TilePart<Rows>& part;
  int lane;

  template <class F>
  static SERRATE_INLINE void for_each_loose(const F& /*f*/) {}

  SERRATE_INLINE int first() const { return lane; }
  static SERRATE_INLINE int step() { return kTileLanes; }
  SERRATE_INLINE int count() const { return (part.end - part.begin) * part.operand.packets_per_row.value(); }
  SERRATE_INLINE bool has(int packet) const { return spot(packet).column < part.columns; }
  SERRATE_INLINE std::int64_t key(int packet) const { return part.rows.key(part.first_row + spot(packet).row); }
  SERRATE_INLINE std::byte* address(int packet, std::int64_t key) const {
    const std::int64_t column = lesser(spot(packet).column, part.columns - kPerPacket);
    return part.first_column + (part.rows.offset(key) + column * std::int64_t{sizeof(T)});
  }
  static SERRATE_INLINE int first_of(int packet) { return packet; }

  template <class TileCells>
  SERRATE_INLINE auto& cell(TileCells& cells, int packet, int i) const {
    return (&cells.at(part.shape.width.value(), spot(packet).row, spot(packet).column))[i * TileCells::kPerLane];
  }

  SERRATE_INLINE Spot spot(int packet) const {
    const SmallDivisor per_row = part.operand.packets_per_row;
    const int row = per_row.divide(packet);
    return {.row = part.begin + row, .column = (packet - row * per_row.value()) * kPerPacket};
  }
};

}  // namespace serrate::detail
