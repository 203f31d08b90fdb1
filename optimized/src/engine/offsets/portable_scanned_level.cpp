// Offsets from lengths, in teams.

#include <serrate/detail/ops.hpp>

#include "engine/core/integers.hpp"
#include "engine/core/tensors.hpp"
#include "engine/offsets/levels.hpp"
#include "engine/offsets/spans.hpp"

namespace serrate::detail {

struct ScanSpans : SumSpans<Integers> {
  struct Shared {
    TeamSum<std::uint64_t, kLanes> of_spans, of_lanes;
    std::uint64_t cells[kTile + kLanes];

    // The gaps put the lanes into different banks.
    SERRATE_INLINE std::uint64_t& cell(int i) { return cells[i + (i >> 4)]; }
  };

  std::int64_t* entries;

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    if (team.rank == 0) team.phase(1, [&](int) { entries[0] = 0; });
    std::uint64_t before = sum_of_earlier_spans(team, shared.of_spans, totals);
    const std::int64_t end = lesser((team.rank + 1) * span, count);
    for (std::int64_t first = team.rank * span; first < end; first += kTile) {
      const auto in_tile = static_cast<int>(lesser<std::int64_t>(end - first, kTile));
      team.phase(kLanes, [&](int lane) {
        for (int i = lane; i < kTile; i += kLanes) shared.cell(i) = i < in_tile ? numbers[first + i] : 0;
      });
      team.phase(kLanes, [&](int lane) {
        std::uint64_t* own = &shared.cell(lane * kPerLane);
        SERRATE_UNROLL
        for (int i = 1; i < kPerLane; ++i) own[i] += own[i - 1];
        shared.of_lanes.give(lane, own[kPerLane - 1]);
      });
      shared.of_lanes.run(team);
      team.phase(kLanes, [&](int lane) {
        for (int i = lane; i < in_tile; i += kLanes)
          entries[first + i + 1] = static_cast<std::int64_t>(before + shared.of_lanes.before(i >> 4) + shared.cell(i));
      });
      before += shared.of_lanes.total();
    }
  }
};

std::optional<Level> team_scanned_level(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries) {
  const std::int64_t count = lengths.extent[0];
  Scratch scratch(exec, op);
  const SumSpans<Integers> sums({.data = lengths.data, .stride = lengths.stride[0], .dtype = lengths.dtype}, count,
                                scratch);
  launch_teams(exec, op, sums);
  launch_teams(exec, op, ScanSpans{sums, entries});
  const SpanTotal total = read_total(exec, op, sums.totals, sums.teams());
  if (static_cast<__uint128_t>(total.largest) * static_cast<std::uint64_t>(count) >= INT64_MAX) return std::nullopt;
  return made_level(exec, entries, count, static_cast<std::int64_t>(total.sum),
                    static_cast<std::int64_t>(total.largest));
}

struct Differences {
  const std::int64_t* entries;

  SERRATE_INLINE std::int64_t operator[](std::int64_t i) const { return entries[i + 1] - entries[i]; }
};

Level summed_level(Exec exec, const char* op, const std::int64_t* entries, std::int64_t size) {
  Scratch scratch(exec, op);
  const SumSpans<Differences> sums({entries}, size, scratch);
  launch_teams(exec, op, sums);
  const SpanTotal total = read_total(exec, op, sums.totals, sums.teams());
  return made_level(exec, entries, size, static_cast<std::int64_t>(total.sum),
                    static_cast<std::int64_t>(total.largest));
}

}  // namespace serrate::detail
