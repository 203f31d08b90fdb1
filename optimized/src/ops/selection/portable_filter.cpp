// The plan of a filter by a mask. Teams count the kept rows of their spans, and then write the rows and the offsets.

#include "engine/core/tensors.hpp"
#include "engine/device/staging.hpp"
#include "engine/offsets/levels.hpp"
#include "engine/offsets/spans.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {

struct MaskSpans {
  static constexpr int kLanes = kTileLanes;
  static constexpr int kRows = 32;
  static constexpr int kTile = kLanes * kRows;
  using Lane = NoLaneState;

  struct Shared {
    ListTiles::Search search;
    union {
      Cells<unsigned, kRows> cells;
      std::uint16_t kept_rows[kTile];
    };
    unsigned bits[kLanes];  // of each lane's rows
    TeamSum<unsigned, kLanes> of_lanes;
    TeamSum<std::uint64_t, kLanes> of_spans;
  };

  TileOperand mask;
  ListTiles spans;
  SpanTotal* totals;
  TileShape shape{.width = SmallDivisor(1), .groups = SmallDivisor(kLanes)};

  std::int64_t teams() const { return spans.count(); }

  // Fills the bits and their sums for up to a tile of rows.
  template <class Team>
  SERRATE_INLINE void count(const Team& team, std::int64_t first_row, int rows) const {
    Shared& shared = team.shared;
    team.phase(kLanes, [&](int lane) {
      const Staged<Flag> part{{.shape = shape,
                               .operand = mask,
                               .rows = {mask.per_row},
                               .first_column = mask.data,
                               .first_row = first_row,
                               .begin = 0,
                               .end = rows,
                               .columns = 1}};
      part.load(lane, shared.cells, [](Flag flag) { return flag != Flag{} ? 1U : 0U; });
    });
    team.phase(kLanes, [&](int lane) {
      const int own_rows = rows - lane * kRows;
      unsigned bits = 0;
      if (own_rows > 0) {
        SERRATE_UNROLL
        for (int i = 0; i < kRows; ++i) bits |= shared.cells.of_lane(lane)[i] << i;
        if (own_rows < kRows) bits &= bits_below(own_rows);
      }
      shared.bits[lane] = bits;
      shared.of_lanes.give(lane, count_bits(bits));
    });
    shared.of_lanes.run(team);
  }
};

struct CountKeptRows : MaskSpans {
  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    const Tile span = spans.find(team, team.shared.search, team.rank);
    std::uint64_t kept = 0;
    for (int done = 0; done < span.rows; done += kTile) {
      count(team, span.first_row + done, lesser(span.rows - done, +kTile));
      kept += team.shared.of_lanes.total();
    }
    team.phase(1, [&](int) { totals[team.rank] = {.sum = kept, .largest = 0}; });
  }
};

struct WriteKeptRows : MaskSpans {
  ListTiles tiles;
  std::int64_t tiles_per_span;
  std::int64_t *entries, *sources;

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    if (team.rank == 0) team.phase(1, [&](int) { entries[0] = 0; });
    auto before = static_cast<std::int64_t>(sum_of_earlier_spans(team, shared.of_spans, totals));
    const std::int64_t end = lesser((team.rank + 1) * tiles_per_span, tiles.count());
    for (std::int64_t number = team.rank * tiles_per_span; number < end; ++number) {
      const Tile tile = tiles.find(team, shared.search, number);
      count(team, tile.first_row, tile.rows);
      const auto kept = static_cast<int>(shared.of_lanes.total());
      team.phase(kLanes, [&](int lane) {
        std::uint16_t* to = shared.kept_rows + shared.of_lanes.before(lane);
        for (unsigned bits = shared.bits[lane]; bits != 0; bits &= bits - 1)
          *to++ = static_cast<std::uint16_t>(lane * kRows + lowest_bit(bits));
        tiles.for_each_end(tile, lane, kLanes, [&](int list_in_tile, int rows) {
          const unsigned in_lane = count_bits(shared.bits[rows >> 5] & bits_below(rows & 31));
          entries[tile.list + 1 + list_in_tile] = before + (shared.of_lanes.before(rows >> 5) + in_lane);
        });
      });
      team.phase(kLanes, [&](int lane) {
        for (int i = lane; i < kept; i += kLanes) sources[before + i] = tile.first_row + shared.kept_rows[i];
      });
      before += kept;
    }
  }
};

PlanData team_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate) {
  Scratch scratch(exec, op);
  const std::int64_t span = span_for(lists.units(), MaskSpans::kTile);
  const ListTiles spans(lists, static_cast<int>(span));
  const MaskSpans job{.mask = {.data = mask.data,
                               .per_row = mask.stride[0],
                               .per_column = 0,
                               .access = mask.stride[0] == 1 ? Access::run_per_column : Access::down,
                               .packets_per_row = {}},
                      .spans = spans,
                      .totals = scratch.take<SpanTotal>(spans.count())};
  std::int64_t* entries = allocate(lists.size + 1);
  launch_teams(exec, op, CountKeptRows{job});

  // A wait for the count would be a large part of a small filter's time, so that takes room for every row instead.
  std::int64_t room = lists.total();
  if (room > tuned_limit(1 << 21, 8)) {
    reach(Branch::filter_counted_first);
    room = static_cast<std::int64_t>(read_total(exec, op, job.totals, spans.count()).sum);
  }
  std::int64_t* sources = allocate(room);
  launch_teams(exec, op,
               WriteKeptRows{job, ListTiles(lists, MaskSpans::kTile), span / MaskSpans::kTile, entries, sources});
  return plan_of_rows(summed_level(exec, op, entries, lists.size), sources, lists);
}

}  // namespace serrate::detail
