#pragma once

// For ops that need each row's list: a team keeps the offsets of its tile in scratch, and the lanes search there.

#include <cstdint>

#include "engine/core/chunks.hpp"
#include "engine/device/list_tiles.hpp"

namespace serrate::detail {

template <int kUnits>
class RowLists {
 public:
  template <class Team>
  SERRATE_INLINE Tile find(const Team& team, const ListTiles& tiles, int lanes) {
    const Tile tile = tiles.find(team, search_, team.rank);
    if (tile.rows == 0) return tile;
    team.phase(lanes, [&](int lane) {
      if (lane == 0) offsets_[0] = 0;
      tiles.for_each_end(tile, lane, lanes,
                         [&](int end, int rows) { offsets_[end + 1] = static_cast<std::uint16_t>(rows); });
    });
    return tile;
  }

  // The row counts within the tile.
  SERRATE_INLINE std::int64_t list_of(const Tile& tile, int row) const {
    return tile.list + last_at_most_in(offsets_, tile.ends + 1, row);
  }

 private:
  ListTiles::Search search_;
  std::uint16_t offsets_[kUnits + 1];
};

// Calls f(list, row) on the host, where each thread takes an equal share of the rows.
template <class F>
void for_each_row(Exec exec, const char* op, const Lists& lists, std::int64_t cost, const F& f) {
  for_each_chunk(exec, op, lists.total(), cost, [&](std::int64_t begin, std::int64_t end) {
    const F own = f;  // a copy stays in registers across the stores
    std::int64_t row = lists.first + begin;
    for (std::int64_t list = lists.list_of(row); row < lists.first + end; ++list) {
      for (const std::int64_t last = lesser(lists[list + 1], lists.first + end); row < last; ++row) own(list, row);
    }
  });
}

}  // namespace serrate::detail
