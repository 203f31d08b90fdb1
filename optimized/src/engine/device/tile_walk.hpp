#pragma once

// What the team kernels of the reductions and scans share. The order of all joins follows from the tiling alone, so
// every run gives the same bits.

#include <algorithm>
#include <cstdint>

#include "engine/core/scratch.hpp"
#include "engine/device/group_join.hpp"
#include "engine/device/staging.hpp"
#include "engine/device/team.hpp"

namespace serrate::detail {

// One lane's rows of one column. Those past the tile's last hold anything, and reach no result.
template <class Folder>
struct LaneRows {
  using Term = typename Folder::Term;
  using Partial = typename Folder::Partial;
  static constexpr int kRows = Folder::kRows;

  Term x[kRows], second[kRows];
  Partial prefix[kRows];  // each row joined with those before it in its list and lane
  unsigned last_rows;     // a bit for each row that is the last of its list

  SERRATE_INLINE bool is_last(int i) const { return (last_rows >> i & 1U) != 0; }

  SERRATE_INLINE Term second_at(int i) const { return Folder::kSecond == Second::like_the_first ? second[i] : Term{}; }

  // Fills the prefixes. `first_row` counts within the tile.
  SERRATE_INLINE void fold(const Folder& folder, int first_row) {
    if constexpr (ShiftsByLargest<Folder>) {
      Term largest[kRows], sums[kRows];
      Term so_far[kRows];
      SERRATE_UNROLL
      for (int i = 0; i < kRows; ++i) so_far[i] = folder.larger(kLowest<Term>, x[i]);
      run_forward(so_far, [&](Term a, Term b) { return folder.larger(a, b); });
      SERRATE_UNROLL
      for (int i = 0; i < kRows; ++i) largest[i] = so_far[i];
      spread_back(largest);
      // Only a logarithm needs the digits that taking the 1 off afterwards loses. For doubles that choice would spill.
      const bool leaves_one_out = sizeof(Term) == 8 || folder.is_logarithm;
      if (leaves_one_out) {
        SERRATE_UNROLL
        for (int i = 0; i < kRows; ++i) {
          const bool was_seen = i > 0 && !is_last(i - 1) && so_far[i - 1] == largest[i];
          sums[i] = folder.shifted(x[i], largest[i]) - (so_far[i] == largest[i] && !was_seen ? Term{1} : Term{0});
        }
      } else {
        SERRATE_UNROLL
        for (int i = 0; i < kRows; ++i) sums[i] = folder.shifted(x[i], largest[i]);
      }
      run_forward(sums, [](Term a, Term b) { return a + b; });
      const Term one = leaves_one_out ? 0 : 1;
      SERRATE_UNROLL
      for (int i = 0; i < kRows; ++i) prefix[i] = {largest[i], sums[i] - one};
    } else {
      SERRATE_UNROLL
      for (int i = 0; i < kRows; ++i) prefix[i] = folder.of_row(x[i], second_at(i), first_row + i);
      join_prefixes(folder);
    }
  }

  SERRATE_INLINE void join_prefixes(const Folder& folder) {
    if constexpr (ChoosesOne<Folder>) {
      SERRATE_UNROLL
      for (int i = 1; i < kRows; ++i) {
        const bool is_beaten = folder.is_beaten(prefix[i - 1], prefix[i]);
        prefix[i] = folder.chosen(is_last(i - 1) | is_beaten, prefix[i - 1], prefix[i]);
      }
    } else {
      run_forward(prefix, [&](const Partial& a, const Partial& b) { return folder.join(a, b); });
    }
  }

  // Joins each value with those before it in its list.
  template <class Value, class Join>
  SERRATE_INLINE void run_forward(Value (&values)[kRows], const Join& join) const {
    SERRATE_UNROLL
    for (int i = 1; i < kRows; ++i) values[i] = is_last(i - 1) ? values[i] : join(values[i - 1], values[i]);
  }

