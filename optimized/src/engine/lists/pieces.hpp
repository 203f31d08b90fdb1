#pragma once

// Long lists are folded in pieces, whose partial results are joined in an order that the threads do not change.

#include <cstddef>
#include <cstdint>

#include "engine/lists/split.hpp"
#include "engine/lists/strips.hpp"

namespace serrate::detail {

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

void fold_lists(Exec exec, const char* op, const Lists& lists, const Strips& strips, const ListFolder& folder);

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
