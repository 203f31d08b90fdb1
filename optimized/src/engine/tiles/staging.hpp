#pragma once

// Moves a team's rows between an operand and its scratch. Neighbouring lanes touch neighbouring memory, 16 bytes each
// where the operand allows it, whichever rows they work on afterwards.

#include <cstddef>
#include <cstdint>

#include "engine/core/branches.hpp"
#include "engine/portable/elements.hpp"
#include "engine/portable/packet.hpp"
#include "engine/tiles/folder.hpp"
#include "engine/tiles/tile_packets.hpp"

namespace serrate::detail {

// For an operand whose elements are T.
template <class T, class Rows = EvenRows>
struct Staged : TilePart<Rows> {
  using TilePart<Rows>::shape;
  using TilePart<Rows>::operand;
  using TilePart<Rows>::rows;
  using TilePart<Rows>::first_row;
  using TilePart<Rows>::end;

  template <class TileCells, class Convert>
  SERRATE_INLINE void load(int lane, TileCells& cells, const Convert& convert) const {
    visit(
        lane, [&](const auto& packets) { load_packets(packets, cells, convert); },
        [&](Spot spot, const std::byte* column) { load_elements(spot, column, cells, convert); });
  }

  template <class TileCells>
  SERRATE_INLINE void store(int lane, TileCells& cells) const {
    visit(
        lane, [&](const auto& packets) { store_packets(packets, cells); },
        [&](Spot spot, std::byte* column) {
          SERRATE_NO_UNROLL
          for (int row = spot.row; row < end; row += shape.groups.value()) {
            write(column + rows.offset(first_row + row), convert<T>(cells.at(shape.width.value(), row, spot.column)));
          }
        });
  }

 private:
  // A lane issues this many loads before it waits for one. The last row or packet stands in for those past it, so that
  // no load lies behind a branch.
  static constexpr int kInFlight = 4;
  static constexpr int kPerPacket = kPacketBytes / sizeof(T);
  using Elements = Packet<T, kPerPacket>;
  using Wide = typename Elements::Wide;

  // by_elements is given the lane's first spot, and the memory of its column.
  template <class ByPackets, class ByElements>
  SERRATE_INLINE void visit(int lane, const ByPackets& by_packets, const ByElements& by_elements) const {
    if (operand.access == Access::one_run) {
      reach(Branch::tile_in_one_run);
      return by_packets(RunOfRows<T>(*this, lane));
    }
    if (operand.access == Access::packets_of_rows) {
      reach(Branch::tile_in_packets);
      return by_packets(PacketsOfRows<T, Rows>{*this, lane});
    }
    const Spot spot = shape.spot(lane, operand.access);
    if (lane >= shape.lanes() || spot.column >= this->columns) return;
    if (operand.access == Access::run_per_column) {
      reach(Branch::tile_in_column_runs);
      return by_packets(RunOfColumn<T>(*this, spot));
    }
    reach(Branch::tile_by_elements);
    by_elements(Spot{.row = this->begin + spot.row, .column = spot.column},
                this->first_column + spot.column * operand.per_column);
  }

  template <class TileCells, class Convert>
  SERRATE_INLINE void load_elements(Spot spot, const std::byte* column, TileCells& cells,
                                    const Convert& convert) const {
    const int step = shape.groups.value();
    SERRATE_NO_UNROLL
    for (int first = spot.row; first < end; first += kInFlight * step) {
      std::int64_t keys[kInFlight];
      T held[kInFlight];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) keys[i] = rows.key(first_row + lesser(first + i * step, end - 1));
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) held[i] = read<T>(column + rows.offset(keys[i]));
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        if (first + i * step < end) cells.at(shape.width.value(), first + i * step, spot.column) = convert(held[i]);
      }
    }
  }

  template <class Packets, class TileCells, class Convert>
  static SERRATE_INLINE void load_packets(const Packets& packets, TileCells& cells, const Convert& convert) {
    const int count = packets.count(), step = packets.step();
    SERRATE_NO_UNROLL
    for (int first = packets.first(); first < count; first += kInFlight * step) {
      std::int64_t keys[kInFlight];
      Wide held[kInFlight];
      const auto clamped = [&](int i) { return lesser(first + i * step, count - 1); };
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) keys[i] = packets.key(clamped(i));
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) held[i] = read<Wide>(packets.address(clamped(i), keys[i]));
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) {
        if (first + i * step >= count) break;
        const auto packet = bit_cast<Elements>(held[i]);
        SERRATE_UNROLL
        for (int j = 0; j < kPerPacket; ++j)
          packets.cell(cells, packets.first_of(clamped(i)), j) = convert(packet.lane[j]);
      }
    }
    packets.for_each_loose(
        [&](int element, const std::byte* at) { packets.cell(cells, element, 0) = convert(read<T>(at)); });
  }

  template <class Packets, class TileCells>
  static SERRATE_INLINE void store_packets(const Packets& packets, TileCells& cells) {
    SERRATE_NO_UNROLL
    for (int number = packets.first(); number < packets.count(); number += packets.step()) {
      if (!packets.has(number)) continue;
      Elements packet;
      SERRATE_UNROLL
      for (int j = 0; j < kPerPacket; ++j)
        packet.lane[j] = convert<T>(packets.cell(cells, packets.first_of(number), j));
      write(packets.address(number, packets.key(number)), bit_cast<Wide>(packet));
    }
    packets.for_each_loose([&](int element, std::byte* at) { write(at, convert<T>(packets.cell(cells, element, 0))); });
  }
};

}  // namespace serrate::detail