  // Replaces each value by the last of its list.
  template <class Value>
  SERRATE_INLINE void spread_back(Value (&values)[kRows]) const {
    SERRATE_UNROLL
    for (int i = kRows - 2; i >= 0; --i) values[i] = is_last(i) ? values[i] : values[i + 1];
  }
};

// For the lists that cross tiles. The arrays of values have a slot for each tile and column.
template <class Carried>
struct Crossings {
  std::int64_t* head_lists;  // for each tile, the list that began earlier and ends in it, or -1
  Carried* heads;            // the join of that list's rows in the tile
  Carried* tails;            // the join of the rows after the tile's last end
  Carried* joined;           // of a scan: the whole head list, or the tail's list up to the tile's end
};

template <class Folder>
struct TileWalk {
  using Element = typename Folder::Element;
  using Term = typename Folder::Term;
  using Partial = typename Folder::Partial;
  using Carried = typename Folder::Carried;
  using Lane = LaneRows<Folder>;
  static constexpr int kLanes = kTileLanes;
  static constexpr int kRows = Folder::kRows;
  static_assert(kRows <= 32, "a word has a bit for each row, and a SmallDivisor takes each place in the tile");

  struct Marks {
    ListTiles::Search search;
    unsigned last_rows[kTileLanes];  // a word for each group
    GroupJoin<Partial> join;
  };

  Folder folder;
  Tiling tiling;
  TileOperand out, x, second;
  DType out_dtype, second_dtype;
  Crossings<Carried> crossings;

  TileWalk(const ListJob& job, const Folder& folder)
      : folder(folder),
        tiling(job, kRows),
        out(tiling.operand(job, 0)),
        x(tiling.operand(job, 1, folder.has_even_rows())),
        second(second_operand(job)),
        out_dtype(job.operand[0].dtype),
        second_dtype(job.operand[2].dtype),
        crossings() {}

  // Takes the crossings of as many strips as fit in `budget` bytes, and returns their number. It is at least 1.
  std::int64_t take_crossings(Scratch& scratch, double budget) {
    if (!tiling.tiles.may_cut_lists()) return tiling.strips();
    constexpr int kArrays = Folder::kYields == Yields::one_per_list ? 2 : 3;
    const std::int64_t slots_per_strip = tiling.tiles.count() * width();
    const double fitting = budget / static_cast<double>(slots_per_strip * kArrays * sizeof(Carried));
    const auto strips = static_cast<std::int64_t>(std::clamp(fitting, 1.0, static_cast<double>(tiling.strips())));
    crossings.head_lists = scratch.take<std::int64_t>(tiling.tiles.count());
    crossings.heads = scratch.take<Carried>(strips * slots_per_strip);
    crossings.tails = scratch.take<Carried>(strips * slots_per_strip);
    if (kArrays == 3) crossings.joined = scratch.take<Carried>(strips * slots_per_strip);
    return strips;
  }

  std::int64_t teams() const { return tiling.teams(); }

  SERRATE_INLINE int width() const { return tiling.shape.width.value(); }
  static SERRATE_INLINE int group_of(int row) { return static_cast<int>(static_cast<unsigned>(row) / kRows); }
  SERRATE_INLINE int lanes_of(const Tile& tile) const { return group_of(tile.rows + kRows - 1) * width(); }

  template <class Team>
  SERRATE_INLINE Tile find_tile(const Team& team, Marks& marks, const TeamStrip& strip) const {
    team.phase(kLanes, [&](int lane) {
      marks.last_rows[lane] = 0;
      if (lane < GroupJoin<Partial>::kWords) marks.join.has_end[lane] = 0;
    });
    return tiling.tiles.find(team, marks.search, strip.tile);
  }

  // Marks that a list ends after so many of the tile's rows.
  template <class Team>
  static SERRATE_INLINE void mark_end(const Team& team, Marks& marks, int rows) {
    const auto row = static_cast<unsigned>(rows - 1);
    if (rows > 0) team.set_bits(marks.last_rows[row / kRows], 1U << row % kRows);
  }

  static SERRATE_INLINE bool is_marked(const Marks& marks, int row) {
    return (marks.last_rows[group_of(row)] >> static_cast<unsigned>(row) % kRows & 1U) != 0;
  }

  // Gives the lanes their terms. ranges(f) calls f(begin, end) for the rows that are needed.
  template <class Team, class Ranges>
  SERRATE_INLINE void load(const Team& team, Cells<Term, kRows>& cells, const TeamStrip& strip, const Tile& tile,
                           const Ranges& ranges) const {
    const auto term = [&](Element element) { return folder.term(element); };
    team.phase(kLanes, [&](int lane) {
      ranges([&](int begin, int end) {
        part<Element>(x, folder.rows, strip.at[1], strip, tile, begin, end).load(lane, cells, term);
      });
    });
    team.phase(lanes_of(tile), [&](int lane) { copy(team.own(lane).x, cells.of_lane(lane)); });

    if constexpr (Folder::kSecond == Second::like_the_first) {
      team.phase(kLanes, [&](int lane) {
        ranges([&](int begin, int end) {
          part<Element>(second, EvenRows{second.per_row}, strip.at[2], strip, tile, begin, end).load(lane, cells, term);
        });
      });
      team.phase(lanes_of(tile), [&](int lane) { copy(team.own(lane).second, cells.of_lane(lane)); });
    } else if constexpr (Folder::kSecond == Second::weight_if_any) {
      if (second.data != nullptr) weigh(team, cells, tile);
    }
  }

