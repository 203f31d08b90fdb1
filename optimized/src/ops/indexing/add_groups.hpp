#pragma once

// Adds up groups of neighbouring rows that have one target. It is the walk of the per-list sums, but a group ends where
// the next target differs. The first and last group of a tile may go on in other tiles, so their sums become the rows
// of a next round. Each target is thus written once, and the order of all joins follows from the tiling alone.

#include <cstdint>

#include "engine/device/tile_walk.hpp"

namespace serrate::detail {

// Row i is row order[i] of the operand, or row i if there is no order.
struct OrderedRows {
  const std::int32_t* order;
  std::int64_t per_row;

  SERRATE_INLINE std::int64_t key(std::int64_t row) const { return order != nullptr ? order[row] : row; }
  SERRATE_INLINE std::int64_t offset(std::int64_t key) const { return key * per_row; }
};

template <class T>
struct GroupSum {
  using Element = T;
  using Term = Computed<T>;
  using Partial = Term;
  using Carried = Term;
  static constexpr Second kSecond = Second::nothing;
  static constexpr int kRows = 128 / sizeof(Term);

  OrderedRows rows;

  bool has_even_rows() const { return rows.order == nullptr; }
  static SERRATE_INLINE Term term(T element) { return convert<Term>(element); }
  static SERRATE_INLINE Term of_row(Term x, Term /*second*/, int /*row*/) { return x; }
  static SERRATE_INLINE Term join(Term earlier, Term later) { return earlier + later; }
  template <class>
  static SERRATE_INLINE Term identity() {
    return -Term{0};  // as 0 + -0 is 0
  }
};

// Each tile leaves two rows for the next round. They have no data in the last, which has one tile.
struct NextRound {
  ListOperand sums;  // whose columns are those of operand 2
  std::int64_t per_column;
  ListOperand targets;
};

template <class T>
struct AddGroups : TileWalk<GroupSum<T>> {
  using Walk = TileWalk<GroupSum<T>>;
  using Sum = Computed<T>;
  using Walk::kLanes;
  using Walk::kRows;
  using Walk::tiling;

  struct Shared {
    typename Walk::Marks marks;
    Cells<Sum, kRows> cells;  // the terms, and then at the last row of each group its sum
    unsigned first_end_inverted;
  };

  Entries targets;
  NextRound next = {};

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    const TeamStrip strip = tiling.strip_of(team.rank);
    team.phase(1, [&](int) { shared.first_end_inverted = 0; });
    const Tile tile = this->find_tile(team, shared.marks, strip);
    mark_ends(team, tile);
    this->load(team, shared.cells, strip, tile, [&](const auto& f) { f(0, tile.rows); });
    this->join_to_ends(team, shared.marks, shared.cells, tile, [](int) { return true; });
    if (next.sums.data == nullptr) return add_to_out(team, strip, tile, 0, tile.rows);
    const auto first_end = static_cast<int>(~shared.first_end_inverted);
    leave_for_next_round(team, strip, tile, first_end);
    add_to_out(team, strip, tile, first_end + 1, tile.rows - 1);
  }

 private:
  template <class Team>
  SERRATE_INLINE void mark_ends(const Team& team, const Tile& tile) const {
    team.phase(kLanes, [&](int lane) {
      unsigned first_end = ~0U;
      for (int row = lane; row < tile.rows; row += kLanes) {
        const std::int64_t place = tile.first_row + row;
        if (row + 1 < tile.rows && targets.nonnegative(place) == targets.nonnegative(place + 1)) continue;
        Walk::mark_end(team, team.shared.marks, row + 1);
        first_end = lesser(first_end, static_cast<unsigned>(row));
      }
      team.raise(team.shared.first_end_inverted, ~first_end);
    });
  }

  // A tile of one group, or of no rows, fills up with terms that change nothing.
  template <class Team>
  SERRATE_INLINE void leave_for_next_round(const Team& team, const TeamStrip& strip, const Tile& tile,
                                           int first_end) const {
    team.phase(strip.columns, [&](int column) {
      SERRATE_UNROLL
      for (int side = 0; side < 2; ++side) {
        const int row = side == 0 ? first_end : tile.rows - 1;
        const bool has_sum = side == 0 ? row >= 0 : row > first_end;
        write(next.sums.at(strip.at[2] + column * next.per_column, 0, 2 * strip.tile + side),
              has_sum ? team.shared.cells.at(this->width(), row, column) : GroupSum<T>::template identity<Sum>());
        if (strip.number == 0 && column == 0)
          next.targets.put_index(2 * strip.tile + side, targets.nonnegative(tile.first_row + row));
      }
    });
  }

  // The groups that end in rows [begin, end).
  template <class Team>
  SERRATE_INLINE void add_to_out(const Team& team, const TeamStrip& strip, const Tile& tile, int begin, int end) const {
    if (sizeof(Sum) == 8 || this->out_dtype == DType::f32) return add_as<Sum>(team, strip, tile, begin, end);
    if constexpr (sizeof(Sum) == 4) {
      if (this->out_dtype == DType::f16) return add_as<half>(team, strip, tile, begin, end);
      add_as<bfloat16>(team, strip, tile, begin, end);
    }
  }

  template <class Out, class Team>
  SERRATE_INLINE void add_as(const Team& team, const TeamStrip& strip, const Tile& tile, int begin, int end) const {
    constexpr int kInFlight = 4;
    const TileOperand& out = this->out;
    const int step = tiling.shape.groups.value();
    team.phase(tiling.shape.lanes(), [&](int lane) {
      const Spot spot = tiling.shape.spot(lane, out.access);
      if (spot.column >= strip.columns) return;
      std::byte* column = out.data + (strip.at[0] + spot.column * out.per_column);
      SERRATE_NO_UNROLL
      for (int first = begin + spot.row; first < end; first += kInFlight * step) {
        std::byte* to[kInFlight];
        Out held[kInFlight] = {};
        SERRATE_UNROLL
        for (int i = 0; i < kInFlight; ++i) {
          const int row = first + i * step;
          const bool ends_a_group = row < end && Walk::is_marked(team.shared.marks, row);
          to[i] = ends_a_group ? column + targets.nonnegative(tile.first_row + row) * out.per_row : nullptr;
        }
        SERRATE_UNROLL
        for (int i = 0; i < kInFlight; ++i) {
          if (to[i] != nullptr) held[i] = read<Out>(to[i]);
        }
        SERRATE_UNROLL
        for (int i = 0; i < kInFlight; ++i) {
          if (to[i] == nullptr) continue;
          const Sum sum = team.shared.cells.at(this->width(), first + i * step, spot.column);
          write(to[i], convert<Out>(convert<Sum>(held[i]) + sum));
        }
      }
    });
  }
};

}  // namespace serrate::detail
