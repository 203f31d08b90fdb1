#include "engine/host/host_map.hpp"
#include "engine/host/workspace.hpp"

#include <algorithm>
#include <cstring>

#include "engine/core/branches.hpp"
#include "engine/host/copy_block.hpp"
#include "engine/host/stream.hpp"

namespace serrate::detail {
namespace {

// Shorter runs are gathered into tiles, as a kernel call and its tail would cost more than the copy.
constexpr std::int64_t kShortRunBytes = 512;
// The memory rests while a kernel works on a tile, unless that is so short that the core runs ahead to the next.
constexpr std::int64_t kFarTileBytes = 1024;
constexpr std::byte kZeroBlock[kMaxBlockBytes]{};

RunInputs skip(const HostMap& map, const RunInputs& in, std::int64_t count) {
  RunInputs later;
  later.fetches = in.fetches;
  for (int i = 0; i < map.inputs; ++i) {
    later.data[i] = in.data[i] + (count & in.mask[i]) * map.operand[1 + i].size;
    later.mask[i] = in.mask[i];
  }
  return later;
}

void run_under_a_block(const HostMap& map, std::byte* out, const RunInputs& in, std::int64_t count) {
  reach(Branch::map_under_a_block);
  alignas(kLine) std::byte blocks[1 + kMaxInputs][kMaxBlockBytes];
  RunInputs padded{};
  for (int i = 0; i < map.inputs; ++i) {
    std::ranges::copy(kZeroBlock, blocks[1 + i]);
    std::memcpy(blocks[1 + i], in.data[i], static_cast<std::size_t>(count * map.operand[1 + i].size));
    padded.data[i] = blocks[1 + i];
  }
  map.kernel.run(blocks[0], padded, map.kernel.block, false);
  std::memcpy(out, blocks[0], static_cast<std::size_t>(count * map.operand[0].size));
}

void run_blocks(const HostMap& map, std::byte* out, const RunInputs& in, std::int64_t count, bool stream) {
  const std::int64_t block = map.kernel.block;
  const std::int64_t tail = count & (block - 1);
  if (tail == 0) return map.kernel.run(out, in, count, stream);
  if (count < block) return run_under_a_block(map, out, in, count);

  // The last block overlaps the one before. It is computed first, while an input that is also the output is intact.
  reach(Branch::map_tail);
  const std::int64_t size = map.operand[0].size;
  alignas(kLine) std::byte last[kMaxBlockBytes];
  map.kernel.run(last, skip(map, in, count - block), block, false);
  map.kernel.run(out, in, count - tail, stream);
  std::memcpy(out + (count - tail) * size, last + (block - tail) * size, static_cast<std::size_t>(tail * size));
}

// Walks the rectangles of one loop in tiles.
class Tiler {
 public:
  Tiler(const HostMap& map, const Loop& loop) : map_(map), across_(loop.dim[0].stride), down_(loop.dim[1].stride) {
    int widest = 1;
    bool transposed = false;
    bool only_repeats = true;  // a row or a column, and all else is contiguous
    bool gathers = false;
    for (int i = 0; i <= map.inputs; ++i) {
      const int size = map.operand[i].size;
      widest = std::max(widest, size);
      transposed |= across_[i] != size && across_[i] != 0 && down_[i] == size;
      only_repeats &= down_[i] == 0 || across_[i] == 0 || (across_[i] == size && down_[i] == loop.dim[0].extent * size);
      gathers |=
          across_[i] != size && (across_[i] != 0 || (down_[i] != 0 && loop.dim[0].extent * size < kShortRunBytes));
    }
    const bool is_far = gathers && !transposed && outgrows_caches(loop.size, 4 * widest);
    const std::int64_t capacity = (is_far ? kFarTileBytes : kTileBytes) / widest;
    const std::int64_t run = loop.dim[0].extent;
    if (transposed) {
      width_ = std::min(run, capacity / std::min<std::int64_t>(loop.dim[1].extent, 2 * kLine / widest));
    } else {
      width_ = std::min(run, capacity);
    }
    height_ = transposed || only_repeats || run * widest < kShortRunBytes ? capacity / width_ : 1;
  }

  void block(const Steps& at, std::int64_t width, std::int64_t height) {
    for (std::int64_t y = 0; y < height; y += height_) {
      for (std::int64_t x = 0; x < width; x += width_) {
        Steps corner = at;
        corner.advance(across_, x);
        corner.advance(down_, y);
        tile(corner, std::min(width_, width - x), std::min(height_, height - y));
      }
    }
  }

