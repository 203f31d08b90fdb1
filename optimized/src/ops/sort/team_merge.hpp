#pragma once

// A stable merge sort of several lists in team scratch. In each pass every item finds its own place, so the lanes have
// even work whatever the lengths.

#include <cstdint>

#include "engine/core/branches.hpp"
#include "engine/device/small_numbers.hpp"
#include "ops/sort/team_keys.hpp"

namespace serrate::detail {

inline constexpr int kMergeSlots = 2 * kMostShort;

// The slots of one list.
struct Slots {
  int begin, count;
};

template <class Word>
struct TeamMerge {
  Word keys[kMergeSlots];  // given
  std::uint16_t orders[2][kMergeSlots];

  // Returns the slots in the order of their keys, list by list. Only the first `kept` of each list are there: the
  // others drop out as soon as a run has that many. list_of(slot) gives its Slots.
  template <class Team, class ListOf>
  SERRATE_INLINE const std::uint16_t* sort(const Team& team, int slots, int longest, int kept, const ListOf& list_of) {
    const auto each_slot = [&](const auto& f) {
      team.phase(kSortLanes, [&](int lane) {
        SERRATE_NO_UNROLL
        for (int slot = lane; slot < slots; slot += kSortLanes) f(slot, list_of(slot));
      });
    };
    each_slot([&](int slot, Slots list) { orders[0][ranked(slot, list)] = static_cast<std::uint16_t>(slot); });
    int turn = 0;
    for (int run = kRanked; run < longest; run *= 2, turn ^= 1) {
      reach(Branch::sort_merged);
      each_slot([&](int slot, Slots list) {
        merge(orders[turn] + list.begin, orders[turn ^ 1] + list.begin, slot - list.begin, list.count, run, kept);
      });
    }
    return orders[turn];
  }

 private:
  static constexpr int kRanked = 8;

  // Its place in its first run, by counting.
  SERRATE_INLINE int ranked(int slot, Slots list) const {
    const Word key = keys[slot];
    const int first = list.begin + ((slot - list.begin) & -kRanked);
    const int end = lesser(first + kRanked, list.begin + list.count);
    int place = first;
    SERRATE_NO_UNROLL
    for (int other = first; other < end; ++other)
      place += (other < slot ? keys[other] <= key : keys[other] < key) ? 1 : 0;
    return place;
  }

  // An item's new place is that in its own run, plus the items of the neighbouring run that go before it.
  SERRATE_INLINE void merge(const std::uint16_t* from, std::uint16_t* to, int position, int length, int run,
                            int kept) const {
    const int in_run = position & (run - 1);
    if (in_run >= kept) return;
    const std::uint16_t item = from[position];
    const Word key = keys[item];
    const bool is_later = (position & run) != 0;
    const int other = (position - in_run) ^ run;
    int low = other;
    for (int high = lesser(other + lesser(run, kept), length); low < high;) {
      const int middle = (low + high) >> 1;
      const Word other_key = keys[from[middle]];
      const bool goes_before = is_later ? other_key <= key : other_key < key;
      low = goes_before ? middle + 1 : low;
      high = goes_before ? high : middle;
    }
    const int place = in_run + (low - other);
    if (place < kept) to[(position & -(2 * run)) + place] = item;
  }
};

}  // namespace serrate::detail