  // Calls then(lane) when the lane has its prefixes, and joins the groups. is_needed(first row) may spare a lane.
  template <class Team, class IsNeeded, class Then>
  SERRATE_INLINE void fold(const Team& team, Marks& marks, const Tile& tile, const IsNeeded& is_needed,
                           const Then& then) const {
    team.phase(lanes_of(tile), [&](int lane) {
      const auto [group, column] = tiling.shape.across(lane);
      Lane& own = team.own(lane);
      own.last_rows = marks.last_rows[group];
      if (column == 0 && own.last_rows != 0) team.set_bits(marks.join.has_end[group >> 5], 1U << (group & 31));
      marks.join.of_lane[lane] = folder.template identity<Partial>();
      if (!is_needed(group * kRows)) return;
      own.fold(folder, group * kRows);
      if (!own.is_last(kRows - 1)) marks.join.of_lane[lane] = own.prefix[kRows - 1];
      then(lane);
    });
    marks.join.run(team, folder, tiling.shape, group_of(tile.rows + kRows - 1));
  }

  // Folds, and leaves at the last row of each list the join of all its rows in the tile.
  template <class Team, class IsNeeded>
  SERRATE_INLINE void join_to_ends(const Team& team, Marks& marks, Cells<Partial, kRows>& partials, const Tile& tile,
                                   const IsNeeded& is_needed) const {
    fold(team, marks, tile, is_needed, [&](int lane) {
      if (team.own(lane).last_rows == 0) return;
      Partial* cells = partials.of_lane(lane);
      SERRATE_UNROLL
      for (int i = 0; i < kRows; ++i) cells[i] = team.own(lane).prefix[i];
    });
    team.phase(lanes_of(tile), [&](int lane) {
      const unsigned last_rows = team.own(lane).last_rows;
      if (last_rows == 0) return;
      Partial& first = partials.of_lane(lane)[lowest_bit(last_rows)];
      first = marks.join.before(folder, tiling.shape, lane).joined_with(folder, first);
    });
  }

  template <class T, class Rows>
  SERRATE_INLINE Staged<T, Rows> part(const TileOperand& operand, const Rows& rows, std::int64_t column_offset,
                                      const TeamStrip& strip, const Tile& tile, int begin, int end) const {
    return {{.shape = tiling.shape,
             .operand = operand,
             .rows = rows,
             .first_column = operand.data + column_offset,
             .first_row = tile.first_row,
             .begin = begin,
             .end = end,
             .columns = strip.columns}};
  }

 private:
  TileOperand second_operand(const ListJob& job) const {
    if (Folder::kSecond == Second::like_the_first) return tiling.operand(job, 2);
    const ListOperand& weights = job.operand[2];
    return {.data = weights.data,
            .per_row = weights.per_row,
            .per_column = 0,
            .access = Access::across,
            .packets_per_row = {}};
  }

  static SERRATE_INLINE void copy(Term (&to)[kRows], const Term* from) {
    SERRATE_UNROLL
    for (int i = 0; i < kRows; ++i) to[i] = from[i];
  }

  template <class Team>
  SERRATE_INLINE void weigh(const Team& team, Cells<Term, kRows>& cells, const Tile& tile) const {
    team.phase(kLanes, [&](int lane) {
      for (int row = lane; row < tile.rows; row += kLanes) {
        const std::byte* weight = second.data + (tile.first_row + row) * second.per_row;
        const bool is_wide = kIsShortFloat<Element> && second_dtype == DType::f32;
        cells.at(1, row, 0) = is_wide ? read<Term>(weight) : folder.term(read<Element>(weight));
      }
    });
    team.phase(lanes_of(tile), [&](int lane) {
      const Term* weights = cells.of_lane(tiling.shape.across(lane).row);
      SERRATE_UNROLL
      for (int i = 0; i < kRows; ++i) team.own(lane).x[i] *= weights[i];
    });
  }
};

}  // namespace serrate::detail
