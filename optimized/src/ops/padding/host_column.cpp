#include "ops/padding/host_column.hpp"
#include "engine/host/workspace.hpp"

#include <algorithm>

#include "engine/core/branches.hpp"
#include "engine/host/copy_block.hpp"
#include "engine/host/stream.hpp"
#include "ops/padding/host_movers.hpp"

namespace serrate::detail {
namespace {

constexpr std::int64_t kSpanTileBytes = 2 * kTileBytes;
constexpr std::int64_t kSpareBytes = 1024;  // after staged rows, which a padded list's vectors may read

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

bool is_strided(const Column& column, int operand) {
  return column.job.row[operand] != column.width * element_size(column);
}

// Copies rows of a strided jagged operand to a tile, and returns where its row 0 would be.
std::byte* staged(const Column& column, int operand, std::int64_t begin, std::int64_t end, std::byte* tile) {
  reach(Branch::jagged_staged);
  const int size = element_size(column);
  const std::int64_t step = column.job.row[operand];
  copy_block({tile, size, 0, true}, {column.job.operand[operand].data + (column.at[operand] + begin * step), step, 0},
             end - begin, 1, size);
  return tile - begin * size;
}

// Calls f(part of the span, contiguous values, how many of their bytes may be read).
template <class F>
void with_values(const Column& column, const Span& span, const F& f) {
  const int located = column.job.first_located, size = element_size(column);
  std::byte* values = column.job.operand[located].data;
  if (!span.present || values == nullptr) return f(span, values, 0);
  if (!is_strided(column, located)) return f(span, values + column.at[located], column.last_row * column.width * size);

  const Entries& entries = column.job.leaves().entries;
  const std::int64_t capacity = kTileBytes / size;
  const Workspace<std::byte[kTileBytes + kSpareBytes]> tile;
  for (std::int64_t first = 0, count = 0; first < span.lists; first += count) {
    const std::int64_t list = span.list + first, begin = entries[list];
    count = last_at_most_near(entries, list, span.lists - first + 1, begin + capacity) - list;
    // Whole lists are copied together, unless most of their rows are cut off.
    if (const std::int64_t end = entries[list + count]; count > 0 && end - begin <= 2 * count * span.to) {
      f(lists_of(column, span, first, count), staged(column, located, begin, end, *tile), end * size + kSpareBytes);
      continue;
    }
    count = 1;
    for (std::int64_t from = span.from; from < span.to; from += capacity) {
      const Span part = positions_of(lists_of(column, span, first, 1), from, std::min(from + capacity, span.to));
      const std::int64_t end = std::min(begin + part.to, entries[list + 1]);
      f(part, staged(column, located, std::min(begin + from, end), end, *tile), 0);
    }
  }
}

// Where a part of a span starts in a plane of the whole.
Padded part_of(const Column& column, Padded whole, const Span& span, const Span& part) {
  return {whole.data + (part.list - span.list) * whole.step + (part.from - span.from) * element_size(column),
          whole.step};
}

void pad(const Column& column, const Span& span, Padded out, bool stream) {
  with_values(column, span, [&](const Span& part, std::byte* values, std::int64_t readable) {
    Operand operand = column.job.operand[column.job.first_located];
    operand.data = values;
    pad_lists(window(column, part), operand, readable, part_of(column, out, span, part), stream);
  });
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

// The jagged operands of some rows, contiguous. Both stand for their byte 0.
struct Jagged {
  const std::byte* values;
  std::byte* out;
  bool stream;
};

// From dense operands whose padded lists are contiguous, and have `held` bytes.
void write_lists(const Column& column, const Span& span, const Padded (&dense)[2], std::int64_t held, Jagged jagged) {
  const PaddingJob& job = column.job;
  if (job.op == MapOp::copy) return pack_lists(window(column, span), dense[0], held, jagged.out, jagged.stream);
  combine_lists(window(column, span), {.op = job.op,
                                       .dtype = job.dtype,
                                       .values = jagged.values,
                                       .out = jagged.out,
                                       .first = dense[0],
                                       .second = dense[job.op == MapOp::add3 ? 1 : 0],
                                       .held_bytes = held});
}

// Reads the dense operands only as far as the longest list of each tile reaches.
[[gnu::noinline]] void write_transposed(const Column& column, const Span& span, Jagged jagged) {
  reach(Branch::jagged_pack_transposed);
  const PaddingJob& job = column.job;
  const int size = element_size(column);
  const std::int64_t held = job.extent[job.depth];
  const TileShape shape(span.lists, std::min(span.to, held) - span.from, size);
  const Workspace<std::byte[2][kSpanTileBytes]> tiles;
  jagged.stream = false;
  for (std::int64_t first = 0; first < span.lists; first += shape.lists) {
    const Span group = lists_of(column, span, first, shape.lists);
    const std::int64_t read = std::min({span.to, held, longest_list(window(column, group))});
    for (std::int64_t from = span.from; from < read; from += shape.positions) {
      Span part = positions_of(group, from, std::min(read, from + shape.positions));
      const Padded dense[] = {{(*tiles)[0], (part.to - from) * size}, {(*tiles)[1], (part.to - from) * size}};
      for (int i = job.first_located; i < job.operands; ++i) {
        const Padded& tile = dense[i - job.first_located];
        copy_block({tile.data, size, tile.step, true}, plane(column, part, i), part.to - from, part.lists, size);
      }
      // The last tile also takes what lies past the dense extent.
      const std::int64_t in_tile = part.to * size;
      if (part.to == read) part.to = span.to;
      write_lists(column, part, dense, in_tile, jagged);
    }
  }
}

// Elements [begin, end) of the values.
void write_elements(const Column& column, std::int64_t begin, std::int64_t end, std::int64_t& list, Jagged jagged) {
  const PaddingJob& job = column.job;
  const int size = element_size(column), last = job.operands - 1;
  const std::int64_t held = job.extent[job.depth] * column.width;
  for_each_jagged_span(job, column.width, begin, end, list, [&](const Span& span) {
    const bool is_past_dense = held == 0 || (span.from >= held && job.options.keep == Keep::head);
    // A load of no lanes is slow unless it has an address.
    alignas(kLine) std::byte unread[kLine];
    if (!span.present || is_past_dense) return write_lists(column, span, {{unread, 0}, {unread, 0}}, 0, jagged);
    if (across(column, job.first_located) != size || across(column, last) != size)
      return write_transposed(column, span, jagged);
    const Plane first = plane(column, span, job.first_located), second = plane(column, span, last);
    write_lists(column, span, {{first.data, first.down}, {second.data, second.down}}, held * size, jagged);
  });
}

// For a strided operand, and for an output that streams.
[[gnu::noinline]] void write_in_tiles(const Column& column, std::int64_t begin, std::int64_t end, bool streams) {
  // The memory rests while a strided operand's tile is in use, so that is short.
  const std::int64_t stretch_bytes = streams ? kSpanTileBytes : kTileBytes / 2;
  const PaddingJob& job = column.job;
  const int size = element_size(column);
  const Workspace<std::byte[2][kSpanTileBytes]> tiles;
  std::byte* out = job.operand[0].data + column.at[0];
  const bool is_buffered = streams || is_strided(column, 0);
  for (std::int64_t list = 0, count = 0; begin < end; begin += count) {
    count = std::min((stretch_bytes - (kLine - bytes_to_line(out + begin * size)) % kLine) / size, end - begin);
    Jagged jagged{.values = job.operand[1].data + column.at[1],
                  .out = is_buffered ? (*tiles)[0] - begin * size : out,
                  .stream = false};
    if (job.op != MapOp::copy && is_strided(column, 1))
      jagged.values = staged(column, 1, begin, begin + count, (*tiles)[1]);
    write_elements(column, begin, begin + count, list, jagged);
    const std::byte* results = (*tiles)[0];
    if (streams) {
      column.map.run(out + begin * size, &results, count);
    } else if (is_buffered) {
      copy_block({out + begin * job.row[0], job.row[0], 0}, {(*tiles)[0], size, 0, true}, count, 1, size);
    }
  }
}

}  // namespace

void Column::write_dense(std::int64_t begin, std::int64_t end) const {
  for_each_dense_span(job, width, begin, end, [&](const Span& span) {
    const Plane out = plane(*this, span, 0);
    const int size = element_size(*this);
    if (out.across != size || (job.op != MapOp::copy && across(*this, 1) != size)) return pad_in_tiles(*this, span);
    if (job.op == MapOp::copy) return pad(*this, span, {out.data, out.down}, map.stream);
    const Plane dense = plane(*this, span, 1);
    with_values(*this, span, [&](const Span& part, const std::byte* values, std::int64_t /*readable*/) {
      add_to_padded(window(*this, part), job.dtype, values, part_of(*this, {dense.data, dense.down}, span, part),
                    part_of(*this, {out.data, out.down}, span, part));
    });
  });
}

void Column::write_jagged(std::int64_t begin, std::int64_t end) const {
  const bool is_copy = job.op == MapOp::copy;
  if (is_strided(*this, 0) || (!is_copy && is_strided(*this, 1))) return write_in_tiles(*this, begin, end, false);
  // Lists that end inside cache lines can stream only from a tile that joins them.
  const bool ragged = width * element_size(*this) % kLine != 0 &&
                      last_row * width * element_size(*this) < kShortestRaggedStream * job.leaves().size;
  if (is_copy && map.stream && ragged) return write_in_tiles(*this, begin, end, true);
  std::int64_t list = 0;
  write_elements(*this, begin, end, list,
                 {.values = job.operand[1].data + at[1], .out = job.operand[0].data + at[0], .stream = map.stream});
}

}  // namespace serrate::detail
