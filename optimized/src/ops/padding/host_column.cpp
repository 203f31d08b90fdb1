#include "ops/padding/host_column.hpp"
#include "engine/simd/workspace.hpp"

#include <algorithm>

#include "engine/core/branches.hpp"
#include "engine/simd/copy_block.hpp"
#include "engine/simd/stream.hpp"
#include "ops/padding/host_movers.hpp"

namespace serrate::detail {
namespace {

constexpr std::int64_t kSpanTileBytes = 2 * kTileBytes;

int element_size(const Column& column) { return column.job.operand[0].size; }

// The distance between the elements of a list in a dense operand.
std::int64_t across(const Column& column, int operand) {
  return column.width == 1 ? column.job.stride[column.job.depth][operand] : element_size(column);
}

// Where a span starts in a dense operand.
Plane plane(const Column& column, const Span& span, int operand) {
  const std::int64_t step = across(column, operand);
  return {column.job.operand[operand].data + column.at[operand] + span.dense[operand] + span.from * step, step,
          column.job.stride[column.job.depth - 1][operand]};
}

Window window(const Column& column, const Span& span) {
  const int size = element_size(column);
  Entries entries = column.job.leaves().entries;
  if (span.present || !column.job.dense_output) {
    entries.data += span.list * entries.step;
  } else {
    entries.step = 0;  // lists that do not exist are empty ones
  }
  const std::int64_t row_bytes = column.width * size;
  return {.entries = entries,
          .count = span.lists,
          .row_bytes = row_bytes,
          .from = span.from * size,
          .to = span.to * size,
          .options = column.job.options,
          .padded_bytes = column.job.extent[column.job.depth] * row_bytes};
}

Span lists_of(const Column& column, Span span, std::int64_t first, std::int64_t count) {
  span.list += first;
  span.lists = std::min(count, span.lists - first);
  span.dense.advance(column.job.stride[column.job.depth - 1], first);
  return span;
}

Span positions_of(Span span, std::int64_t from, std::int64_t to) {
  span.from = from;
  span.to = to;
  return span;
}

// Tiles take two cache lines of lists where there are that many, since a transposed operand runs along the lists.
struct TileShape {
  std::int64_t lists, positions;

