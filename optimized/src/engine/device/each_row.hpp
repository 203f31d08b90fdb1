#pragma once

#include "engine/device/row_lists.hpp"
#include "engine/device/team.hpp"

namespace serrate::detail {

// A team kernel that calls body(list, row) for each row. Neighbouring lanes take neighbouring rows.
template <class Body>
struct EachRow {
  static constexpr int kLanes = 128;
  static constexpr int kUnits = 2048;
  using Shared = RowLists<kUnits>;
  using Lane = NoLaneState;

  EachRow(const Lists& lists, const Body& body) : body(body), tiles(lists, kUnits) {}

  Body body;
  ListTiles tiles;

  std::int64_t teams() const { return tiles.count(); }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    const Tile tile = team.shared.find(team, tiles, kLanes);
    team.phase(kLanes, [&](int lane) {
      for (int row = lane; row < tile.rows; row += kLanes) body(team.shared.list_of(tile, row), tile.first_row + row);
    });
  }
};

}  // namespace serrate::detail
