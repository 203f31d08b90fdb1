// A loop over a short list of unforeseen length mispredicts its end, which costs more than most functors do. For such
// lists a batch says what to visit, and that is found without a branch on the lengths.

#include <algorithm>
#include <cstring>

#include "engine/core/branches.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/patterns/tuple_lists.hpp"

namespace serrate::detail::patterns {
namespace {

constexpr std::int64_t kMostRowsPerList = 6;  // on average
constexpr std::int64_t kAtOnce = 16;          // rows that are marked by one store

bool are_short_and_uneven(const Batch& batch) {
  constexpr std::int64_t kSample = 16;
  if (batch.count <= kSample || batch.a[batch.count] - batch.a[0] > kMostRowsPerList * batch.count) return false;
  int changes = 0;
  for (std::int64_t i = 0; i < kSample; ++i) changes += batch.rows_in_a(i).length() != batch.rows_in_a(i + 1).length() ? 1 : 0;
  const bool mostly_empty = 2 * (batch.a[batch.count] - batch.a[0]) < batch.count;
  return changes >= kSample / 4 || mostly_empty;
}

// Later lists overwrite what spills.
std::int64_t list_rows(const Batch batch, std::uint8_t* visits) {
  using Bytes = std::uint8_t __attribute__((vector_size(kAtOnce)));
  const std::int64_t first = batch.a[0];
  Bytes list = {};
  for (std::int64_t i = 0; i < batch.count; ++i, list += 1) {
    std::int64_t row = batch.a[i];
    const std::int64_t end = batch.a[i + 1];
    do {
      std::memcpy(visits + (row - first), &list, kAtOnce);
    } while ((row += kAtOnce) < end);
  }
  return batch.a[batch.count] - first;
}

template <class HasTuples>
std::int64_t list_lists(std::int64_t count, std::uint8_t* visits, HasTuples has_tuples) {
  std::int64_t listed = 0;
  for (std::int64_t i = 0; i < count; ++i) {
    visits[listed] = static_cast<std::uint8_t>(i);
    listed += has_tuples(i) ? 1 : 0;
  }
  return listed;
}

std::int64_t list_visits(Tuples tuples, const Batch batch, std::uint8_t* visits) {
  if (tuples == Tuples::elements) return list_rows(batch, visits);
  if (tuples == Tuples::cross) {
    return list_lists(batch.count, visits, [=](std::int64_t i) { return batch.rows_in_a(i).length() * batch.rows_in_b(i).length() > 0; });
  }
  const std::int64_t least = tuples == Tuples::pairs ? 2 : tuples == Tuples::triples ? 3 : 4;
  return list_lists(batch.count, visits, [=](std::int64_t i) { return batch.rows_in_a(i).length() >= least; });
}

}  // namespace

void run_short_lists(const TupleLists& lists, std::int64_t first, std::int64_t last, const HostLoops& loops, bool may_list_visits) {
  std::int64_t entries[2][Batch::kMostLists + 1];
  std::uint8_t visits[kMostRowsPerList * Batch::kMostLists + kAtOnce];
  for (; first < last; first += Batch::kMostLists) {
    const std::int64_t count = std::min<std::int64_t>(Batch::kMostLists, last - first);
    const std::int64_t* a = plain_entries(lists.a, first, count, entries[0]);
    const std::int64_t* b = lists.tuples == Tuples::cross ? plain_entries(lists.b, first, count, entries[1]) : a;
    Batch batch{.first = first, .count = count, .a = a, .b = b, .visits = nullptr, .visit_count = 0};
    if (may_list_visits && are_short_and_uneven(batch)) {
      reach(Branch::pattern_by_visits);
      batch.visit_count = list_visits(lists.tuples, batch, visits);
      batch.visits = visits;
    }
    loops.whole(batch);
  }
}

}  // namespace serrate::detail::patterns
