// A merge sort with a thread per element, which finds its own place in each pass. So it balances any lengths.
// If little of the lists is kept, it sorts only the best few of each stretch of rows.

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/core/branches.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/portable/launch.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

struct alignas(16) SortItem {
  std::int64_t key, position;

  SERRATE_INLINE bool goes_before(const SortItem& other) const {
    return key < other.key || (key == other.key && position < other.position);
  }
};

SERRATE_INLINE SortItem item_at(const Sorting& job, std::int64_t row, std::int64_t position) {
  return {.key = order_key_at(job.values.at(0, 0, row), job.values.dtype, job.descending), .position = position};
}

// Cuts the rows at the start of each list and at every 2^shift rows. A thread keeps the best rows of one part in a
// heap, as many as its list keeps, and those are the list's candidates.
struct PickCandidates {
  Sorting job;
  int shift;
  std::int64_t* entries;  // the offsets of the candidates
  SortItem* candidates;

  SERRATE_INLINE std::int64_t cuts_until(std::int64_t row) const { return (row - job.lists.first) >> shift; }
  std::int64_t threads() const { return job.lists.size + 1 + cuts_until(job.lists.last); }

  SERRATE_INLINE std::int64_t first_candidate(std::int64_t list) const {
    return job.kept[list] + job.kept.max_length * cuts_until(job.lists[list]);
  }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    if (thread <= job.lists.size) entries[thread] = first_candidate(thread);
    if (thread == job.lists.size) return;
    if (thread < job.lists.size)
      return pick(thread, job.lists[thread], first_candidate(thread), job.kept.length(thread));
    // A cut at the end of a list is that list's, and has no rows.
    const std::int64_t cut = thread - job.lists.size;
    const std::int64_t row = job.lists.first + (cut << shift);
    const std::int64_t list = job.lists.list_of(row - 1);
    pick(list, row, job.kept[list + 1] + job.kept.max_length * (cut - 1), job.kept.max_length);
  }

 private:
  // The heap's top is the last of the best so far. It starts full of items that go after any row.
  SERRATE_INLINE void pick(std::int64_t list, std::int64_t row, std::int64_t first, std::int64_t size) const {
    SortItem* heap = candidates + first;
    SortItem worst{.key = kHighest<std::int64_t>, .position = kHighest<std::int64_t>};
    for (std::int64_t i = 0; i < size; ++i) heap[i] = worst;
    const std::int64_t next_cut = job.lists.first + ((cuts_until(row) + 1) << shift);
    const std::int64_t end = next_cut < job.lists[list + 1] ? next_cut : job.lists[list + 1];
    for (std::int64_t position = row - job.lists[list]; row < end; ++row, ++position) {
      const SortItem item = item_at(job, row, position);
      if (!item.goes_before(worst)) continue;
      std::int64_t hole = 0;
      for (std::int64_t child = 1; child < size; child = 2 * hole + 1) {
        if (child + 1 < size && heap[child].goes_before(heap[child + 1])) ++child;
        if (!item.goes_before(heap[child])) break;
        heap[hole] = heap[child];
        hole = child;
      }
      heap[hole] = item;
      worst = heap[0];
    }
  }
};

struct SortPass {
  enum Phase : std::uint8_t { kMakeKeys, kRank, kMerge, kWrite };
  static constexpr std::int64_t kRanked = 32;

  Sorting job;
  Lists lists;  // of the items: the job's own, or its candidates
  SortItem *from, *to;
  Phase phase = kMakeKeys;
  std::int64_t sorted = kRanked;  // the length of the runs that are in order

  std::int64_t threads() const { return lists.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t row = lists.first + thread;
    const std::int64_t list = lists.list_of(row);
    const std::int64_t position = row - lists[list];
    const std::int64_t length = lists.length(list);
    if (phase == kMakeKeys) {
      to[thread] = item_at(job, row, position);
      return;
    }
    const SortItem item = from[thread];
    if (phase == kWrite) return write(list, position, item.position);
    const SortItem* items = from + (thread - position);
    const std::int64_t place = phase == kRank ? ranked(items, length, position) : merged(items, length, position);
    to[thread - position + place] = item;
  }

