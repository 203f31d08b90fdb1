#pragma once

// The last launch of a scan, which writes a result for each row.

#include <cstdint>

#include "engine/device/tile_walk.hpp"

namespace serrate::detail {

template <class Folder>
struct ScanTiles : TileWalk<Folder> {
  using Walk = TileWalk<Folder>;
  using Element = typename Walk::Element;
  using Term = typename Walk::Term;
  using Partial = typename Walk::Partial;
  using Lane = typename Walk::Lane;
  using Walk::crossings;
  using Walk::folder;
  using Walk::kLanes;
  using Walk::kRows;
  using Walk::tiling;

  struct Shared {
    typename Walk::Marks marks;
    Cells<Term, kRows> cells;     // the terms, and then the results
    Partial first_whole[kLanes];  // of the first list that ends in each lane
  };

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    const TeamStrip strip = tiling.strip_of(team.rank);
    const Tile tile = this->find_tile(team, shared.marks, strip);
    if (tile.rows == 0) return;
    team.phase(kLanes, [&](int lane) {
      tiling.tiles.for_each_end(tile, lane, kLanes, [&](int, int rows) { Walk::mark_end(team, shared.marks, rows); });
    });
    this->load(team, shared.cells, strip, tile, [&](const auto& f) { f(0, tile.rows); });
    this->fold(team, shared.marks, tile, [](int) { return true; }, [](int) {});

    int continued_rows = 0;  // those of a list that began earlier
    if (tiling.tiles.continues_a_list(tile))
      continued_rows = tile.ends > 0 ? tiling.tiles.rows_before(tile, 0) : tile.rows;
    if constexpr (Folder::kYields == Yields::running) {
      finish_running(team, strip, tile, continued_rows);
    } else {
      find_first_wholes(team, strip, tile, continued_rows);
      finish_from_wholes(team, strip, tile);
    }

    team.phase(kLanes, [&](int lane) {
      if (sizeof(Element) < sizeof(Term) && size_of(this->out_dtype) == sizeof(Term))
        return store<Term>(lane, shared, strip, tile);
      store<Element>(lane, shared, strip, tile);
    });
  }

 private:
  // Calls f(lane, group, column) for the lanes that have rows.
  template <class Team, class F>
  SERRATE_INLINE void each_lane(const Team& team, const TeamStrip& strip, const Tile& tile, const F& f) const {
    team.phase(this->lanes_of(tile), [&](int lane) {
      const Spot spot = tiling.shape.across(lane);
      if (spot.column < strip.columns) f(lane, spot.row, spot.column);
    });
  }

  template <class Team>
  SERRATE_INLINE void finish_running(const Team& team, const TeamStrip& strip, const Tile& tile,
                                     int continued_rows) const {
    each_lane(team, strip, tile, [&](int lane, int group, int column) {
      const Lane& own = team.own(lane);
      const Before<Partial> before = team.shared.marks.join.before(folder, tiling.shape, lane);
      const bool is_continued = group * kRows < continued_rows;
      const auto earlier_tiles = is_continued ? crossings.joined[tiling.slot(strip, strip.tile - 1) + column]
                                              : folder.template identity<Partial>();
      Term* results = team.shared.cells.of_lane(lane);
      if (is_continued && tile.ends == 0) {
        const std::int64_t slot = tiling.slot(strip, strip.tile) + column;
        const Partial total = crossings.tails[slot], through = crossings.joined[slot];
        SERRATE_UNROLL
        for (int i = 0; i < kRows; ++i) {
          const Partial in_tile = before.joined_with(folder, own.prefix[i]);
          results[i] = folder.held(folder.join(earlier_tiles, in_tile), in_tile, total, through);
        }
        return;
      }
      const int first_last_row = own.last_rows != 0 ? lowest_bit(own.last_rows) : kRows;
      SERRATE_UNROLL
      for (int i = 0; i < kRows; ++i) {
        const Partial continued = folder.join(earlier_tiles, before.joined_with(folder, own.prefix[i]));
        results[i] = i <= first_last_row ? continued : own.prefix[i];
      }
    });
  }

  template <class Team>
  SERRATE_INLINE void find_first_wholes(const Team& team, const TeamStrip& strip, const Tile& tile,
                                        int continued_rows) const {
    each_lane(team, strip, tile, [&](int lane, int group, int column) {
      Lane& own = team.own(lane);
      if (own.last_rows == 0) return;
      own.spread_back(own.prefix);
      team.shared.first_whole[lane] =
          group * kRows < continued_rows
              ? crossings.joined[tiling.slot(strip, strip.tile) + column]
              : team.shared.marks.join.before(folder, tiling.shape, lane).joined_with(folder, own.prefix[0]);
    });
  }

  // Of the list that is open after a group's last row.
  SERRATE_INLINE Partial open_whole(const Shared& shared, const TeamStrip& strip, const Tile& tile, int group,
                                    int column) const {
    const int next = shared.marks.join.next_with_end(group + 1);
    if (next < kLanes) return shared.first_whole[next * this->width() + column];
    if (tiling.tiles.rows_before_tail(tile) == tile.rows) return folder.template identity<Partial>();
    return crossings.joined[tiling.slot(strip, tiling.tiles.last_tile_of(tile.list + tile.ends)) + column];
  }

  template <class Team>
  SERRATE_INLINE void finish_from_wholes(const Team& team, const TeamStrip& strip, const Tile& tile) const {
    each_lane(team, strip, tile, [&](int lane, int group, int column) {
      const Lane& own = team.own(lane);
      Term* results = team.shared.cells.of_lane(lane);
      const int first_last_row = own.last_rows != 0 ? lowest_bit(own.last_rows) : kRows;
      auto whole = folder.settled(open_whole(team.shared, strip, tile, group, column));
      SERRATE_UNROLL
      for (int i = kRows - 1; i >= 0; --i) {
        if (own.is_last(i)) whole = folder.settled(i == first_last_row ? team.shared.first_whole[lane] : own.prefix[i]);
        results[i] = folder.result(whole, own.x[i], own.second_at(i));
      }
    });
  }

  template <class Out>
  SERRATE_INLINE void store(int lane, Shared& shared, const TeamStrip& strip, const Tile& tile) const {
    this->template part<Out>(this->out, EvenRows{this->out.per_row}, strip.at[0], strip, tile, 0, tile.rows)
        .store(lane, shared.cells);
  }
};

// The exponential and the logarithm of doubles need more registers.
template <ShiftsByLargest Folder>
inline constexpr int kLeastThreads<ScanTiles<Folder>> = sizeof(typename Folder::Term) == 8 ? 384 : 512;

}  // namespace serrate::detail
