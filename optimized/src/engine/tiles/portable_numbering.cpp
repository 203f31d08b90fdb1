#include "engine/portable/team.hpp"
#include "engine/tiles/row_lists.hpp"
#include "engine/walk/numbering.hpp"

namespace serrate::detail {

struct NumberRows : Numbering {
  static constexpr int kLanes = 128;
  static constexpr int kUnits = 2048;
  using Shared = RowLists<kUnits>;
  using Lane = NoLaneState;

  ListTiles tiles{lists, kUnits};

  std::int64_t teams() const { return tiles.count(); }

  SERRATE_INLINE void number(std::int64_t list, std::int64_t row) const {
    out.put_index(row, base(list) + per_position * (row - lists[list]));
  }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    const Tile tile = team.shared.find(team, tiles, kLanes);
    team.phase(kLanes, [&](int lane) {
      for (int row = lane; row < tile.rows; row += kLanes) number(team.shared.list_of(tile, row), tile.first_row + row);
    });
  }
};

void portable_number_rows(Exec exec, const Numbering& job) {
  const NumberRows kernel{job};
  if (use_teams(exec)) return launch_teams(exec, job.name, kernel);
  for_each_row(exec, job.name, job.lists, 16,
               [kernel](std::int64_t list, std::int64_t row) { kernel.number(list, row); });
}

}  // namespace serrate::detail
