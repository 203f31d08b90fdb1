#pragma once

// Joins one value from each lane down the groups of its column, in order, and starts again after each end of a list.
// It goes through blocks of 16 groups, and then through the blocks.

#include "engine/device/folder.hpp"
#include "engine/device/small_numbers.hpp"
#include "engine/device/tiling.hpp"

namespace serrate::detail {

// Lives in team scratch.
template <class Value>
struct GroupJoin {
  static constexpr int kBlockGroups = 16;
  static constexpr int kWords = kTileLanes / 32;

  Value of_lane[kTileLanes];  // given: the join of the lane's rows after its last end
  unsigned has_end[kWords];   // given: a bit for each group
  Value of_block[kTileLanes];

  template <class Team, class Folder>
  SERRATE_INLINE void run(const Team& team, const Folder& folder, const TileShape& shape, int groups) {
    const int width = shape.width.value();
    const int blocks = (groups + kBlockGroups - 1) >> 4;
    team.phase(blocks * width, [&](int lane) {
      const auto [block, column] = shape.across(lane);
      const int first = block * kBlockGroups;
      of_block[lane] = replace_by_earlier(folder, of_lane + (first * width + column), width,
                                          lesser(groups - first, +kBlockGroups), ends_in(block));
    });
    team.phase(width, [&](int column) {
      if (blocks == 1) {
        of_block[column] = folder.template identity<Value>();
        return;
      }
      unsigned ends = 0;
      SERRATE_UNROLL
      for (int block = 0; block < kTileLanes / kBlockGroups; ++block) ends |= ends_in(block) != 0 ? 1U << block : 0U;
      replace_by_earlier(folder, of_block + column, width, blocks, ends);
    });
  }

  // After the run.
  template <class Folder>
  SERRATE_INLINE Before<Value> before(const Folder& folder, const TileShape& shape, int lane) const {
    const auto [group, column] = shape.across(lane);
    const int block = group >> 4;
    const bool began_in_block = (ends_in(block) & bits_below(group & (kBlockGroups - 1))) != 0;
    const Value& earlier_blocks = of_block[block * shape.width.value() + column];
    return {of_lane[lane], began_in_block ? folder.template identity<Value>() : earlier_blocks};
  }

  // The first group from that one on that has an end, or kTileLanes.
  SERRATE_INLINE int next_with_end(int group) const {
    unsigned wanted = ~bits_below(group & 31);
    SERRATE_NO_UNROLL
    for (int word = group >> 5; word < kWords; ++word, wanted = ~0U) {
      if ((has_end[word] & wanted) != 0) return word * 32 + lowest_bit(has_end[word] & wanted);
    }
    return kTileLanes;
  }

 private:
  SERRATE_INLINE unsigned ends_in(int block) const { return has_end[block >> 1] >> (block & 1) * 16 & 0xffff; }

  // Returns the join of those after the last end.
  template <class Folder>
  static SERRATE_INLINE Value replace_by_earlier(const Folder& folder, Value* values, int step, int count,
                                                 unsigned ends) {
    Value total = folder.template identity<Value>();
    SERRATE_NO_UNROLL
    for (; count > 0; --count, values += step, ends >>= 1) {
      const Value own = *values;
      *values = total;
      total = (ends & 1U) != 0 ? own : folder.join(total, own);
    }
    return total;
  }
};

}  // namespace serrate::detail