 private:
  struct Held {
    const std::byte* source;
    std::int64_t width, height;
    bool operator==(const Held&) const = default;
  };

  bool is_contiguous(int i, std::int64_t width, std::int64_t height) const {
    const int size = map_.operand[i].size;
    return (across_[i] == size || width == 1) && (height == 1 || down_[i] == width * size);
  }

  Plane buffer(int i, std::int64_t width) {
    return {(*buffers_)[i], map_.operand[i].size, width * map_.operand[i].size, true};
  }

  const std::byte* input(int i, const Steps& at, std::int64_t width, std::int64_t height) {
    const Operand& operand = map_.operand[i];
    if (operand.data == nullptr) return nullptr;
    std::byte* source = operand.data + at[i];
    if (is_contiguous(i, width, height)) return source;
    if (const Held wanted{source, width, height}; std::exchange(held_[i], wanted) == wanted) {
      reach(Branch::map_input_reused);
    } else {
      copy_block(buffer(i, width), {source, across_[i], down_[i]}, width, height, operand.size);
    }
    return (*buffers_)[i];
  }

  void tile(const Steps& at, std::int64_t width, std::int64_t height) {
    if (height > 1) reach(Branch::map_tile_of_runs);
    const std::byte* in[kMaxInputs];
    for (int i = 0; i < map_.inputs; ++i) in[i] = input(1 + i, at, width, height);
    std::byte* out = map_.operand[0].data + at[0];
    if (is_contiguous(0, width, height)) return map_.run(out, in, width * height);
    reach(Branch::map_output_buffered);
    map_.run((*buffers_)[0], in, width * height, false);
    copy_block({out, across_[0], down_[0]}, buffer(0, width), width, height, map_.operand[0].size);
  }

  Workspace<std::byte[1 + kMaxInputs][kTileBytes]> buffers_;
  const HostMap& map_;
  const Steps& across_;
  const Steps& down_;
  std::int64_t width_, height_;
  Held held_[1 + kMaxInputs]{};
};

[[gnu::noinline]] void range_in_tiles(const HostMap& map, const Loop& loop, std::int64_t begin, std::int64_t end) {
  Tiler tiler(map, loop);
  for_each_block(loop, begin, end,
                 [&](const Steps& at, std::int64_t width, std::int64_t height) { tiler.block(at, width, height); });
}

}  // namespace

void HostMap::run(std::byte* out, const std::byte* const* in, std::int64_t count, bool may_stream) const {
  alignas(kLine) std::uint64_t scalars[kMaxInputs][kScalarBlockBytes / 8];
  RunInputs from;
  from.fetches = fetches;
  for (int i = 0; i < inputs; ++i) {
    if (in[i] == nullptr) std::ranges::fill(scalars[i], repeated(operand[1 + i].scalar, operand[1 + i].size));
    from.data[i] = in[i] != nullptr ? in[i] : reinterpret_cast<const std::byte*>(scalars[i]);
    from.mask[i] = in[i] != nullptr ? -1 : 0;
  }
  const std::int64_t size = operand[0].size;
  if (!stream || !may_stream || !is_worth_streaming(out, count * size))
    return run_blocks(*this, out, from, count, false);
  reach(Branch::map_streamed);
  const std::int64_t head = bytes_to_line(out) / size;
  run_blocks(*this, out, from, head, false);
  run_blocks(*this, out + head * size, skip(*this, from, head), count - head, true);
}

void HostMap::range(const Loop& loop, std::int64_t begin, std::int64_t end) const {
  bool one_run = loop.rank <= 1;
  for (int i = 0; i <= inputs && loop.rank == 1; ++i) {
    one_run &= operand[i].data == nullptr || loop.dim[0].stride[i] == operand[i].size;
  }
  if (!one_run) return range_in_tiles(*this, loop, begin, end);
  const std::byte* in[kMaxInputs];
  for (int i = 1; i <= inputs; ++i)
    in[i - 1] = operand[i].data == nullptr ? nullptr : operand[i].data + begin * operand[i].size;
  run(operand[0].data + begin * operand[0].size, in, end - begin);
}

void HostMap::pair_dimensions(Loop& loop) const {
  for (int i = 1; i <= inputs; ++i) {
    if (loop.pair_with_transposed(i, operand[i].size)) break;
  }
  loop.enlarge_blocks();
}

}  // namespace serrate::detail
