// To jagged from a dense operand whose lists are strided, and of which they use little. A transposition would read all
// of it, and cross every list again for each column.

#include <algorithm>

#include "engine/core/branches.hpp"
#include "engine/host/gather_column.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/split.hpp"
#include "ops/padding/host_column.hpp"

namespace serrate::detail {
namespace {

// How many rows of a batch lie past the dense extent.
enum class Cut : std::uint8_t { none, some, all };

struct Tiles {
  std::int64_t offsets[kGatheredRows], entries[kGatheredRows + 1];
  alignas(64) std::byte dense[2][kGatheredRows * sizeof(std::int64_t)];
};

// Of rows [begin, end) in the first column of a dense operand, or -1 past its extent.
Cut find_offsets(const PaddingJob& job, const Lists& lists, std::int64_t first, std::int64_t count, std::int64_t begin,
                 std::int64_t end, Tiles& tiles) {
  const std::int64_t per_list = job.stride[0][job.first_located], per_position = job.stride[1][job.first_located];
  const std::int64_t padded = job.extent[1];
  const std::int64_t* entries = plain_entries(lists, first, count, tiles.entries);
  if (count == 1 && begin - entries[0] >= padded) return Cut::all;
  std::int64_t* offset = tiles.offsets;
  bool any_cut = false;
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t start = entries[i];
    if (entries[i + 1] == start) continue;
    const std::int64_t last = std::min(entries[i + 1], end) - start;
    any_cut |= last > padded;
    std::int64_t position = std::max<std::int64_t>(begin - start, 0);
    for (const std::int64_t held = std::min(last, padded); position < held; ++position)
      *offset++ = (first + i) * per_list + position * per_position;
    for (; position < last; ++position) *offset++ = -1;
  }
  return any_cut ? Cut::some : Cut::none;
}

void write_batch(const PaddingJob& job, const HostMap& map, std::int64_t begin, std::int64_t rows, Cut cut,
                 Tiles& tiles) {
  const int size = job.operand[0].size;
  const auto gather = cut == Cut::some ? &gather_column<true> : &gather_column<false>;
  for (std::int64_t column = 0; column < job.columns.size; ++column) {
    Steps at = job.columns.offsets(column);
    at.advance(job.row, begin);
    std::byte* out = job.operand[0].data + at[0];
    if (cut == Cut::all) {
      const std::byte* in[] = {job.op == MapOp::copy ? nullptr : job.operand[1].data + at[1], nullptr, nullptr};
      map.run(out, in, rows, false);
      continue;
    }
    if (job.op == MapOp::copy) {
      gather(out, size, job.operand[1].data + at[1], tiles.offsets, rows, size, 0);
      continue;
    }
    for (int i = job.first_located; i < job.operands; ++i)
      gather(tiles.dense[i - job.first_located], size, job.operand[i].data + at[i], tiles.offsets, rows, size, 0);
    const std::byte* in[] = {job.operand[1].data + at[1], tiles.dense[0], tiles.dense[1]};
    map.run(out, in, rows, false);
  }
}

}  // namespace

bool should_gather(const PaddingJob& job) {
  if (job.dense_output || job.depth > 1 || is_shifted(job.options)) return false;
  const int size = job.operand[0].size, dense = job.first_located, last = job.operands - 1;
  const bool has_columns = job.row[0] == size && (job.op == MapOp::copy || job.row[1] == size);
  const bool are_alike = job.stride[0][dense] == job.stride[0][last] && job.stride[1][dense] == job.stride[1][last];
  // In cycles, about: each list, and each twelve bytes that are transposed, against each element that is gathered.
  const double transposing = static_cast<double>(job.extent[0]) * (8 + static_cast<double>(job.extent[1]) * size / 12);
  const double gathering = 1.5 * static_cast<double>(job.leaves().last - job.leaves().first);
  return has_columns && are_alike && job.stride[1][dense] != size && gathering < transposing;
}

void write_by_gathering(Exec exec, const PaddingJob& job, const HostMap& map) {
  reach(Branch::jagged_by_columns);
  const Lists lists = Lists::of(job.leaves());
  for_each_stretch(exec, job.name, lists, 1, 16 * job.columns.size, [&](std::int64_t, const Stretch& stretch) {
    const Workspace<Tiles> tiles;
    for_each_batch_of_rows(lists, stretch, {kGatheredRows, kGatheredRows},
                           [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) {
                             write_batch(job, map, begin, end - begin,
                                         find_offsets(job, lists, first, count, begin, end, *tiles), *tiles);
                           });
  });
}

}  // namespace serrate::detail
