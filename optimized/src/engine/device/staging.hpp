#pragma once

// Moves a team's rows between an operand and its scratch. Neighbouring lanes touch neighbouring memory, 16 bytes each
// where the operand allows it, whichever rows they work on afterwards.

#include <cstddef>
#include <cstdint>

#include "engine/core/branches.hpp"
#include "engine/device/elements.hpp"
#include "engine/device/folder.hpp"
#include "engine/device/packet.hpp"
#include "engine/device/tile_packets.hpp"

namespace serrate::detail {

// Calls keep(i, load(i, key_of(i))) for i from `first` to `end` in steps, with four loads under way at once. A compiler
// moves a load behind any branch that guards its use, so a short batch has no guard, and repeats its first instead.
template <class KeyOf, class Load, class Keep>
SERRATE_INLINE void load_in_batches(int first, int end, int step, const KeyOf& key_of, const Load& load,
                                    const Keep& keep) {
  constexpr int kInFlight = 4;
  SERRATE_NO_UNROLL
  for (; first + step < end; first += kInFlight * step) {
    const auto number = [&](int i) { return i < 2 || first + i * step < end ? first + i * step : first; };
    std::int64_t keys[kInFlight];
    decltype(load(0, 0)) held[kInFlight];
    SERRATE_UNROLL
    for (int i = 0; i < kInFlight; ++i) keys[i] = key_of(number(i));
    SERRATE_UNROLL
    for (int i = 0; i < kInFlight; ++i) held[i] = load(number(i), keys[i]);
    SERRATE_UNROLL
    for (int i = 0; i < kInFlight; ++i) keep(number(i), held[i]);
  }
  if (first < end) keep(first, load(first, key_of(first)));
}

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
    load_in_batches(
        spot.row, end, shape.groups.value(), [&](int row) { return rows.key(first_row + row); },
        [&](int, std::int64_t key) { return read<T>(column + rows.offset(key)); },
        [&](int row, T element) { cells.at(shape.width.value(), row, spot.column) = convert(element); });
  }

  template <class Packets, class TileCells, class Convert>
  static SERRATE_INLINE void load_packets(const Packets& packets, TileCells& cells, const Convert& convert) {
    load_in_batches(
        packets.first(), packets.count(), packets.step(), [&](int number) { return packets.key(number); },
        [&](int number, std::int64_t key) { return read<Wide>(packets.address(number, key)); },
        [&](int number, Wide words) {
          const auto packet = bit_cast<Elements>(words);
          SERRATE_UNROLL
          for (int i = 0; i < kPerPacket; ++i)
            packets.cell(cells, packets.first_of(number), i) = convert(packet.lane[i]);
        });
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
