#pragma once

// Splits per-list work between the host's threads by rows, however skewed the lengths.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "engine/core/chunks.hpp"
#include "engine/simd/copy_block.hpp"
#include "engine/walk/lists.hpp"

namespace serrate::detail {

// Neighbouring columns, which a kernel handles together.
struct Strip {
  Steps at;
  std::int64_t width;
};

// Cuts the first dimension of the columns into strips of at most `widest`.
class Strips {
 public:
  Strips(const Loop& columns, std::int64_t widest);

  std::int64_t size() const { return per_run_ * outer_.size; }
  std::int64_t width() const { return width_; }
  Strip operator[](std::int64_t index) const;

 private:
  Dim run_;
  Loop outer_;
  std::int64_t per_run_, width_;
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

// An op that folds the rows of each list. Long lists go through the last three functions, each step after the last.
class ListFolder {
 public:
  virtual void whole(const Strip& strip, std::int64_t first, std::int64_t last) const = 0;
  virtual void fold(const Strip& strip, const Piece& piece, std::byte* partial) const = 0;
  // Given a list's first piece. The partial results of the others follow it.
  virtual void join(const Strip& strip, const Piece& piece, std::byte* partial) const = 0;
  virtual void finish(const Strip& /*strip*/, const Piece& /*piece*/, const std::byte* /*partial*/) const {}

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
  using Wrapping = std::conditional_t<std::is_integral_v<A>, std::uint64_t, A>;
  const auto add = [&](std::int64_t span, std::int64_t first) {
    for (std::int64_t i = first; i < count; i += 2 * span) {
      auto* to = reinterpret_cast<Wrapping*>(partials + i * step);
      const auto* from = reinterpret_cast<const Wrapping*>(partials + (i - span) * step);
      for (std::int64_t column = 0; column < width; ++column) to[column] += from[column];
    }
  };
  std::int64_t span = 1;
  for (; span < count; span *= 2) add(span, 2 * span - 1);
  while ((span /= 2) > 0) add(span, 3 * span - 1);
}

}  // namespace serrate::detail
