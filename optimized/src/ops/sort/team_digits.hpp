#pragma once

// Puts a tile's items in the order of their 8-bit digits, stably, by two counting sorts of 4 bits in team scratch.

#include <cstdint>

#include "engine/device/small_numbers.hpp"
#include "engine/device/team_sum.hpp"
#include "ops/sort/team_keys.hpp"

namespace serrate::detail {

inline constexpr int kDigits = 256;
inline constexpr int kItemsPerLane = 16;
inline constexpr int kDigitSlots = kSortLanes * kItemsPerLane;

// A digit, and the slot that it came from.
struct DigitItem {
  unsigned bits;

  static SERRATE_INLINE DigitItem of(unsigned digit, int origin) {
    return {static_cast<unsigned>(origin) << 8 | digit};
  }
  SERRATE_INLINE int digit() const { return static_cast<int>(bits & 255); }
  SERRATE_INLINE int origin() const { return static_cast<int>(bits >> 8); }
};

struct DigitLane {
  DigitItem items[kItemsPerLane];
  int ranks[kItemsPerLane];  // among the lane's items with the same half of a digit
};

class TeamDigits {
 public:
  // The gaps put the items of neighbouring lanes into different banks.
  SERRATE_INLINE DigitItem& operator[](int slot) { return items_[padded(slot)]; }
  // That of slot lane + i * kSortLanes.
  SERRATE_INLINE DigitItem& striped(int lane, int i) { return (items_ + padded(lane))[i * kPaddedLanes]; }

  // The slots past `count`, up to the next multiple of kItemsPerLane, must have the highest digit. A team's Lane is a
  // DigitLane.
  template <class Team>
  SERRATE_INLINE void sort(const Team& team, int count) {
    const int busy_lanes = (count + kItemsPerLane - 1) >> 4;
    SERRATE_NO_UNROLL
    for (int shift = 0; shift < 8; shift += 4) {
      team.phase(kSortLanes, [&](int lane) {
        SERRATE_UNROLL
        for (int value = 0; value < kValues; ++value) counters_[padded(lane) + value * kPaddedLanes] = 0;
        if (lane < busy_lanes) count_items(team.own(lane), lane, shift);
      });
      replace_counts_by_places(team);
      team.phase(busy_lanes, [&](int lane) {
        const DigitLane& own = team.own(lane);
        SERRATE_UNROLL
        for (int i = 0; i < kItemsPerLane; ++i)
          (*this)[counter(own.items[i], shift, lane) + own.ranks[i]] = own.items[i];
      });
    }
  }

 private:
  static constexpr int kValues = 16;  // of half a digit
  static constexpr int kPaddedLanes = kSortLanes + kSortLanes / 32;

  static SERRATE_INLINE int padded(int index) { return index + (index >> 5); }

  SERRATE_INLINE int& counter(DigitItem item, int shift, int lane) {
    return (counters_ + padded(lane))[(item.bits >> shift) % kValues * kPaddedLanes];
  }

  SERRATE_INLINE void count_items(DigitLane& own, int lane, int shift) {
    const DigitItem* items = &(*this)[lane * kItemsPerLane];
    SERRATE_UNROLL
    for (int i = 0; i < kItemsPerLane; ++i) own.items[i] = items[i];
    SERRATE_UNROLL
    for (int i = 0; i < kItemsPerLane; ++i) own.ranks[i] = counter(own.items[i], shift, lane)++;
  }

  template <class Team>
  SERRATE_INLINE void replace_counts_by_places(const Team& team) {
    team.phase(kSortLanes, [&](int lane) {
      const int* counts = counters_ + padded(lane * kValues);
      int sum = 0;
      SERRATE_UNROLL
      for (int i = 0; i < kValues; ++i) sum += counts[i];
      sums_.give(lane, sum);
    });
    sums_.run(team);
    team.phase(kSortLanes, [&](int lane) {
      int* counts = counters_ + padded(lane * kValues);
      int place = sums_.before(lane);
      SERRATE_UNROLL
      for (int i = 0; i < kValues; ++i) {
        const int count = counts[i];
        counts[i] = place;
        place += count;
      }
    });
  }

  DigitItem items_[kDigitSlots + kDigitSlots / 32];
  int counters_[kValues * kPaddedLanes];  // for each value and lane
  TeamSum<int, kSortLanes> sums_;
};

}  // namespace serrate::detail
