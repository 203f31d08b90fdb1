#pragma once

// Cuts lists into equal shares for teams. Each list has a unit per row and then one for its end, and a tile is a fixed
// number of consecutive units. So neither long nor empty lists unbalance the teams.

#include <bit>
#include <cstdint>

#include "engine/core/branches.hpp"
#include "engine/core/divisor.hpp"
#include "engine/device/small_numbers.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

struct Tile {
  std::int64_t list;  // the one that is open at its start
  std::int64_t first_row;
  int rows;
  int ends;  // the number of lists that end in it
};

class ListTiles {
  static constexpr int kProbeShift = 4;
  static constexpr int kProbes = 1 << kProbeShift;

 public:
  // What `find` needs of a team's scratch, for the tile's start and for its end. Each step has the list that it starts
  // from, and how many of its later probes have begun.
  struct Search {
    static constexpr int kMostSteps = 60 / kProbeShift;  // there are fewer than 2^60 lists

    std::int64_t from[kMostSteps + 1][2];
    unsigned begun[kMostSteps + 1][2];

    SERRATE_INLINE std::int64_t after(int step, int side) const {
      return from[step][side] + (std::int64_t{begun[step][side]} << (step * kProbeShift));
    }
  };

  ListTiles(const Lists& lists, int units)
      : lists_(lists),
        units_(units),
        by_units_(units),
        count_(parts_of<std::int64_t>(lists.units(), units)),
        steps_(parts_of(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(lists.size))), kProbeShift)) {}

  // For teams that have room for `most_units`. If all lists are short, each tile takes the whole of those that end in
  // it, so that no list is cut.
  static ListTiles within(const Lists& lists, int most_units) {
    if (!can_take_whole(lists, most_units) || lists.units() <= most_units) return {lists, most_units};
    ListTiles tiles(lists, most_units - static_cast<int>(lists.max_length));
    tiles.takes_whole_lists_ = true;
    return tiles;
  }

  static bool can_take_whole(const Lists& lists, std::int64_t most_units) { return lists.max_length <= most_units / 4; }

  SERRATE_INLINE bool may_cut_lists() const { return count_ > 1 && !takes_whole_lists_; }
  SERRATE_INLINE const Lists& lists() const { return lists_; }
  SERRATE_INLINE std::int64_t count() const { return count_; }
  SERRATE_INLINE std::int64_t first_tile_of(std::int64_t list) const { return tile_of(lists_.units_before(list)); }
  SERRATE_INLINE std::int64_t last_tile_of(std::int64_t list) const {
    return tile_of(lists_.units_before(list + 1) - 1);
  }

  // Half a warp searches for each end of the tile, and finds one hexadecimal digit of its list's number per step.
  template <class Team>
  SERRATE_INLINE Tile find(const Team& team, Search& search, std::int64_t tile) const {
    const std::int64_t first_unit = tile * units_;
    const std::int64_t last_unit = lesser(first_unit + units_, lists_.units());
    team.phase(2 * (steps_ + 1), [&](int lane) {
      search.from[lane >> 1][lane & 1] = 0;
      search.begun[lane >> 1][lane & 1] = 0;
    });
    SERRATE_NO_UNROLL
    for (int step = steps_ - 1; step >= 0; --step) {
      team.phase(2 * kProbes, [&](int lane) {
        const int side = lane >> kProbeShift;
        const std::int64_t digit = lane & (kProbes - 1);
        const std::int64_t list = search.after(step + 1, side) + (digit << (step * kProbeShift));
        if (digit == 0) {
          search.from[step][side] = list;
        } else if (list <= lists_.size && lists_.units_before(list) <= (side == 0 ? first_unit : last_unit)) {
          team.add(search.begun[step][side], 1);
        }
      });
    }
    const std::int64_t first_list = search.after(0, 0), last_list = search.after(0, 1);
    const int ends = static_cast<int>(last_list - first_list);
    if (takes_whole_lists_) {
      reach(Branch::tile_of_whole_lists);
      const std::int64_t first_row = lists_[first_list];
      return {.list = first_list,
              .first_row = first_row,
              .rows = static_cast<int>(lists_[last_list] - first_row),
              .ends = ends};
    }
    return {.list = first_list,
            .first_row = lists_.first + first_unit - first_list,
            .rows = static_cast<int>(last_unit - first_unit) - ends,
            .ends = ends};
  }

  // How many of the tile's rows lie before its end number `end`.
  SERRATE_INLINE int rows_before(const Tile& tile, int end) const {
    return static_cast<int>(lists_[tile.list + 1 + end] - tile.first_row);
  }
  // The same for its last end.
  SERRATE_INLINE int rows_before_tail(const Tile& tile) const {
    if (!may_cut_lists()) return tile.rows;
    return tile.ends > 0 ? rows_before(tile, tile.ends - 1) : 0;
  }

  // Calls f(end, rows before it) for every `step`th end from `first` on.
  template <class F>
  SERRATE_INLINE void for_each_end(const Tile& tile, int first, int step, const F& f) const {
    constexpr int kInFlight = 4;
    SERRATE_NO_UNROLL
    for (; first + (kInFlight - 1) * step < tile.ends; first += kInFlight * step) {
      int rows[kInFlight];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) rows[i] = rows_before(tile, first + i * step);
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) f(first + i * step, rows[i]);
    }
    SERRATE_NO_UNROLL
    for (; first < tile.ends; first += step) f(first, rows_before(tile, first));
  }

  // Whether the tile's first list has rows in earlier tiles.
  SERRATE_INLINE bool continues_a_list(const Tile& tile) const {
    return may_cut_lists() && lists_[tile.list] < tile.first_row;
  }

 private:
  SERRATE_INLINE std::int64_t tile_of(std::int64_t unit) const { return by_units_.split(unit); }

  Lists lists_;
  int units_;
  Divisor by_units_;
  std::int64_t count_;
  int steps_;
  bool takes_whole_lists_ = false;
};

}  // namespace serrate::detail
