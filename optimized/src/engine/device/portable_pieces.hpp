#pragma once

// Folds each list with a thread per column, for ops that do much work per row. A thread takes a short list, or a piece
// of a long one. The pieces' partial results are then joined in a fixed tree, so every run gives the same bits.

#include <algorithm>
#include <cstdint>

#include "engine/core/scratch.hpp"
#include "engine/device/elements.hpp"
#include "engine/device/launch.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

// A PieceFolder has a type Partial, and
//   fold(at, piece)           the Partial of some rows in the column at these offsets
//   join(earlier, later)
//   finish(at, piece, whole)  given the list's first piece, and the Partial of all of it
template <class PieceFolder>
class FoldPieces {
 public:
  static void run(Exec exec, const ListJob& job, const PieceFolder& folder, int shift) {
    Scratch scratch(exec, job.name);
    FoldPieces kernel(job, folder, shift);
    kernel.partials_ = scratch.take<Partial>(kernel.slots_ * job.columns.size);
    launch(exec, job.name, kernel);
    if (kernel.slots_ == 0) return;
    kernel.phase_ = kJoin;
    for (; job.lists.max_length >> shift >> (kernel.level_ + kFanShift) > 0; kernel.level_ += kFanShift) {
      reach(Branch::pieces_in_a_tree);
      launch(exec, job.name, kernel);
    }
    kernel.phase_ = kFinish;
    launch(exec, job.name, kernel);
  }

  std::int64_t threads() const { return (slots_ + (phase_ == kFold ? lists_.size : 0)) * columns_.count(); }

  SERRATE_INLINE void operator()(std::int64_t column) const {
    const std::int64_t unit = columns_.split(column);
    const Piece piece = unit < slots_ ? lists_.piece_in(unit, shift_) : lists_.whole_if_short(unit - slots_, shift_);
    if (piece.count == 0) return;
    Partial* first = unit < slots_ ? partials_ + (unit - piece.index) * columns_.count() + column : nullptr;
    if (phase_ == kJoin) return join_group(first, piece.index);
    if (phase_ == kFinish && piece.index > 0) return;

    const Steps at = columns_.offsets(column);
    if (phase_ == kFold && piece.count > 1) {
      first[piece.index * columns_.count()] = folder_.fold(at, piece);
    } else {
      folder_.finish(at, piece, phase_ == kFold ? folder_.fold(at, piece) : prefix(first, piece.count));
    }
  }

 private:
  using Partial = typename PieceFolder::Partial;
  enum Phase : std::uint8_t { kFold, kJoin, kFinish };
  static constexpr int kFanShift = 3;

  FoldPieces(const ListJob& job, const PieceFolder& folder, int shift)
      : folder_(folder), lists_(job.lists), columns_(job.columns), slots_(job.lists.slots(shift)), shift_(shift) {}

  // The last slot of each whole group of 8, 64, 512... comes to hold the group's result.
  SERRATE_INLINE void join_group(Partial* first, std::int64_t index) const {
    const std::int64_t span = std::int64_t{1} << level_;
    if (((index + 1) & ((span << kFanShift) - 1)) != 0) return;
    Partial total = first[index * columns_.count()];
    SERRATE_NO_UNROLL
    for (int back = 1; back < 1 << kFanShift; ++back) {
      total = folder_.join(first[(index - back * span) * columns_.count()], total);
    }
    first[index * columns_.count()] = total;
  }

  // The first `count` pieces, by the largest groups that fit. There is at least one.
  SERRATE_INLINE Partial prefix(const Partial* first, std::int64_t count) const {
    Partial total = first[(count - 1) * columns_.count()];
    std::int64_t span = 1;
    while (true) {
      while (span >> level_ == 0 && (count & ((span << kFanShift) - 1)) == 0) span <<= kFanShift;
      count -= span;
      if (count == 0) return total;
      total = folder_.join(first[(count - 1) * columns_.count()], total);
    }
  }

  PieceFolder folder_;
  Lists lists_;
  Columns columns_;
  std::int64_t slots_;
  int shift_;
  Partial* partials_ = nullptr;
  Phase phase_ = kFold;
  int level_ = 0;
};

template <class PieceFolder>
void fold_in_pieces(Exec exec, const ListJob& job, const PieceFolder& folder, std::int64_t piece_rows = 0) {
  FoldPieces<PieceFolder>::run(exec, job, folder, piece_shift_for(std::max<std::int64_t>(piece_rows, 32)));
}

}  // namespace serrate::detail
