#pragma once

// A team's view of some consecutive units, in its scratch memory. Each list has a unit per tuple and then one for its
// end, so neither long nor empty lists unbalance the teams.
//
// The steps are phases between barriers. In each, the team's threads stand for a fixed number of lanes, so the order of
// the joins, and with it every bit of a result, is the same for any team size.

#include <cstdint>

#include <Kokkos_BitManipulation.hpp>
#include <Kokkos_Core.hpp>

#include <serrate/detail/pattern_job.hpp>

namespace serrate::detail::patterns {

// Calls f(lane) for each of the first `lanes`, and waits for the team.
template <class Team, class F>
SERRATE_INLINE void phase(const Team& team, int lanes, const F& f) {
#if SERRATE_DEVICE_PASS
  if (team.team_rank() < lanes) f(team.team_rank());
#else
  for (int lane = team.team_rank(); lane < lanes; lane += team.team_size()) f(lane);
#endif
  team.team_barrier();
}

// A unit, by its list and by the number of the next tuple.
struct Cursor {
  std::int64_t list, tuple;
};

// Which of a tile's units end lists.
template <int kUnits>
struct TileEnds {
  static constexpr int kWords = kUnits / 32;

  std::uint32_t bits[kWords + 1];
  std::uint16_t before_word[kWords + 1];
  std::uint16_t unit_of[kUnits];  // each end
  std::int64_t found[2];          // the search's last two steps

  // The lanes probe as many lists at each step.
  template <class Team>
  SERRATE_INLINE Cursor search(const Team& team, const TeamJob& job, std::int64_t unit) {
    const auto has_begun = [&](std::int64_t list) { return job.offsets[list] - job.first + list <= unit; };
    std::int64_t low = 0;
    for (std::int64_t count = unit > 0 ? job.lists : 1, turn = 0; count > 1; turn ^= 1) {
      const std::int64_t step = (count + kLanes - 1) / kLanes;
      const std::int64_t end = low + count;
      phase(team, kLanes, [&](int lane) {
        const std::int64_t list = low + lane * step;
        if (list >= end) return;
        const bool is_last = list + step >= end || !has_begun(list + step);
        if (has_begun(list) && is_last) found[turn] = list;
      });
      low = found[turn];
      count = end - low < step ? end - low : step;
    }
    return {.list = low, .tuple = job.first + unit - low};
  }

  template <class Team>
  SERRATE_INLINE void mark(const Team& team, const TeamJob& job, Cursor at, int units) {
    phase(team, kWords + 1, [&](int word) { bits[word] = 0; });
    phase(team, kLanes, [&](int lane) {
      for (int i = lane; at.list + i < job.lists; i += kLanes) {
        const std::int64_t end = job.offsets[at.list + i + 1] - at.tuple + i;
        if (end >= units) break;
        unit_of[i] = static_cast<std::uint16_t>(end);
        Kokkos::atomic_or(&bits[end >> 5], 1U << (end & 31));
      }
    });
    phase(team, kWords + 1, [&](int word) {
      int count = 0;
      for (int earlier = 0; earlier < word; ++earlier) count += Kokkos::Experimental::popcount_builtin(bits[earlier]);
      before_word[word] = static_cast<std::uint16_t>(count);
    });
  }

  SERRATE_INLINE bool is_end(int unit) const { return (bits[unit >> 5] >> (unit & 31) & 1U) != 0; }
  SERRATE_INLINE int count() const { return before_word[kWords]; }
  SERRATE_INLINE int before(int unit) const {
    return before_word[unit >> 5] + Kokkos::Experimental::popcount_builtin(bits[unit >> 5] & ((1U << (unit & 31)) - 1));
  }
  // Where the list that follows that many ends starts, or -1 if that is not known to be in this tile.
  SERRATE_INLINE int start_after(int ends) const { return ends > 0 ? unit_of[ends - 1] + 1 : -1; }
};

// A value per unit, and their joins in three levels: each lane's units, each group's lanes, and the groups.
template <class Value>
struct TeamTile {
  static constexpr int kLaneShift = sizeof(Value) <= 16 ? 3 : sizeof(Value) <= 32 ? 2 : sizeof(Value) <= 64 ? 1 : 0;
  static constexpr int kPerLane = 1 << kLaneShift;
  static constexpr int kShift = 7 + kLaneShift;
  static constexpr int kUnits = kLanes * kPerLane;
  static constexpr int kGroupLanes = 8;
  static constexpr int kGroups = kLanes / kGroupLanes;
  static_assert(kUnits == 1 << kShift);

