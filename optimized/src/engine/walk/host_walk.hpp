#pragma once

// Splits per-list work between the host's threads by rows, however skewed the lengths.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "engine/core/chunks.hpp"
#include "engine/simd/copy_block.hpp"
#include "engine/walk/lists.hpp"

namespace serrate::detail {

// Neighbouring columns, which a kernel handles together.
struct Strip {
  Steps at;
  std::int64_t width;
};

// Cuts the first dimension of the columns into strips of at most `widest`, which is 1 or at least 128. Then each of
// several strips is wider than a vector.
class Strips {
 public:
  Strips(const Loop& columns, std::int64_t widest);

  std::int64_t size() const { return per_run_ * outer_.size; }
  std::int64_t width() const { return width_; }  // of the widest
  Strip operator[](std::int64_t index) const;

 private:
  Dim run_;
  Loop outer_;
  std::int64_t unit_, units_, per_run_, width_;  // strips are cut between units of columns
};

inline Plane rows_in(const ListJob& job, int operand, const Strip& strip, std::int64_t list, std::int64_t row) {
  const ListOperand& of = job.operand[operand];
  return {of.at(strip.at[operand], list, row), job.columns.dim[0].stride[operand], of.per_row};
}

// The offsets of lists [first, first + count) as a plain array, which is `buffer` unless they already are one.
const std::int64_t* plain_entries(const Lists& lists, std::int64_t first, std::int64_t count, std::int64_t* buffer);

// A thread's share: rows [begin, end), and the lists [first, last) that start in them.
struct Stretch {
  std::int64_t first, last;
  std::int64_t begin, end;

  // The list before `first` may have rows here too.
  std::int64_t first_with_rows() const { return std::max<std::int64_t>(first - 1, 0); }
};

// Each row and each list is one unit.
Stretch stretch_of(const Lists& lists, std::int64_t begin, std::int64_t end);

// Calls f(strip's index, stretch) in parallel. `cost` is the work per row of a strip.
template <class F>
void for_each_stretch(Exec exec, const char* op, const Lists& lists, std::int64_t strips, std::int64_t cost,
                      const F& f) {
  constexpr std::int64_t kCostPerList = 64;
  const std::int64_t units = lists.total() + lists.size;
  if (units == 0) return;
  cost += kCostPerList * lists.size / units;
  for_each_chunk(exec, op, strips * units, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t strip = begin / units; strip * units < end; ++strip) {
      f(strip,
        stretch_of(lists, std::max<std::int64_t>(begin - strip * units, 0), std::min(end - strip * units, units)));
    }
  });
}

// Calls f(first list, number of lists, begin, end) on rows [begin, end) of the stretch, a limited number of both at a
// time.
template <class F>
void for_each_batch_of_rows(const Lists& lists, const Stretch& stretch, std::int64_t most, const F& f) {
  for (std::int64_t list = stretch.first_with_rows(), begin = stretch.begin; begin < stretch.end;) {
    const std::int64_t reached = std::min(most, stretch.last - list);
    const std::int64_t end = std::min({begin + most, stretch.end, lists[list + reached]});
    if (end <= begin) {
      list += reached;
      continue;
    }
    const std::int64_t last = last_at_most(lists, list, reached, end - 1);
    f(list, last + 1 - list, begin, end);
    list = lists[last + 1] > end ? last : last + 1;
    begin = end;
  }
}

// The same, with the last `tail` rows in batches of their own. Only a batch with rows after it may spill past its end.
template <class F>
void for_each_batch_and_tail(const Lists& lists, const Stretch& stretch, std::int64_t most, std::int64_t tail,
                             const F& f) {
  Stretch body = stretch, rest = stretch;
  body.end = rest.begin = std::max(stretch.begin, stretch.end - tail);
  if (body.end > body.begin) rest.first = lists.list_of(rest.begin) + 1;
  for (const Stretch& part : {body, rest}) for_each_batch_of_rows(lists, part, most, f);
}

// How many whole lists from `first` on fit the limits. It is at least one.
inline std::int64_t lists_that_fit(const Lists& lists, std::int64_t first, std::int64_t most_lists,
                                   std::int64_t most_rows) {
  const std::int64_t last_row = lists[first] + most_rows;
  if (lists[first + most_lists] <= last_row) return most_lists;
  return std::max<std::int64_t>(last_at_most(lists, first, most_lists, last_row) - first, 1);
}

// An op that folds the rows of each list. Long lists go through the last three functions, each step after the last.
class ListFolder {
 public:
  virtual void whole(const Strip& strip, std::int64_t first, std::int64_t last) const = 0;
  virtual void fold(const Strip& strip, const Piece& piece, std::byte* partial) const = 0;
  // Given a list's first piece. The partial results of the others follow it.
  virtual void join(const Strip& strip, const Piece& piece, std::byte* partial) const = 0;
  virtual void finish(const Strip& /*strip*/, const Piece& /*piece*/, const std::byte* /*partial*/) const {}
  // All three for a long list that one thread has to itself, with room for its partial results.
  virtual void in_turn(const Lists& lists, const Strip& strip, std::int64_t list, std::byte* partials) const;

  int piece_shift = 0;
  std::int64_t partial_bytes = 0;
  std::int64_t row_cost = 0;
  bool finishes = false;

 protected:
  ~ListFolder() = default;
};

void fold_lists(Exec exec, const ListJob& job, const Strips& strips, const ListFolder& folder);

// Replaces each of `count` partial sums by the sum up to it, in a tree (Brent and Kung, 1982).
template <class A>
void scan_partials(std::byte* partials, std::int64_t step, std::int64_t count, std::int64_t width) {
  const auto add = [&](std::int64_t span, std::int64_t first) {
    for (std::int64_t i = first; i < count; i += 2 * span) {
      auto* to = reinterpret_cast<A*>(partials + i * step);
      const auto* from = reinterpret_cast<const A*>(partials + (i - span) * step);
      for (std::int64_t column = 0; column < width; ++column) to[column] += from[column];
    }
  };
  std::int64_t span = 1;
  for (; span < count; span *= 2) add(span, 2 * span - 1);
  while ((span /= 2) > 0) add(span, 3 * span - 1);
}

}  // namespace serrate::detail