 private:
  static SERRATE_INLINE std::int64_t ranked(const SortItem* items, std::int64_t length, std::int64_t position) {
    const SortItem item = items[position];
    const std::int64_t first = position & -kRanked;
    std::int64_t place = first;
    // Only the items that fill a heap can be equal.
    for (std::int64_t i = first; i < first + kRanked && i < length; ++i) {
      place += (i < position ? !item.goes_before(items[i]) : items[i].goes_before(item)) ? 1 : 0;
    }
    return place;
  }

  // Its place in its own run, plus the elements of the neighbouring run that go before it.
  SERRATE_INLINE std::int64_t merged(const SortItem* items, std::int64_t length, std::int64_t position) const {
    const SortItem item = items[position];
    const bool is_later = (position & sorted) != 0;
    const std::int64_t other = (position & -sorted) ^ sorted;
    std::int64_t low = other;
    for (std::int64_t high = other + sorted < length ? other + sorted : length; low < high;) {
      const std::int64_t middle = low + (high - low) / 2;
      const bool goes_before = is_later ? !item.goes_before(items[middle]) : items[middle].goes_before(item);
      low = goes_before ? middle + 1 : low;
      high = goes_before ? high : middle;
    }
    return (position & ~sorted) + (low - other);
  }

  template <class Word>
  SERRATE_INLINE void copy_as(std::int64_t to_row, std::int64_t from_row) const {
    *reinterpret_cast<Word*>(job.out.at(0, 0, to_row)) = *reinterpret_cast<const Word*>(job.values.at(0, 0, from_row));
  }

  SERRATE_INLINE void write(std::int64_t list, std::int64_t place, std::int64_t position) const {
    if (place >= job.kept.length(list)) return;
    const std::int64_t to_row = job.kept[list] + place;
    const std::int64_t row = job.lists[list] + position;
    if (job.result != Sorting::elements)
      return job.out.put_index(to_row, job.result == Sorting::rows ? job.first_row + row : position);
    const int size = size_of(job.out.dtype);
    if (size == 1) return copy_as<std::uint8_t>(to_row, row);
    if (size == 2) return copy_as<std::uint16_t>(to_row, row);
    if (size == 4) return copy_as<std::uint32_t>(to_row, row);
    copy_as<std::uint64_t>(to_row, row);
  }
};

void portable_sort(Exec exec, const Sorting& job) {
  Scratch scratch(exec, job.name);
  // A thread works through its stretch alone, so that must stay short.
  constexpr std::int64_t kMostPicked = 256, kRowsPerPicked = 32;
  const std::int64_t k = job.kept.max_length;
  const bool picks = k <= kMostPicked && job.kept.total() < job.lists.total() / 4;
  const int shift =
      std::max(piece_shift_for(256), static_cast<int>(std::bit_width<std::uint64_t>(kRowsPerPicked * k - 1)));
  PickCandidates pick{.job = job, .shift = shift, .entries = nullptr, .candidates = nullptr};
  Lists lists = job.lists;
  if (picks) {
    pick.entries = scratch.take<std::int64_t>(job.lists.size + 1);
    const std::int64_t count = job.kept.total() + k * pick.cuts_until(job.lists.last);
    lists = Lists::of(
        made_level(exec, pick.entries, job.lists.size, count, k * ((job.lists.max_length >> pick.shift) + 2)));
  }
  SortPass pass{.job = job,
                .lists = lists,
                .from = scratch.take<SortItem>(lists.total()),
                .to = scratch.take<SortItem>(lists.total())};
  const auto run = [&](SortPass::Phase phase) {
    pass.phase = phase;
    launch(exec, job.name, pass);
    std::swap(pass.from, pass.to);
  };
  if (picks) {
    reach(Branch::sort_of_candidates);
    pick.candidates = pass.from;
    launch(exec, job.name, pick);
  } else {
    run(SortPass::kMakeKeys);
  }
  run(SortPass::kRank);
  for (; pass.sorted < lists.max_length; pass.sorted *= 2) {
    reach(Branch::sort_merged);
    run(SortPass::kMerge);
  }
  run(SortPass::kWrite);
}

}  // namespace serrate::detail
