#pragma once

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

// For each lane, the sum of one integer from every lane before it. It lives in team scratch.
template <class Number, int kLanes>
class TeamSum {
 public:
  // Every lane gives one, in a phase before the run.
  SERRATE_INLINE void give(int lane, Number number) { of_lane_[padded(lane)] = number; }

  template <class Team>
  SERRATE_INLINE void run(const Team& team) {
    team.phase(kBlocks,
               [&](int block) { of_block_[block] = replace_by_earlier<kBlock>(of_lane_ + padded(block * kBlock)); });
    team.phase(1, [&](int) { total_ = replace_by_earlier<kBlocks>(of_block_); });
  }

  SERRATE_INLINE Number before(int lane) const { return of_block_[lane >> kBlockShift] + of_lane_[padded(lane)]; }
  SERRATE_INLINE Number total() const { return total_; }

 private:
  static constexpr int kBlockShift = 4;
  static constexpr int kBlock = 1 << kBlockShift;
  static constexpr int kBlocks = kLanes / kBlock;

  // The gaps put the blocks into different banks.
  static SERRATE_INLINE int padded(int lane) { return lane + (lane >> kBlockShift); }

  template <int kCount>
  static SERRATE_INLINE Number replace_by_earlier(Number* numbers) {
    Number sum = 0;
    SERRATE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      const Number own = numbers[i];
      numbers[i] = sum;
      sum += own;
    }
    return sum;
  }

  Number of_lane_[kLanes + kBlocks], of_block_[kBlocks], total_;
};

}  // namespace serrate::detail
