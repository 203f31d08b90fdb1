#include "engine/core/simd.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "engine/host/workspace.hpp"
#include "ops/indexing/gather.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexing/host_gather.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// `allowed` is one more index that fits.
template <class Index>
bool run_fits(const std::byte* from, std::int64_t step, std::int64_t count, std::int64_t extent, Index allowed) {
  const auto highest = static_cast<Index>(std::min<std::int64_t>(extent - 1, std::numeric_limits<Index>::max()));
  const hn::ScalableTag<Index> tag;
  constexpr std::int64_t kLanes = kVector / sizeof(Index);
  auto outside = hn::MaskFalse(tag);
  std::int64_t i = 0;
  for (; step == sizeof(Index) && i + kLanes <= count; i += kLanes) {
    const auto index = load_bytes(tag, from + i * step);
    const auto is_outside = hn::Or(hn::Gt(index, hn::Set(tag, highest)), hn::Lt(index, hn::Zero(tag)));
    outside = hn::Or(outside, hn::AndNot(hn::Eq(index, hn::Set(tag, allowed)), is_outside));
  }
  bool fits = hn::AllFalse(tag, outside);
  for (; i < count; ++i) {
    const Index index = *reinterpret_cast<const Index*>(from + i * step);
    fits &= (index >= 0 && index <= highest) || index == allowed;
  }
  return fits;
}

// The hardware finds a run's later lines by itself, but only after it has missed the first ones. So each line copied
// asks for a line of a later run.
HWY_INLINE void copy_and_fetch(std::byte* to, const std::byte* from, std::int64_t bytes, const std::byte* later,
                               bool stream) {
  const std::int64_t lines = bytes > 128 * kLine ? 0 : bytes / kLine * kLine;
  const bool stream_lines = stream && bytes == lines && bytes_to_line(to) == 0;
  for (std::int64_t line = 0; line < lines; line += kLine) {
    prefetch(later, line);
    if (!stream) fetch_later_lines<kLine>(to + line);
    for (std::int64_t i = line; i < line + kLine; i += kVector)
      store_bytes(Bytes(), load_bytes(Bytes(), from + i), to + i, stream_lines);
  }
  if (lines < bytes) move_bytes<kCopy>(to + lines, from + lines, bytes - lines, stream);
}

// Runs that are `step` apart in the output, the source and the indices.
struct Runs {
  std::byte* out;
  const std::byte* x;
  const std::byte* indices;
  std::int64_t count, bytes;
  std::int64_t out_step, x_step, index_step;
  bool stream;
};

// kBytes is the length of a run, or 0 for any.
template <class Index, std::int64_t kBytes>
void copy_runs(const Runs& runs, const Axis& axis) {
  reach(kBytes == 0 ? Branch::take_any_run : Branch::take_fixed_run);
  auto [out, x, indices, count, bytes, out_step, x_step, index_step, stream] = runs;
  const auto extent = static_cast<std::uint64_t>(axis.extent);
  const std::int64_t stride = axis.stride;
  const auto offset = [&](const std::byte* entry) HWY_ATTR {
    const std::int64_t index = *reinterpret_cast<const Index*>(entry);
    return HWY_LIKELY(static_cast<std::uint64_t>(index) < extent) ? index * stride : axis.offset(index);
  };
  // With constant steps, a group of runs shares one range check and one advance of the pointers.
  constexpr std::int64_t kGroup = 8;
  if (kBytes > 0 && out_step == kBytes && index_step == sizeof(Index) &&
      (x_step == 0 || (x_step == kBytes && kBytes <= 8))) {
    const auto highest = static_cast<Index>(std::min<std::int64_t>(axis.extent - 1, std::numeric_limits<Index>::max()));
    const hn::CappedTag<Index, kGroup> tag;
    for (; count >= kGroup;
         count -= kGroup, out += kGroup * kBytes, x += kGroup * x_step, indices += kGroup * sizeof(Index)) {
      auto signs = hn::Zero(tag);
      for (std::size_t i = 0; i < kGroup; i += hn::Lanes(tag)) {
        const auto index = load_bytes(tag, indices + i * sizeof(Index));
        signs = hn::Or3(signs, index, hn::Sub(hn::Set(tag, highest), index));
      }
      if (!hn::AllFalse(tag, hn::Lt(signs, hn::Zero(tag)))) break;
      reach(Branch::take_group);
      const auto* index = reinterpret_cast<const Index*>(indices);
      if (x_step == 0 || kBytes > 8) {
        for (std::int64_t i = 0; i < kGroup; ++i) std::memcpy(out + i * kBytes, x + index[i] * stride, kBytes);
      } else {
        for (std::int64_t i = 0; i < kGroup; ++i)
          std::memcpy(out + i * kBytes, x + i * kBytes + index[i] * stride, kBytes);
      }
    }
  }
  // The CPU alone has too few runs under way to hide the misses in a large table. Those of fixed length need no help.
  const bool is_large = kBytes == 0 && axis.extent * stride > 4 * tuning().near_bytes;
  const std::int64_t ahead = is_large ? std::max<std::int64_t>(16 * kLine / std::max(bytes, kLine), 2) : 2;
  for (; is_large && bytes <= kLine && count > ahead; --count, out += out_step, x += x_step, indices += index_step) {
    const std::byte* later = x + ahead * x_step + offset(indices + ahead * index_step);
    prefetch(later, 0);
    prefetch(later, bytes - 1);
    move_bytes<kCopy>(out, x + offset(indices), bytes, stream);
  }
  _Pragma("GCC unroll 4") for (; count > 0; --count, out += out_step, x += x_step, indices += index_step) {
    if constexpr (kBytes == 0) {
      if (bytes <= kLine || count <= ahead) {
        move_bytes<kCopy>(out, x + offset(indices), bytes, stream);
      } else {
        copy_and_fetch(out, x + offset(indices), bytes, x + ahead * x_step + offset(indices + ahead * index_step),
                       stream);
      }
    } else {
      std::memcpy(out, x + offset(indices), kBytes);
    }
  }
}

