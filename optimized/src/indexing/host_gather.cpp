#include "core/simd.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "indexing/gather.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "indexing/host_gather.cpp"
#include <hwy/foreach_target.h>

#include "host/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class Index>
bool run_fits(const std::byte* from, std::int64_t step, std::int64_t count, std::int64_t extent) {
  const auto highest = static_cast<Index>(std::min<std::int64_t>(extent - 1, std::numeric_limits<Index>::max()));
  // Flipping the bits of a negative index maps [-extent, 0) onto [0, extent).
  const hn::ScalableTag<Index> tag;
  constexpr std::int64_t kLanes = kVector / sizeof(Index);
  auto outside = hn::MaskFalse(tag);
  std::int64_t i = 0;
  for (; step == sizeof(Index) && i + kLanes <= count; i += kLanes) {
    const auto index = load_bytes(tag, from + i * step);
    outside = hn::Or(outside, hn::Gt(hn::Xor(index, hn::BroadcastSignBit(index)), hn::Set(tag, highest)));
  }
  bool fits = hn::AllFalse(tag, outside);
  for (; i < count; ++i) {
    const Index index = *reinterpret_cast<const Index*>(from + i * step);
    fits &= (index < 0 ? ~index : index) <= highest;
  }
  return fits;
}

// Copies `count` runs that are `step` apart. kBytes is the length of a run, or 0 for any.
template <class Index, std::int64_t kBytes>
void copy_runs(const Gather& gather, const Steps& at, const Steps& step, std::int64_t count, std::int64_t bytes,
               bool stream) {
  reach(kBytes == 0 ? Branch::take_any_run : Branch::take_fixed_run);
  const Axis axis = gather.axis;
  const std::int64_t out_step = step[0];
  const std::int64_t x_step = step[1];
  const std::int64_t index_step = step[kIndices];
  std::byte* out = gather.operand[0].data + at[0];
  const std::byte* x = gather.operand[1].data + at[1];
  const std::byte* indices = gather.indices.data + at[kIndices];
  _Pragma("GCC unroll 2") for (std::int64_t i = 0; i < count; ++i) {
    const std::byte* from = x + i * x_step + axis.offset(*reinterpret_cast<const Index*>(indices + i * index_step));
    if constexpr (kBytes == 0) {
      move_bytes<kCopy>(out + i * out_step, from, bytes, stream);
    } else {
      std::memcpy(out + i * out_step, from, kBytes);
    }
  }
}

template <class Index>
auto run_copier(std::int64_t bytes) {
  switch (bytes) {
  case 1: return &copy_runs<Index, 1>;
  case 2: return &copy_runs<Index, 2>;
  case 4: return &copy_runs<Index, 4>;
  case 8: return &copy_runs<Index, 8>;
  case 16: return &copy_runs<Index, 16>;
  default: return &copy_runs<Index, 0>;
  }
}

}  // namespace

bool block_fits(Entries indices, const Loop& loop, const Steps& at, std::int64_t width, std::int64_t height,
                std::int64_t extent) {
  const auto fits = indices.wide ? &run_fits<std::int64_t> : &run_fits<std::int32_t>;
  for (std::int64_t y = 0; y < height; ++y) {
    if (!fits(indices.data + at[0] + y * loop.dim[1].stride[0], loop.dim[0].stride[0], width, extent)) return false;
  }
  return true;
}

void gather_block(const Gather& gather, Steps at, std::int64_t width, std::int64_t height, bool stream) {
  const Steps& across = gather.loop.dim[0].stride;
  const Steps& down = gather.loop.dim[1].stride;
  const int size = gather.operand[0].size;
  const bool whole_rows = across[0] == size && across[1] == size && across[kIndices] == 0;
  const std::int64_t bytes = whole_rows ? width * size : size;
  const auto copy = gather.indices.wide ? run_copier<std::int64_t>(bytes) : run_copier<std::int32_t>(bytes);
  if (whole_rows) return copy(gather, at, down, height, bytes, stream);
  for (std::int64_t y = 0; y < height; ++y, at.advance(down, 1)) copy(gather, at, across, width, bytes, false);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

// Declared for their types alone.
bool block_fits(Entries, const Loop&, const Steps&, std::int64_t, std::int64_t, std::int64_t);
void gather_block(const Gather&, Steps, std::int64_t, std::int64_t, bool);

bool host_indices_fit(Exec exec, const char* op, Entries indices, const Loop& loop, std::int64_t extent) {
  std::atomic<bool> fit = true;
  for_each_chunk(exec, op, loop.size, indices.wide ? 8 : 4, [&](std::int64_t begin, std::int64_t end) {
    for_each_block(loop, begin, end, [&](const Steps& at, std::int64_t width, std::int64_t height) {
      if (!SERRATE_DISPATCH(block_fits)(indices, loop, at, width, height, extent)) fit = false;
    });
  });
  return fit;
}

void host_gather(Exec exec, const Gather& gather) {
  constexpr std::int64_t kCostPerIndex = 48;
  const std::int64_t bytes = std::int64_t{2} * gather.operand[0].size;
  const std::int64_t run = gather.loop.dim[0].stride[kIndices] == 0 ? gather.loop.dim[0].extent : 1;
  const bool stream = should_stream(gather.loop.size, bytes);
  for_each_chunk(
      exec, gather.name, gather.loop.size, bytes + kCostPerIndex / run, [&](std::int64_t begin, std::int64_t end) {
        for_each_block(gather.loop, begin, end, [&](const Steps& at, std::int64_t width, std::int64_t height) {
          SERRATE_DISPATCH(gather_block)(gather, at, width, height, stream);
        });
        finish_stream(stream);
      });
}

}  // namespace serrate::detail
#endif