  TileEnds<kUnits> ends;
  // The gaps put the units of neighbouring lanes into different banks.
  Value padded_values[kUnits + kUnits / 32];
  Value lanes[kLanes + kGroups], groups[kGroups];
  Value carry;  // of the open list's tuples before the tile

  SERRATE_INLINE Value& value(int unit) { return padded_values[unit + (unit >> 5)]; }
  SERRATE_INLINE Value& of_lane(int lane) { return lanes[lane + lane / kGroupLanes]; }

  // Replaces each value by the join of those before it in its list and lane. Ends must hold the identity.
  template <class Team, class Reducer>
  SERRATE_INLINE void join_in_lanes(const Team& team, const Reducer& reducer) {
    phase(team, kLanes, [&](int lane) {
      const int first = lane * kPerLane;
      const std::uint32_t own_ends = ends.bits[first >> 5] >> (first & 31);
      Value* values = &value(first);
      Value total;
      reducer.init(total);
      SERRATE_UNROLL
      for (int i = 0; i < kPerLane; ++i) {
        const Value own = values[i];
        values[i] = total;
        reducer.join(total, own);
        if ((own_ends >> i & 1U) != 0) reducer.init(total);
      }
      of_lane(lane) = total;
    });
  }

  // The same for the lanes in their groups, and then for the groups, which moves `carry` past the tile.
  template <class Team, class Reducer>
  SERRATE_INLINE void join_lanes(const Team& team, const Reducer& reducer) {
    const auto step = [&](Value& total, Value& part, bool has_end) {
      const Value own = part;
      part = total;
      if (has_end) reducer.init(total);
      reducer.join(total, own);
    };
    phase(team, kGroups, [&](int group) {
      Value total;
      reducer.init(total);
      SERRATE_UNROLL
      for (int i = 0; i < kGroupLanes; ++i) {
        const int lane = group * kGroupLanes + i;
        step(total, of_lane(lane), has_end_in<kPerLane>(lane));
      }
      groups[group] = total;
    });
    phase(team, 1, [&](int) {
      Value total = carry;
      SERRATE_UNROLL
      for (int group = 0; group < kGroups; ++group)
        step(total, groups[group], has_end_in<kGroupLanes * kPerLane>(group));
      carry = total;
    });
  }

  // After both: the join of all values before the unit in its list, which starts at unit `start`.
  template <class Reducer>
  SERRATE_INLINE Value before(const Reducer& reducer, int unit, int start) {
    const int lane = unit >> kLaneShift;
    const int group = lane / kGroupLanes;
    if (start > lane * kPerLane) return value(unit);
    Value total = of_lane(lane);
    if (start <= group * kGroupLanes * kPerLane) {
      total = groups[group];
      reducer.join(total, of_lane(lane));
    }
    reducer.join(total, value(unit));
    return total;
  }

 private:
  // In that part of the tile, if each has kWidth units.
  template <int kWidth>
  SERRATE_INLINE bool has_end_in(int part) const {
    const int first = part * kWidth;
    if constexpr (kWidth < 32) {
      return (ends.bits[first >> 5] >> (first & 31) & ((1U << kWidth) - 1)) != 0;
    } else {
      return ends.before_word[(first + kWidth) >> 5] != ends.before_word[first >> 5];
    }
  }
};

}  // namespace serrate::detail::patterns
