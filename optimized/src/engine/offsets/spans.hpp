#pragma once

// Prefix sums of integers in two launches. Each team adds up a span of them. Then each adds up the spans before its
// own, which are few, and goes through its span again.

#include <algorithm>
#include <cstdint>

#include "engine/core/scratch.hpp"
#include "engine/device/small_numbers.hpp"
#include "engine/device/team.hpp"
#include "engine/device/team_sum.hpp"

namespace serrate::detail {

inline constexpr std::int64_t kMostSpans = 1024;

// The length of a span of whole tiles.
inline std::int64_t span_for(std::int64_t count, std::int64_t tile) {
  const std::int64_t tiles = std::max<std::int64_t>(parts_of(count, tile), 1);
  return parts_of(tiles, tuned_limit(kMostSpans, 2)) * tile;
}

// The sum wraps, and a negative number counts as a huge one.
struct SpanTotal {
  std::uint64_t sum, largest;
};

// Blocks until the spans' totals are there.
inline SpanTotal read_total(Exec exec, const char* op, const SpanTotal* totals, std::int64_t spans) {
  SpanTotal copies[kMostSpans];
  copy_to_host(exec, op, copies, totals, static_cast<std::size_t>(spans) * sizeof(SpanTotal));
  SpanTotal all{};
  for (std::int64_t span = 0; span < spans; ++span)
    all = {.sum = all.sum + copies[span].sum, .largest = std::max(all.largest, copies[span].largest)};
  return all;
}

template <class Team, int kLanes>
SERRATE_INLINE std::uint64_t sum_of_earlier_spans(const Team& team, TeamSum<std::uint64_t, kLanes>& sums,
                                                  const SpanTotal* totals) {
  team.phase(kLanes, [&](int lane) {
    std::uint64_t sum = 0;
    for (int span = lane; span < team.rank; span += kLanes) sum += totals[span].sum;
    sums.give(lane, sum);
  });
  sums.run(team);
  return sums.total();
}

// Numbers is a column of `count` integers.
template <class Numbers>
struct SumSpans {
  static constexpr int kLanes = 128;
  static constexpr int kPerLane = 16;
  static constexpr int kTile = kLanes * kPerLane;
  using Lane = NoLaneState;

  struct Shared {
    TeamSum<std::uint64_t, kLanes> sums;
    std::uint64_t largest;
  };

  SumSpans(const Numbers& numbers, std::int64_t count, Scratch& scratch)
      : numbers(numbers), count(count), span(span_for(count, kTile)), totals(scratch.take<SpanTotal>(teams())) {}

  std::int64_t teams() const { return std::max<std::int64_t>(parts_of(count, span), 1); }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    team.phase(1, [&](int) { shared.largest = 0; });
    team.phase(kLanes, [&](int lane) {
      const std::int64_t end = lesser((team.rank + 1) * span, count);
      SpanTotal own{};
      for (std::int64_t i = team.rank * span + lane; i < end; i += kLanes) {
        const auto number = static_cast<std::uint64_t>(numbers[i]);
        own = {.sum = own.sum + number, .largest = greater(own.largest, number)};
      }
      shared.sums.give(lane, own.sum);
      team.raise(shared.largest, own.largest);
    });
    shared.sums.run(team);
    team.phase(1, [&](int) { totals[team.rank] = {.sum = shared.sums.total(), .largest = shared.largest}; });
  }

  Numbers numbers;
  std::int64_t count, span;
  SpanTotal* totals;
};

}  // namespace serrate::detail
