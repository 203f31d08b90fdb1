#pragma once

// The first launch of a reduction or scan. It folds the head and tail of each tile. A reduction also finishes the lists
// that lie within one.

#include <cstdint>

#include "engine/device/tile_walk.hpp"

namespace serrate::detail {

template <class Folder>
struct FoldTiles : TileWalk<Folder> {
  using Walk = TileWalk<Folder>;
  using Partial = typename Walk::Partial;
  using Carried = typename Walk::Carried;
  using Walk::crossings;
  using Walk::folder;
  using Walk::kLanes;
  using Walk::kRows;
  using Walk::tiling;
  static constexpr bool kFinishes = Folder::kYields == Yields::one_per_list;

  struct Shared {
    typename Walk::Marks marks;
    union {
      Cells<typename Walk::Term, kRows> terms;
      Cells<Partial, kRows> partials;  // at the last row of a list, the join of all its rows in the tile
    };
    std::uint16_t offsets[kFinishes ? kRows * kLanes + 1 : 1];  // of the lists, within the tile
  };

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    const TeamStrip strip = tiling.strip_of(team.rank);
    const Tile tile = this->find_tile(team, shared.marks, strip);
    const bool has_head = tile.ends > 0 && tiling.tiles.continues_a_list(tile);
    const int head_end = has_head && Folder::kYields != Yields::running ? tiling.tiles.rows_before(tile, 0) : 0;
    const int tail_begin = tiling.tiles.rows_before_tail(tile);

    if constexpr (kFinishes) {
      mark_all_ends(team, tile);
      this->load(team, shared.terms, strip, tile, [&](const auto& f) { f(0, tile.rows); });
    } else {
      team.phase(3, [&](int i) {
        Walk::mark_end(team, shared.marks, i == 0 ? head_end : i == 1 ? tail_begin : tile.rows);
      });
      this->load(team, shared.terms, strip, tile, [&](const auto& f) {
        SERRATE_NO_UNROLL
        for (int side = head_end > 0 ? 0 : 1; side < 2; ++side)
          f(side == 0 ? 0 : tail_begin, side == 0 ? head_end : tile.rows);
      });
    }
    // A scan needs only the rows before `head_end` and from `tail_begin` on.
    this->join_to_ends(team, shared.marks, shared.partials, tile, [&](int first_row) {
      return kFinishes || first_row < head_end || first_row + kRows > tail_begin;
    });

    if (tiling.tiles.may_cut_lists()) {
      team.phase(strip.columns, [&](int column) {
        const std::int64_t slot = tiling.slot(strip, strip.tile) + column;
        if (has_head) crossings.heads[slot] = join_of(shared, tile, 0, head_end, column);
        crossings.tails[slot] = join_of(shared, tile, tail_begin, tile.rows, column);
        if (strip.number == 0 && column == 0) crossings.head_lists[strip.tile] = has_head ? tile.list : -1;
      });
    }
    if constexpr (kFinishes) finish_lists(team, strip, tile, has_head);
  }

 private:
  template <class Team>
  SERRATE_INLINE void mark_all_ends(const Team& team, const Tile& tile) const {
    Shared& shared = team.shared;
    team.phase(kLanes, [&](int lane) {
      if (lane == 0) {
        shared.offsets[0] = 0;
        Walk::mark_end(team, shared.marks, tile.rows);
      }
      tiling.tiles.for_each_end(tile, lane, kLanes, [&](int end, int rows) {
        shared.offsets[end + 1] = static_cast<std::uint16_t>(rows);
        Walk::mark_end(team, shared.marks, rows);
      });
    });
  }

  // Of rows that are all that one list has in the tile.
  SERRATE_INLINE Carried join_of(Shared& shared, const Tile& tile, int begin, int end, int column) const {
    if (begin == end) return folder.template identity<Carried>();
    return folder.carried(shared.partials.at(this->width(), end - 1, column), tile.first_row);
  }

  template <class Team>
  SERRATE_INLINE void finish_lists(const Team& team, const TeamStrip& strip, const Tile& tile, bool has_head) const {
    Shared& shared = team.shared;
    const TileOperand& out = this->out;
    const int step = tiling.shape.groups.value();
    team.phase(tiling.shape.lanes(), [&](int lane) {
      const Spot spot = tiling.shape.spot(lane, out.access);
      if (spot.column >= strip.columns) return;
      std::byte* to = out.data + (strip.at[0] + spot.column * out.per_column + tile.list * out.per_row);
      int end = spot.row;
      if (out.access == Access::run_per_column) {
        // The first lane takes the start of a sector.
        end -= static_cast<int>(reinterpret_cast<std::uintptr_t>(to) % kSectorBytes) / static_cast<int>(out.per_row);
      }
      SERRATE_NO_UNROLL
      for (to += end * out.per_row; end < tile.ends; end += step, to += step * out.per_row) {
        if (end < (has_head ? 1 : 0)) continue;
        const int from = shared.offsets[end];
        const int until = shared.offsets[end + 1];
        if (from == until) {
          folder.finish_empty(to);
        } else {
          folder.finish(to, join_of(shared, tile, from, until, spot.column), tile.first_row + from, until - from);
        }
      }
    });
  }
};

}  // namespace serrate::detail
