#pragma once

// How the teams of a per-list op share its rows and columns. A team takes one tile of a strip of neighbouring columns.
// Its lanes form groups with a lane per column, and each group takes the same number of consecutive rows.

#include <cstdint>

#include "engine/device/grid.hpp"
#include "engine/device/list_tiles.hpp"
#include "engine/device/small_numbers.hpp"

namespace serrate::detail {

inline constexpr int kTileLanes = 128;
inline constexpr int kSectorBytes = 32;  // the least that a GPU reads or writes

struct Spot {
  int row, column;
};

// How a team reaches its part of an operand.
enum class Access : std::uint8_t {
  one_run,          // its rows of several columns lie end to end
  packets_of_rows,  // each row is whole aligned packets
  across,           // element by element, with neighbouring lanes in neighbouring columns
  run_per_column,   // each column is contiguous
  down,             // element by element, with neighbouring lanes in neighbouring rows
};

struct TileShape {
  SmallDivisor width, groups;

  SERRATE_INLINE int lanes() const { return width.value() * groups.value(); }

  // The lane's group, as the row, and its column.
  SERRATE_INLINE Spot across(int lane) const {
    const int group = width.divide(lane);
    return {.row = group, .column = lane - group * width.value()};
  }

  // The same spots, in an order that suits the operand.
  SERRATE_INLINE Spot spot(int lane, Access access) const {
    if (access != Access::run_per_column && access != Access::down) return across(lane);
    const int column = groups.divide(lane);
    return {.row = lane - column * groups.value(), .column = column};
  }
};

struct TileOperand {
  std::byte* data;
  std::int64_t per_row, per_column;
  Access access;
  SmallDivisor packets_per_row;
};

// One team's columns.
struct TeamStrip {
  std::int64_t tile;
  std::int64_t number;  // among the chosen strips
  Steps at;             // of the first column
  int columns;
};

class Tiling {
 public:
  Tiling(const ListJob& job, int rows_per_lane);

  // The job's operand of that number. One with a row per list is taken for one whose rows are the lists.
  TileOperand operand(const ListJob& job, int number, bool has_even_rows = true) const;

  std::int64_t strips() const { return strips_; }
  // From now on the teams take only those strips.
  void choose_strips(std::int64_t first, std::int64_t count);
  std::int64_t teams() const { return tiles.count() * chosen_strips_; }

  // Neighbouring teams take neighbouring strips, which may share cache lines.
  SERRATE_INLINE TeamStrip strip_of(std::int64_t team) const {
    if (strips_ == 1) return {.tile = team, .number = 0, .at = {}, .columns = shape.width.value()};
    const std::int64_t tile = by_chosen_strips_.split(team);
    std::int64_t across = first_strip_ + team;
    const std::int64_t outer = by_strips_across_.split(across);
    Steps at = outer == 0 ? Steps{} : outer_.place<1>(outer).at;
    const std::int64_t first = across * shape.width.value();
    at.advance(inner_.stride, first);
    const auto columns = static_cast<int>(lesser<std::int64_t>(inner_.extent - first, shape.width.value()));
    return {.tile = tile, .number = team, .at = at, .columns = columns};
  }

  // Where the values of a strip's columns start, in an array that has them for each tile.
  SERRATE_INLINE std::int64_t slot(const TeamStrip& strip, std::int64_t tile) const {
    return (strip.number * tiles.count() + tile) * shape.width.value();
  }

  TileShape shape;
  ListTiles tiles;

 private:
  Dim inner_;
  Grid outer_;
  std::int64_t strips_ = 0, first_strip_ = 0, chosen_strips_ = 0;
  Divisor by_chosen_strips_, by_strips_across_;
};

}  // namespace serrate::detail
