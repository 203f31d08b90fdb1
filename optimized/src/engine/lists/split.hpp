#pragma once

// The splitter: it gives the host's threads even shares of per-list work, however skewed the lengths, and cuts a share
// into batches.

#include <algorithm>
#include <cstdint>

#include "engine/core/chunks.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

// The offsets of lists [first, first + count) as a plain array, which is `buffer` unless they already are one.
const std::int64_t* plain_entries(const Lists& lists, std::int64_t first, std::int64_t count, std::int64_t* buffer);

// A thread's share: rows [begin, end), and the lists [first, last) that start in them.
struct Stretch {
  std::int64_t first, last;
  std::int64_t begin, end;

  // The list before `first` may have rows here too.
  std::int64_t first_with_rows() const { return std::max<std::int64_t>(first - 1, 0); }
};

// The list that has a unit.
std::int64_t list_of_unit(const Lists& lists, std::int64_t unit);

// Of units [begin, end).
Stretch stretch_of(const Lists& lists, std::int64_t begin, std::int64_t end);

// Calls f(strip's index, stretch) in parallel. `cost` is the work per row of a strip.
template <class F>
void for_each_stretch(Exec exec, const char* op, const Lists& lists, std::int64_t strips, std::int64_t cost,
                      const F& f) {
  constexpr std::int64_t kCostPerList = 64;
  const std::int64_t units = lists.units();
  if (units == 0) return;
  cost += kCostPerList * lists.size / units;
  for_each_chunk(exec, op, strips * units, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t strip = begin / units; strip * units < end; ++strip) {
      f(strip,
        stretch_of(lists, std::max<std::int64_t>(begin - strip * units, 0), std::min(end - strip * units, units)));
    }
  });
}

struct BatchLimits {
  std::int64_t lists, rows;

  // How many lists the next batch should try, after one of that size. A search for its end would wait for memory.
  std::int64_t next_guess(std::int64_t lists_before, std::int64_t rows_before) const {
    if (rows_before * lists <= rows * lists_before) return lists;
    return std::max<std::int64_t>(lists_before * (rows - rows / 8) / rows_before, 1);
  }
};

// Calls f(first list, number of lists, begin, end) on rows [begin, end) of the stretch, a limited number of both at a
// time.
template <class F>
void for_each_batch_of_rows(const Lists& lists, const Stretch& stretch, BatchLimits most, const F& f) {
  for (std::int64_t list = stretch.first_with_rows(), begin = stretch.begin, guess = most.lists; begin < stretch.end;) {
    const std::int64_t reached = std::min(guess, stretch.last - list);
    const std::int64_t end = std::min({begin + most.rows, stretch.end, lists[list + reached]});
    if (end <= begin) {
      list += reached;
      guess = most.lists;
      continue;
    }
    const std::int64_t last =
        end == lists[list + reached] ? list + reached - 1 : last_at_most(lists, list, reached, end - 1);
    f(list, last + 1 - list, begin, end);
    guess = most.next_guess(last + 1 - list, end - begin);
    list = lists[last + 1] > end ? last : last + 1;
    begin = end;
  }
}

// The same, with the last `tail` rows in batches of their own. Only a batch with rows after it may spill past its end.
template <class F>
void for_each_batch_and_tail(const Lists& lists, const Stretch& stretch, BatchLimits most, std::int64_t tail,
                             const F& f) {
  Stretch body = stretch, rest = stretch;
  body.end = rest.begin = std::max(stretch.begin, stretch.end - tail);
  if (body.end > body.begin && tail > 0) rest.first = lists.list_of(rest.begin) + 1;
  for (const Stretch& part : {body, rest}) for_each_batch_of_rows(lists, part, most, f);
}

// Calls f(first list, number of lists, begin, end) on whole lists [first, last). A batch keeps to the limits, unless it
// is one list.
template <class F>
void for_each_batch_of_lists(const Lists& lists, std::int64_t first, std::int64_t last, BatchLimits most, const F& f) {
  constexpr std::int64_t kMostLanes = 16;  // kernels take that many lists at a time
  for (std::int64_t count = 0, guess = most.lists; first < last; first += count) {
    const std::int64_t begin = lists[first];
    count = std::min(guess, last - first);
    if (lists[first + count] - begin > most.rows)
      count = std::max<std::int64_t>(last_at_most(lists, first, count, begin + most.rows) - first, 1);
    if (count > kMostLanes && first + count < last) count &= -kMostLanes;
    const std::int64_t end = lists[first + count];
    f(first, count, begin, end);
    guess = most.next_guess(count, end - begin);
  }
}

}  // namespace serrate::detail
