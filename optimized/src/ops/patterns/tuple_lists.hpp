#pragma once

// A pattern's lists as the host sees them: how many tuples each has, and where a long one is cut.

#include <algorithm>
#include <cstdint>

#include <serrate/detail/pattern_job.hpp>

#include "engine/walk/lists.hpp"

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
  explicit TupleLists(const Job& job) : tuples(job.tuples), a(Lists::of(job.a)), b(Lists::of(job.b)) {}

  std::int64_t tuples_in(std::int64_t list) const { return count_tuples(tuples, rows(a, list), rows(b, list)); }
  std::int64_t most_tuples() const { return count_tuples(tuples, {0, a.max_length}, {0, b.max_length}); }

  // A list's pieces depend on its own tuples alone, so its result depends on neither the threads nor its neighbours.
  bool is_long(std::int64_t count) const { return count >= 2 * least_piece_; }
  std::int64_t piece_size(std::int64_t count) const { return std::max(least_piece_, (count - 1) / kMostPieces + 1); }
  std::int64_t pieces(std::int64_t count) const { return (count - 1) / piece_size(count) + 1; }
  std::int64_t most_pieces() const {
    return is_long(most_tuples()) ? std::min(most_tuples() / least_piece_ + 1, kMostPieces) : 0;
  }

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

  std::int64_t least_piece_ = std::min<std::int64_t>(512, tuning().piece_rows);
};

// Calls loops.whole on lists [first, last), none of which is long.
void run_short_lists(const TupleLists& lists, std::int64_t first, std::int64_t last, const HostLoops& loops,
                     bool may_list_visits);

}  // namespace serrate::detail::patterns
