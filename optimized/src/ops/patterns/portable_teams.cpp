// Shares a pattern's units out between teams.

#include <algorithm>
#include <bit>

#include <serrate/detail/pattern_job.hpp>

#include "engine/core/branches.hpp"
#include "engine/core/kokkos.hpp"
#include "engine/core/tensors.hpp"
#include "engine/device/launch.hpp"
#include "engine/offsets/levels.hpp"

namespace serrate::detail::patterns {

struct CountTuples {
  Tuples tuples;
  Entries a, b;
  std::int64_t* counts;
  std::int64_t lists;

  std::int64_t threads() const { return lists; }
  SERRATE_INLINE void operator()(std::int64_t list) const {
    counts[list] = count_tuples(tuples, {a[list], a[list + 1]}, {b[list], b[list + 1]});
  }
};

namespace {

Level tuple_offsets(Exec exec, const Job& job, Scratch& scratch) {
  if (job.tuples == Tuples::elements) return job.a;
  const std::int64_t lists = job.a.size;
  auto* counts = scratch.take<std::int64_t>(lists);
  auto* entries = scratch.take<std::int64_t>(lists + 1);
  launch(exec, job.op,
         CountTuples{.tuples = job.tuples, .a = job.a.entries, .b = job.b.entries, .counts = counts, .lists = lists},
         64);
  return scanned_level_as(exec, job.op, vector_tensor(counts, lists), entries);
}

// Only tests run teams on the host, and they choose the size by their number of chunks.
int team_size_on(Exec exec) {
  if (exec.space == Space::device) return kLanes;
  if (exec.space == Space::serial) return 1;
  return std::clamp(tuning().forced_chunks, 1, host_threads(exec));
}

}  // namespace

void run_in_teams(Exec exec, const Job& job, int tile_shift, const std::function<void(const TeamJob&)>& launch) {
  if (job.a.size == 0) return;
  Scratch scratch(exec, job.op);
  const Level tuples = tuple_offsets(exec, job, scratch);
  const std::int64_t units = tuples.last - tuples.first + tuples.size;
  // Enough to fill a large device a few times over. Their number bounds the scratch memory.
  const std::int64_t most_spans = std::min<std::int64_t>(8192, tuning().piece_rows);
  const int shift = std::max(tile_shift, static_cast<int>(std::bit_width<std::uint64_t>((units - 1) / most_spans)));
  const std::int64_t spans = ((units - 1) >> shift) + 1;
  if (spans > 1) reach(Branch::spans_joined);
  if (shift > tile_shift) reach(Branch::span_of_tiles);
  const std::int64_t kept = job.kind == Kind::for_each || spans == 1 ? 0 : spans;
  launch({.offsets = tuples.entries,
          .lists = tuples.size,
          .first = tuples.first,
          .units = units,
          .span_shift = shift,
          .spans = static_cast<int>(spans),
          .team_size = team_size_on(exec),
          .tails = scratch.take<std::byte>(kept * job.value_bytes),
          .heads = scratch.take<std::byte>(kept * job.value_bytes),
          .head_lists = scratch.take<std::int64_t>(kept)});
}

}  // namespace serrate::detail::patterns
