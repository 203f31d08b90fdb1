// Hands short lists to the user's loops in batches. A loop over a short list of unforeseen length mispredicts its end,
// which costs more than most functors do, so a batch says whether its lists are such.

#include <algorithm>

#include "engine/core/branches.hpp"
#include "engine/lists/split.hpp"
#include "ops/patterns/tuple_lists.hpp"

namespace serrate::detail::patterns {
namespace {

bool are_short_and_uneven(const Batch& batch) {
  constexpr std::int64_t kMostRowsPerList = 6;  // on average
  constexpr std::int64_t kSample = 16;
  if (batch.count <= kSample || batch.a[batch.count] - batch.a[0] > kMostRowsPerList * batch.count) return false;
  if (batch.b[batch.count] - batch.b[0] > 2 * kMostRowsPerList * batch.count) return false;
  int changes = 0;
  for (std::int64_t i = 0; i < kSample; ++i)
    changes += batch.rows_in_a(i).length() != batch.rows_in_a(i + 1).length() ? 1 : 0;
  const bool mostly_empty = 2 * (batch.a[batch.count] - batch.a[0]) < batch.count;
  return changes >= kSample / 4 || mostly_empty;
}

// The next batch's offsets arrive while the user's code runs.
void prefetch_entries(const Lists& lists, std::int64_t first, std::int64_t count) {
  constexpr std::int64_t kPerLine = 8;
  for (std::int64_t list = first; list < first + count; list += kPerLine)
    __builtin_prefetch(lists.entries.data + list * lists.entries.step);
}

}  // namespace

void run_short_lists(const TupleLists& lists, std::int64_t first, std::int64_t last, const HostLoops& loops) {
  std::int64_t entries[2][Batch::kMostLists + 1];
  for (std::int64_t count = 0, size = 0; first < last; first += count) {
    if (size == 0 || first % Batch::kMostLists == 0) size = lists.batch_size(first);
    count = std::min((first & -size) + size, last) - first;
    const std::int64_t* a = plain_entries(lists.a, first, count, entries[0]);
    const std::int64_t* b = lists.tuples == Tuples::cross ? plain_entries(lists.b, first, count, entries[1]) : a;
    Batch batch{.first = first, .count = count, .a = a, .b = b, .is_uneven = false};
    batch.is_uneven = are_short_and_uneven(batch);
    if (batch.is_uneven) reach(Branch::pattern_by_visits);
    if (first + 2 * count <= last) {
      prefetch_entries(lists.a, first + count, count);
      if (lists.tuples == Tuples::cross) prefetch_entries(lists.b, first + count, count);
    }
    loops.whole(batch);
  }
}

}  // namespace serrate::detail::patterns