template <class Index>
auto run_copier(std::int64_t bytes) {
  switch (bytes) {
  case 1: return &copy_runs<Index, 1>;
  case 2: return &copy_runs<Index, 2>;
  case 4: return &copy_runs<Index, 4>;
  case 6: return &copy_runs<Index, 6>;
  case 8: return &copy_runs<Index, 8>;
  case 12: return &copy_runs<Index, 12>;
  case 16: return &copy_runs<Index, 16>;
  case 24: return &copy_runs<Index, 24>;
  case 32: return &copy_runs<Index, 32>;
  default: return &copy_runs<Index, 0>;
  }
}

using RunCopier = void (*)(const Runs&, const Axis&);

constexpr std::int64_t kStripBytes = 128 << 10;

// Where each element has its own index into a slab that outgrows the second cache, every load would miss it. A few
// columns at a time are copied into a strip that fits, and the gather reads that.
HWY_NOINLINE void gather_by_strips(const Runs& all, const Steps& down, std::int64_t height, const Axis& axis,
                                   RunCopier copy) {
  reach(Branch::take_by_strips);
  constexpr std::int64_t kAhead = 8;
  const Workspace<std::byte[kStripBytes]> workspace;
  std::byte* strip = *workspace;
  Axis in_strip = axis;
  in_strip.stride = std::min(2 * kLine, kStripBytes / axis.extent / kLine * kLine);
  const std::int64_t columns = in_strip.stride / all.bytes;
  for (std::int64_t first = 0; first < all.count; first += columns) {
    Runs row = all;
    row.count = std::min(columns, all.count - first);
    row.out += first * all.out_step;
    row.indices += first * all.index_step;
    row.x = strip;
    const std::byte* source = all.x + first * all.bytes;
    for (std::int64_t i = 0; i < axis.extent; ++i) {
      for (std::int64_t b = 0; b < in_strip.stride; b += kLine) prefetch(source, (i + 2 * kAhead) * axis.stride + b);
      move_bytes<kCopy>(strip + i * in_strip.stride, source + i * axis.stride, row.count * all.bytes);
    }
    for (std::int64_t y = 0; y < height; ++y, row.out += down[0], row.indices += down[kIndices]) {
      for (std::int64_t b = 0; b < row.count * row.index_step; b += kLine)
        prefetch(row.indices, kAhead * down[kIndices] + b);
      for (std::int64_t b = 0; b < in_strip.stride; b += kLine) prefetch(row.out, kAhead * down[0] + b);
      copy(row, in_strip);
    }
  }
}

constexpr std::int64_t kFewColumns = 8;

