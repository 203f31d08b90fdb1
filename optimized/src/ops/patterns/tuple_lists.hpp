#pragma once

// A pattern's lists as the host sees them: how many tuples each has, and where a long one is cut.

#include <algorithm>
#include <bit>
#include <cstdint>

#include <serrate/detail/listed_tuples.hpp>
#include <serrate/detail/pattern_job.hpp>

#include "engine/lists/lists.hpp"

namespace serrate::detail::patterns {

// Calls f with the type of tuples that are not elements.
template <class F>
auto with_tuples(Tuples tuples, const F& f) {
  switch (tuples) {
  case Tuples::elements: break;
  case Tuples::pairs: return f(OfCombinations<2>());
  case Tuples::triples: return f(OfCombinations<3>());
  case Tuples::quadruples: return f(OfCombinations<4>());
  case Tuples::cross: return f(OfCross());
  }
  unreachable();
}

class TupleLists {
 public:
  // A small job of costly code needs threads too, so it has smaller batches and pieces.
  explicit TupleLists(const Job& job) : tuples(job.tuples), a(Lists::of(job.a)), b(Lists::of(job.b)) {
    constexpr std::int64_t kLeastParts = 16, kLargestPart = 4096;
    const std::int64_t units = std::max(a.size * (typical_tuples(0, a.size) + 1), most_tuples());
    const std::int64_t part = std::clamp(units / kLeastParts, kSmallestPart, kLargestPart);
    batch_tuples_ = tuned_limit(part, kSmallestPart);
    least_piece_ = std::min({part, job.is_dense ? kLargestPart : kMostListed / 2, tuning().piece_rows});
  }

  static constexpr std::int64_t kSmallestPart = 64;

  std::int64_t tuples_in(std::int64_t list) const { return count_tuples(tuples, rows(a, list), rows(b, list)); }
  std::int64_t most_tuples() const { return count_tuples(tuples, {0, a.max_length}, {0, b.max_length}); }

  // A list's pieces follow from the offsets alone, so its result does not depend on the threads.
  bool is_long(std::int64_t count) const { return count >= 2 * least_piece_; }
  std::int64_t piece_size(std::int64_t count) const { return std::max(least_piece_, (count - 1) / kMostPieces + 1); }
  std::int64_t pieces(std::int64_t count) const { return (count - 1) / piece_size(count) + 1; }
  std::int64_t most_pieces() const {
    return is_long(most_tuples()) ? std::min(most_tuples() / least_piece_ + 1, kMostPieces) : 0;
  }

  // Short lists go to the user's loops in batches, and threads part only between those. Each Batch::kMostLists lists
  // are cut into batches of one size, which follows from their mean length.
  std::int64_t batch_size(std::int64_t list) const {
    const std::int64_t first = list & -Batch::kMostLists;
    const std::int64_t count = std::min<std::int64_t>(Batch::kMostLists, a.size - first);
    const std::int64_t fitting = batch_tuples_ / (typical_tuples(first, count) + 1);
    return static_cast<std::int64_t>(
        std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(fitting, 1, Batch::kMostLists)));
  }
  std::int64_t batch_start(std::int64_t list) const { return list < a.size ? list & -batch_size(list) : a.size; }

  TupleRange piece(std::int64_t list, std::int64_t index) const {
    const std::int64_t count = tuples_in(list);
    const std::int64_t size = piece_size(count);
    return {.list = list,
            .a = rows(a, list),
            .b = rows(b, list),
            .from = index * size,
            .to = std::min((index + 1) * size, count)};
  }

  Tuples tuples;
  Lists a, b;

 private:
  static constexpr std::int64_t kMostPieces = 1024;

  static Rows rows(const Lists& lists, std::int64_t list) { return {lists[list], lists[list + 1]}; }

  // Of a list with the mean length of those.
  std::int64_t typical_tuples(std::int64_t first, std::int64_t count) const {
    const auto typical = [&](const Lists& lists) { return Rows{0, (lists[first + count] - lists[first]) / count}; };
    return count_tuples(tuples, typical(a), typical(b));
  }

  std::int64_t least_piece_, batch_tuples_;
};

// Calls loops.whole on lists [first, last), none of which is long. Each end is that of a batch or of a long list.
void run_short_lists(const TupleLists& lists, std::int64_t first, std::int64_t last, const HostLoops& loops);

}  // namespace serrate::detail::patterns
