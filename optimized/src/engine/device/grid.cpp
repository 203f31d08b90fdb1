#include "engine/device/grid.hpp"

#include <algorithm>
#include <bit>

namespace serrate::detail {

Grid::Grid(Loop loop, const Operand* operands, int count, int lanes) : rank_(std::max(loop.rank, 2)), lead_(loop.lead) {
  if (loop.size == 0) return;
  bool transposed = loop.pair_with_transposed(kKey, 1);
  for (int i = 0; i < count && !transposed; ++i) transposed = loop.pair_with_transposed(i, operands[i].size);
  run_ = loop.dim[0].extent;
  rows_ = loop.dim[1].extent;
  tiled_ = transposed && rows_ >= kTileRows / 2;

  const int size = operands[lead_].size;
  size_shift_ = std::countr_zero(static_cast<unsigned>(size));
  phase_ = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(operands[lead_].data) % kPacketBytes);
  std::int64_t starts = phase_;
  for (int d = 1; d < rank_; ++d) starts |= loop.dim[d].stride[lead_];
  shifted_ = loop.dim[0].stride[lead_] == size && starts % (std::int64_t{size} * lanes) != 0 && run_ > lanes;

  packets_ = tiled_ ? kWarp : 1;
  for (int d = 0; d < rank_; ++d) {
    std::int64_t extent = loop.dim[d].extent;
    if (d == 0) extent = (run_ + (shifted_ ? lanes - 1 : 0) + lanes - 1) / lanes;
    const int tile = !tiled_ || d > 1 ? 1 : d == 0 ? kTileColumns : kTileRows;
    extent = (extent + tile - 1) / tile;
    count_[d] = Divisor(extent);
    stride_[d] = loop.dim[d].stride;
    packets_ *= extent;
  }
}

Grid::Grid(const Loop& loop)
    : packets_(loop.size), run_(loop.dim[0].extent), rows_(loop.dim[1].extent), rank_(std::max(loop.rank, 2)) {
  for (int d = 0; d < rank_ && loop.size > 0; ++d) {
    count_[d] = Divisor(loop.dim[d].extent);
    stride_[d] = loop.dim[d].stride;
  }
}

}  // namespace serrate::detail
