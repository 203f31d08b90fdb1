// A loop over a short list of unforeseen length mispredicts its end, which costs more than most functors do. For such
// lists a batch says what to visit, and that is found without a branch on the lengths.

#include <algorithm>
#include <cstring>
#include <span>

#include "engine/core/branches.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/patterns/tuple_lists.hpp"

namespace serrate::detail::patterns {
namespace {

constexpr std::int64_t kMostRowsPerList = 6;  // on average
constexpr std::int64_t kAtOnce = 16;          // rows that are marked by one store
constexpr std::int64_t kMostVisits = kMostRowsPerList * Batch::kMostLists;

using Bytes = std::uint8_t __attribute__((vector_size(kAtOnce)));

// Each store may spill past its list, and later lists overwrite that.
struct Visits {
  std::uint8_t lists[kMostVisits + kAtOnce];
  Positions positions[kMostVisits + kAtOnce];
};

bool are_short_and_uneven(const Batch& batch) {
  constexpr std::int64_t kSample = 16;
  if (batch.count <= kSample || batch.a[batch.count] - batch.a[0] > kMostRowsPerList * batch.count) return false;
  int changes = 0;
  for (std::int64_t i = 0; i < kSample; ++i)
    changes += batch.rows_in_a(i).length() != batch.rows_in_a(i + 1).length() ? 1 : 0;
  const bool mostly_empty = 2 * (batch.a[batch.count] - batch.a[0]) < batch.count;
  return changes >= kSample / 4 || mostly_empty;
}

std::int64_t list_rows(const Batch batch, std::uint8_t* visits) {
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

template <class Of>
void write_positions(std::int64_t a, std::int64_t b, Positions* positions) {
  Of::all({0, a}, {0, b}, [&](auto... at) { *positions++ = {{static_cast<std::uint8_t>(at)...}}; });
}

// The tuples of lists that have few, by their lengths.
template <class Of>
struct FewTuples {
  static constexpr std::int64_t kLengths = 8;
  static constexpr std::int64_t kMost = 8;

  Positions positions[kLengths][kLengths][kMost] = {};

  FewTuples() {
    for (std::int64_t a = 0; a < kLengths; ++a) {
      for (std::int64_t b = 0; b < kLengths; ++b) {
        if (Of::count({0, a}, {0, b}) <= kMost) write_positions<Of>(a, b, positions[a][b]);
      }
    }
  }
};

// Returns their number, or -1 if they do not fit.
template <class Of>
std::int64_t list_tuples(const Batch batch, Visits& visits) {
  using Few = FewTuples<Of>;
  static const Few few;
  std::uint8_t chosen[Batch::kMostLists];
  std::int64_t lists = 0;
  for (std::int64_t i = 0; i < batch.count; ++i) {
    chosen[lists] = static_cast<std::uint8_t>(i);
    lists += Of::has_any(batch.rows_in_a(i), batch.rows_in_b(i)) ? 1 : 0;
  }
  std::int64_t listed = 0;
  for (const std::uint8_t i : std::span(chosen, static_cast<std::size_t>(lists))) {
    const std::int64_t a = batch.rows_in_a(i).length();
    const std::int64_t b = batch.rows_in_b(i).length();
    const std::int64_t count = Of::count({0, a}, {0, b});
    if (listed + count > kMostVisits || std::max(a, b) > UINT8_MAX) return -1;
    if (count <= Few::kMost && std::max(a, b) < Few::kLengths) {
      std::memset(visits.lists + listed, i, Few::kMost);
      std::memcpy(visits.positions + listed, few.positions[a][b], sizeof(few.positions[a][b]));
    } else {
      std::fill_n(visits.lists + listed, count, i);
      write_positions<Of>(a, b, visits.positions + listed);
    }
    listed += count;
  }
  return listed;
}

std::int64_t list_visits(Tuples tuples, const Batch& batch, Visits& visits) {
  if (tuples == Tuples::elements) return list_rows(batch, visits.lists);
  return with_tuples(tuples, [&]<class Of>(Of) { return list_tuples<Of>(batch, visits); });
}

// The next batch's offsets arrive while the user's code runs.
void prefetch_entries(const Lists& lists, std::int64_t first, std::int64_t count) {
  constexpr std::int64_t kPerLine = 8;
  for (std::int64_t list = first; list < first + count; list += kPerLine)
    __builtin_prefetch(lists.entries.data + list * lists.entries.step);
}

}  // namespace

void run_short_lists(const TupleLists& lists, std::int64_t first, std::int64_t last, const HostLoops& loops,
                     bool may_list_visits) {
  std::int64_t entries[2][Batch::kMostLists + 1];
  Visits visits;
  for (std::int64_t count = 0; first < last; first += count) {
    const std::int64_t size = lists.batch_size(first);
    count = std::min((first & -size) + size, last) - first;
    const std::int64_t* a = plain_entries(lists.a, first, count, entries[0]);
    const std::int64_t* b = lists.tuples == Tuples::cross ? plain_entries(lists.b, first, count, entries[1]) : a;
    Batch batch{.first = first,
                .count = count,
                .a = a,
                .b = b,
                .visits = nullptr,
                .positions = visits.positions,
                .visit_count = 0};
    if (may_list_visits && are_short_and_uneven(batch)) {
      reach(Branch::pattern_by_visits);
      batch.visit_count = list_visits(lists.tuples, batch, visits);
      if (batch.visit_count >= 0) batch.visits = visits.lists;
    }
    if (first + 2 * count <= last) {
      prefetch_entries(lists.a, first + count, count);
      if (lists.tuples == Tuples::cross) prefetch_entries(lists.b, first + count, count);
    }
    loops.whole(batch);
  }
}

}  // namespace serrate::detail::patterns
