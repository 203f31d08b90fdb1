// Chooses how the host runs a jagged op, and splits it between threads by elements.

#include <algorithm>

#include "engine/core/branches.hpp"
#include "engine/core/chunks.hpp"
#include "engine/host/stream.hpp"
#include "ops/padding/host_column.hpp"

namespace serrate::detail {
namespace {

// Arithmetic on lists this long takes a loop nest each, which can stream.
constexpr std::int64_t kLongListBytes = 16 << 10;
// Shorter lists cost more to set up a loop nest for than to walk element by element.
constexpr std::int64_t kShortListElements = 32;
constexpr std::int64_t kCostPerList = 64;
// A few short lists take a loop nest each, as each of their many columns would cost more to set up than to move.
constexpr std::int64_t kFewLists = 8, kShortColumn = 256, kManyColumns = 32;

// Rows [first, last) of one list, as far as the span covers them, by the elementwise engine.
void map_rows(const PaddingJob& job, HostMap map, const Span& span, Steps at, std::int64_t first, std::int64_t last,
              bool held) {
  const std::int64_t skipped = first * job.columns.size;
  const std::int64_t begin = std::max(span.from, skipped);
  const std::int64_t end = std::min(span.to, last * job.columns.size);
  if (begin >= end) return;
  Steps step = job.row;
  step.advance(job.stride[job.depth], 1);
  at.advance(step, first);
  Operand operands[1 + kMaxInputs];
  for (int i = 0; i < job.operands; ++i) {
    const Operand& whole = job.operand[i];
    operands[i] = {held || i < job.first_located ? whole.data + at[i] : nullptr, whole.scalar, whole.size};
  }
  map.operand = operands;
  Loop loop = job.columns;
  loop.add(last - first, step);
  loop.merge();
  map.pair_dimensions(loop);
  map.range(loop, begin - skipped, end - skipped);
}

// Serves any strides.
void map_lists(const PaddingJob& job, const HostMap& map, const Span& span) {
  reach(Branch::jagged_by_list);
  const Entries& entries = job.leaves().entries;
  const std::int64_t padded = job.extent[job.depth];
  const bool exists = span.present || !job.dense_output;
  for (std::int64_t i = 0; i < span.lists; ++i) {
    const std::int64_t start = exists ? entries[span.list + i] : 0;
    const std::int64_t length = exists ? entries[span.list + i + 1] - start : 0;
    const std::int64_t held = span.present ? std::min(length, padded) : 0;
    Steps at = span.dense;
    at.advance(job.stride[job.depth - 1], i);
    at.advance(job.row, start);
    // The output's side has `before` rows of its own, then those that both sides hold, and then its own again.
    const std::int64_t shift = (job.dense_output ? 1 : -1) * shift_of(job.options, length, padded);
    const std::int64_t before = std::max<std::int64_t>(-shift, 0);
    at.advance(job.dense_output ? job.row : job.stride[job.depth], shift);
    map_rows(job, map, span, at, 0, before, false);
    map_rows(job, map, span, at, before, before + held, true);
    map_rows(job, map, span, at, before + held, job.dense_output ? padded : length, false);
  }
}

// Lists of one length that nothing cuts or pads are one more dimension of an elementwise op.
bool are_dense(const PaddingJob& job) {
  const Level& lists = job.leaves();
  const bool are_even = job.depth == 1 && (lists.last - lists.first) / lists.size == lists.max_length;
  const bool may_be_shorter = !job.dense_output && !is_shifted(job.options);
  return are_even && (may_be_shorter ? lists.max_length <= job.extent[1] : lists.max_length == job.extent[1]);
}

void map_as_dense(Exec exec, const PaddingJob& job, HostMap map) {
  reach(Branch::jagged_as_dense);
  const Level& lists = job.leaves();
  Operand operands[1 + kMaxInputs];
  for (int i = 0; i < job.operands; ++i) {
    operands[i] = job.operand[i];
    operands[i].data += lists.first * job.row[i];
  }
  map.operand = operands;
  Steps per_row = job.stride[1], per_list = job.stride[0];
  per_row.advance(job.row, 1);
  per_list.advance(job.row, lists.max_length);
  Loop loop = job.columns;
  loop.add(lists.max_length, per_row);
  loop.add(lists.size, per_list);
  loop.merge();
  map.pair_dimensions(loop);
  for_each_chunk(exec, job.name, loop.size, std::int64_t{job.operands} * operands[0].size,
                 [&](std::int64_t begin, std::int64_t end) {
                   map.range(loop, begin, end);
                   finish_stream(map.stream);
                 });
}

bool is_jagged(const PaddingJob& job, int operand) { return (operand < job.first_located) != job.dense_output; }

// The elements of a row that lie together in every operand.
std::int64_t contiguous_width(const PaddingJob& job) {
  for (int i = 0; i < job.operands; ++i) {
    if (job.columns.dim[0].stride[i] != job.operand[i].size) return 1;
  }
  return job.columns.dim[0].extent;
}

bool has_columns(const PaddingJob& job, std::int64_t width) {
  for (int i = 0; i < job.operands; ++i) {
    const std::int64_t row_bytes = width * job.operand[i].size;
    if (is_jagged(job, i) ? job.row[i] != row_bytes : width > 1 && job.stride[job.depth][i] != row_bytes) return false;
  }
  return true;
}

// The tiles that transpose a dense input take the same positions of all their lists.
bool reads_shifted_across(const PaddingJob& job, std::int64_t width) {
  return is_shifted(job.options) && !job.dense_output && width == 1 && job.stride[job.depth][1] != job.operand[1].size;
}

bool has_long_lists(const PaddingJob& job, std::int64_t width, std::int64_t rows) {
  const std::int64_t row_bytes = width * job.operand[0].size;
  const int dense = job.dense_output ? 0 : job.first_located;
  return job.stride[job.depth][dense] == row_bytes && width == job.columns.size &&
         rows * row_bytes >= kLongListBytes * job.leaves().size;
}

// Columns whose rows lie end to end; strided columns, through tiles; a loop nest per list; or element by element.
enum class Route : std::uint8_t { packed, staged, by_list, portable };

Route route_of(const PaddingJob& job, std::int64_t rows) {
  const std::int64_t width = contiguous_width(job);
  const bool has_short_lists = rows * job.columns.size / kShortListElements < job.leaves().size;
  const Route general = has_short_lists ? Route::portable : Route::by_list;
  if (job.op != MapOp::copy && is_shifted(job.options)) return general;
  if (!has_columns(job, width)) {
    // Column by column would cross long lists of wide rows again and again.
    return !is_shifted(job.options) && (job.columns.size == 1 || has_short_lists) ? Route::staged : general;
  }
  if (reads_shifted_across(job, width)) return general;
  if (width == 1 && job.columns.size >= kManyColumns && rows < kShortColumn && job.leaves().size <= kFewLists)
    return general;
  return job.op != MapOp::copy && has_long_lists(job, width, rows) ? Route::by_list : Route::packed;
}

}  // namespace

void host_padding(Exec exec, const PaddingJob& job) {
  std::int64_t first_row = job.level[0].first;
  std::int64_t last_row = job.level[0].last;
  for (int j = 1; j < job.depth; ++j) {
    first_row = job.level[j].entries[first_row];
    last_row = job.level[j].entries[last_row];
  }
  const std::int64_t rows = job.dense_output ? job.padded_rows() : last_row - first_row;
  const std::int64_t skipped_rows = job.dense_output ? 0 : first_row;
  if (rows == 0) return;
  const std::int64_t elements = rows * job.columns.size;

  HostMap map;
  map.kernel = arithmetic_kernel(job.op, job.dtype);
  map.inputs = job.operands - 1;
  map.operand = job.operand;
  const std::int64_t bytes = std::int64_t{job.operands} * job.operand[0].size;
  map.stream = job.operand[0].data != job.operand[1].data && should_stream(elements, bytes);

  if (are_dense(job)) return map_as_dense(exec, job, map);
  if (should_gather(job)) return write_by_gathering(exec, job, map);

  const Route route = route_of(job, rows);
  if (route == Route::portable) return portable_padding(exec, job);
  const bool by_list = route == Route::by_list;
  const std::int64_t width = by_list ? job.columns.size : route == Route::staged ? 1 : contiguous_width(job);
  const Loop columns = width > 1 ? job.columns.outer() : job.columns;
  const std::int64_t per_column = rows * width;
  const std::int64_t cost = bytes + kCostPerList * std::min(job.leaves().size, per_column) / per_column;

  for_each_chunk(exec, job.name, elements, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin / per_column; index * per_column < end; ++index) {
      const std::int64_t from = std::max<std::int64_t>(begin - index * per_column, 0) + skipped_rows * width;
      const std::int64_t to = std::min(end - index * per_column, per_column) + skipped_rows * width;
      if (by_list) {
        const auto each = [&](const Span& span) { map_lists(job, map, span); };
        std::int64_t list = 0;
        if (job.dense_output) {
          for_each_dense_span(job, width, from, to, each);
        } else {
          for_each_jagged_span(job, width, from, to, list, each);
        }
      } else {
        const Column column{.job = job, .map = map, .width = width, .last_row = last_row, .at = columns.offsets(index)};
        if (job.dense_output) {
          column.write_dense(from, to);
        } else {
          column.write_jagged(from, to);
        }
      }
    }
    finish_stream(map.stream);
  });
}

}  // namespace serrate::detail