// `times` such runs of single elements. A few long ones take turns, as they share cache lines of the indices or of the
// table, unless their separate columns would push each other out of the cache.
void gather_elements(const Runs& all, const Steps& next, std::int64_t times, const Axis& axis, RunCopier copy) {
  const bool would_crowd = next[1] >= axis.extent * axis.stride && times * next[1] > 2 * tuning().near_bytes;
  const std::int64_t turn = times > 1 && times <= kFewColumns && !would_crowd ? 128 : all.count;
  for (std::int64_t first = 0; first < all.count; first += turn) {
    Runs runs = all;
    runs.count = std::min(turn, all.count - first);
    runs.out += first * all.out_step;
    runs.x += first * all.x_step;
    runs.indices += first * all.index_step;
    for (std::int64_t i = 0; i < times; ++i, runs.out += next[0], runs.x += next[1], runs.indices += next[kIndices])
      copy(runs, axis);
  }
}

}  // namespace

bool block_fits(Entries indices, const Loop& loop, const Steps& at, std::int64_t width, std::int64_t height,
                IndexRange range) {
  if (range.extent == 0) return false;
  // Without a padding index that the type can hold, 0 stands in.
  const std::int64_t narrowed = indices.is_unsigned ? std::int64_t{static_cast<std::uint32_t>(range.padding)}
                                                    : std::int64_t{static_cast<std::int32_t>(range.padding)};
  const std::int64_t allowed = range.has_padding && (indices.wide || narrowed == range.padding) ? range.padding : 0;
  const std::int64_t step = loop.dim[0].stride[0];
  for (std::int64_t y = 0; y < height; ++y) {
    const std::byte* run = indices.data + at[0] + y * loop.dim[1].stride[0];
    const bool fits = indices.wide ? run_fits(run, step, width, range.extent, allowed)
                                   : run_fits(run, step, width, range.extent, static_cast<std::int32_t>(allowed));
    if (!fits) return false;
  }
  return true;
}

void gather_block(const Gather& gather, const Steps& at, std::int64_t width, std::int64_t height, bool stream) {
  const Steps& across = gather.loop.dim[0].stride;
  const Steps& down = gather.loop.dim[1].stride;
  const int size = gather.operand[0].size;
  const bool whole_rows = across[0] == size && across[1] == size && across[kIndices] == 0;
  const std::int64_t bytes = whole_rows ? width * size : size;
  const RunCopier copy = gather.indices.wide ? run_copier<std::int64_t>(bytes) : run_copier<std::int32_t>(bytes);
  const Steps& step = whole_rows ? down : across;
  Runs runs{gather.operand[0].data + at[0],
            gather.operand[1].data + at[1],
            gather.indices.data + at[kIndices],
            whole_rows ? height : width,
            bytes,
            step[0],
            step[1],
            step[kIndices],
            stream};
  if (whole_rows) return copy(runs, gather.axis);

  const std::int64_t extent = gather.axis.extent;
  const bool one_slab = across[0] == size && across[1] == size && across[kIndices] <= 8 && down[1] == 0;
  if (one_slab && extent > kFewColumns && extent * width * size > tuning().near_bytes &&
      extent * kLine <= kStripBytes && 4 * height > extent) {
    return gather_by_strips(runs, down, height, gather.axis, copy);
  }
  if (width > kFewColumns || height <= width) return gather_elements(runs, down, height, gather.axis, copy);
  runs.count = height;
  runs.out_step = down[0];
  runs.x_step = down[1];
  runs.index_step = down[kIndices];
  gather_elements(runs, across, width, gather.axis, copy);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

// Declared for their types alone.
bool block_fits(Entries, const Loop&, const Steps&, std::int64_t, std::int64_t, IndexRange);
void gather_block(const Gather&, const Steps&, std::int64_t, std::int64_t, bool);

bool host_indices_fit(Exec exec, const char* op, Entries indices, const Loop& loop, IndexRange range) {
  std::atomic<bool> fit = true;
  for_each_chunk(exec, op, loop.size, indices.wide ? 8 : 4, [&](std::int64_t begin, std::int64_t end) {
    for_each_block(loop, begin, end, [&](const Steps& at, std::int64_t width, std::int64_t height) {
      if (!SERRATE_DISPATCH(block_fits)(indices, loop, at, width, height, range)) fit = false;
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