  TileShape(std::int64_t all_lists, std::int64_t all_positions, int size) {
    const std::int64_t capacity = kSpanTileBytes / size;
    positions = std::clamp<std::int64_t>(all_positions, 1, capacity / std::min(all_lists, 2 * kLine / size));
    lists = capacity / positions;
  }
};

void pad(const Column& column, const Span& span, Padded out, bool stream) {
  const int located = column.job.first_located;
  Operand values = column.job.operand[located];
  if (values.data != nullptr) values.data += column.at[located];
  const std::int64_t readable = span.present ? column.last_row * column.width * values.size : 0;
  pad_lists(window(column, span), values, readable, out, stream);
}

// out = dense + tile.
void add_tile(const Column& column, const Span& span, Plane tile) {
  const Plane planes[] = {plane(column, span, 0), plane(column, span, 1), tile};
  HostMap map = column.map;
  const int size = element_size(column);
  const Operand operands[] = {{planes[0].data, 0, size}, {planes[1].data, 0, size}, {tile.data, 0, size}};
  map.operand = operands;
  Loop loop;
  loop.add(span.to - span.from, {planes[0].across, planes[1].across, tile.across});
  loop.add(span.lists, {planes[0].down, planes[1].down, tile.down});
  loop.merge();
  map.range(loop, 0, loop.size);
}

[[gnu::noinline]] void pad_in_tiles(const Column& column, const Span& span) {
  reach(Branch::jagged_pad_tiles);
  const int size = element_size(column);
  const TileShape shape(span.lists, span.to - span.from, size);
  const Workspace<std::byte[kSpanTileBytes]> workspace;
  std::byte* buffer = *workspace;
  for (std::int64_t first = 0; first < span.lists; first += shape.lists) {
    for (std::int64_t from = span.from; from < span.to; from += shape.positions) {
      const Span part =
          positions_of(lists_of(column, span, first, shape.lists), from, std::min(span.to, from + shape.positions));
      const Plane tile{buffer, size, (part.to - from) * size, true};
      pad(column, part, {buffer, tile.down}, false);
      if (column.job.op == MapOp::copy) {
        copy_block(plane(column, part, 0), tile, part.to - from, part.lists, size);
      } else {
        add_tile(column, part, tile);
      }
    }
  }
}

std::int64_t longest_list(const Window& lists) {
  std::int64_t longest = 0;
  for (std::int64_t i = 0; i < lists.count; ++i) longest = std::max(longest, lists.entries[i + 1] - lists.entries[i]);
  return longest;
}

// Reads the dense operand only as far as the longest list of each tile reaches.
[[gnu::noinline]] void pack_transposed(const Column& column, const Span& span, int operand, std::byte* out,
                                       std::int64_t origin) {
  reach(Branch::jagged_pack_transposed);
  const int size = element_size(column);
  const std::int64_t held = column.job.extent[column.job.depth];
  const TileShape shape(span.lists, std::min(span.to, held) - span.from, size);
  const Workspace<std::byte[kSpanTileBytes]> workspace;
  std::byte* buffer = *workspace;
  for (std::int64_t first = 0; first < span.lists; first += shape.lists) {
    const Span group = lists_of(column, span, first, shape.lists);
    const std::int64_t to = std::min(span.to, longest_list(window(column, group)));
    const std::int64_t read = std::min(to, held);
    for (std::int64_t from = span.from; from < read; from += shape.positions) {
      Span part = positions_of(group, from, std::min(read, from + shape.positions));
      const Plane tile{buffer, size, (part.to - from) * size, true};
      copy_block(tile, plane(column, part, operand), part.to - from, part.lists, size);
      // The last tile also takes what lies past the dense extent.
      const std::int64_t in_tile = part.to * size;
      if (part.to == read) part.to = span.to;
      pack_lists(window(column, part), {buffer, tile.down}, in_tile, out, origin, false);
    }
  }
}

// Elements [begin, end) of a dense operand, as they would lie in the values.
void pack(const Column& column, int operand, std::int64_t begin, std::int64_t end, std::int64_t& list, std::byte* out,
          bool stream) {
  const int size = element_size(column);
  const std::int64_t held = column.job.extent[column.job.depth] * column.width;
  for_each_jagged_span(column.job, column.width, begin, end, list, [&](const Span& span) {
    const bool is_past_dense = held == 0 || (span.from >= held && column.job.options.keep == Keep::head);
    if (!span.present || is_past_dense) return pack_lists(window(column, span), {}, 0, out, begin * size, stream);
    if (across(column, operand) != size) return pack_transposed(column, span, operand, out, begin * size);
    const Plane dense = plane(column, span, operand);
    pack_lists(window(column, span), {dense.data, dense.down}, held * size, out, begin * size, stream);
  });
}

// Packs a stretch of each dense operand, and hands the stretches to the elementwise kernel.
[[gnu::noinline]] void map_in_tiles(const Column& column, std::int64_t begin, std::int64_t end) {
  constexpr std::int64_t kStretchBytes = 4 * kTileBytes;
  const PaddingJob& job = column.job;
  const int size = element_size(column);
  const Workspace<std::byte[2][kStretchBytes]> workspace;
  auto& buffers = *workspace;
  std::int64_t lists[2] = {};
  while (begin < end) {
    std::byte* out = job.operand[0].data + column.at[0] + begin * size;
    const std::int64_t count = std::min((kStretchBytes - (kLine - bytes_to_line(out)) % kLine) / size, end - begin);
    for (int i = job.first_located; i < job.operands; ++i) {
      pack(column, i, begin, begin + count, lists[i - job.first_located], buffers[i - job.first_located], false);
    }
    const std::byte* first = job.op == MapOp::copy ? buffers[0] : job.operand[1].data + column.at[1] + begin * size;
    const std::byte* in[] = {first, buffers[0], buffers[1]};
    column.map.run(out, in, count);
    begin += count;
  }
}

}  // namespace

void Column::write_dense(std::int64_t begin, std::int64_t end) const {
  for_each_dense_span(job, width, begin, end, [&](const Span& span) {
    const Plane out = plane(*this, span, 0);
    if (job.op != MapOp::copy || out.across != element_size(*this)) return pad_in_tiles(*this, span);
    pad(*this, span, {out.data, out.down}, map.stream);
  });
}

void Column::write_jagged(std::int64_t begin, std::int64_t end) const {
  // Lists that end inside cache lines can stream only from a tile that joins them.
  const bool ragged = width * element_size(*this) % kLine != 0 &&
                      last_row * width * element_size(*this) < kShortestRaggedStream * job.leaves().size;
  if (job.op != MapOp::copy || (map.stream && ragged)) return map_in_tiles(*this, begin, end);
  std::int64_t list = 0;
  pack(*this, 1, begin, end, list, job.operand[0].data + at[0] + begin * element_size(*this), map.stream);
}

}  // namespace serrate::detail
