#pragma once

// Cuts a loop into numbered packets: up to 16 bytes of one run, which one thread handles.

#include <cstdint>

#include "engine/core/branches.hpp"
#include "engine/core/divisor.hpp"
#include "engine/core/loop.hpp"

namespace serrate::detail {

inline constexpr int kWarp = 32;
inline constexpr int kPacketBytes = 16;

struct Place {
  Steps at;        // of lane 0, which may lie before the run
  unsigned lanes;  // a bit for each lane inside the run
};

class Grid {
 public:
  Grid() = default;
  Grid(Loop loop, const Operand* operands, int count, int lanes);
  // A packet per element, in the order of the loop.
  explicit Grid(const Loop& loop);

  std::int64_t packets() const { return packets_; }
  SERRATE_INLINE bool has(std::int64_t packet) const { return packet < packets_; }
  SERRATE_INLINE const Steps& lane_stride() const { return stride_[0]; }

  template <int kLanes>
  SERRATE_INLINE Place place(std::int64_t packet) const {
    std::int64_t column = tiled_ ? packet / kWarp : packet;
    std::int64_t row = count_[0].split(column);
    std::int64_t rest = rank_ > 2 ? count_[1].split(row) : 0;
    if (tiled_) {
      reach(Branch::packet_tiled);
      column = column * kTileColumns + packet % kTileColumns;
      row = row * kTileRows + packet % kWarp / kTileColumns;
    }
    Place place{};
    place.at.advance(stride_[1], row);
    for (int d = 2; d < rank_; ++d) {
      std::int64_t index = rest;
      rest = count_[d].split(index);
      place.at.advance(stride_[d], index);
    }

    std::int64_t first = column * kLanes;
    if (shifted_) first -= ((phase_ + row_phase(place.at)) >> size_shift_) % kLanes;
    place.at.advance(stride_[0], first);
    const std::int64_t left = row < rows_ ? run_ - first : 0;
    if (left > 0) place.lanes = (1U << (left < kLanes ? left : kLanes)) - (1U << (first < 0 ? -first : 0));
    return place;
  }

 private:
  // Where an operand is transposed, a warp covers 2 packets of 16 runs. Both directions then use whole 32-byte sectors.
  static constexpr int kTileColumns = 2;
  static constexpr int kTileRows = kWarp / kTileColumns;

  SERRATE_INLINE std::int64_t row_phase(const Steps& at) const {
    return lead_ == 0 ? at[0] : lead_ == 1 ? at[1] : at[2];
  }

  std::int64_t packets_ = 0, run_ = 0, rows_ = 0;
  std::int64_t phase_ = 0;  // the lead operand's address within a packet
  int rank_ = 0, lead_ = 0, size_shift_ = 0;
  bool tiled_ = false;
  bool shifted_ = false;  // runs start with a partial packet, so that the others are aligned
  Divisor count_[kMaxRank];
  Steps stride_[kMaxRank]{};
};

}  // namespace serrate::detail
