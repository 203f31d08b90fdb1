#pragma once

// The portable kernel of the ops that fold each list. A thread takes one column of a short list, or of a piece of a
// long one. The pieces' partial results are then joined in a fixed tree, so every run gives the same bits.

#include <algorithm>
#include <cstdint>

#include "core/dtypes.hpp"
#include "core/scratch.hpp"
#include "lists/lists.hpp"
#include "portable/grid.hpp"
#include "portable/launch.hpp"
#include "portable/packet.hpp"

namespace serrate::detail {

template <class T>
SERRATE_INLINE T read(const std::byte* from) {
  return *reinterpret_cast<const T*>(from);
}

template <class T>
SERRATE_INLINE void write(std::byte* to, T value) {
  *reinterpret_cast<T*>(to) = value;
}

// Calls f(i, element) in order. Contiguous elements come in packets.
template <class T, class F>
SERRATE_INLINE void for_each_element(std::byte* first, std::int64_t step, std::int64_t count, F f) {
  constexpr int kLanes = kPacketBytes / sizeof(T);
  using Elements = Packet<T, kLanes>;
  for (std::int64_t i = 0; i < count;) {
    const Operand here{first + i * step, 0, sizeof(T)};
    if (i + kLanes <= count && Elements::is_wide(here, 0, step, Elements::kAllLanes)) {
      const auto words = read<typename Elements::Wide>(here.data);
      const auto packet = bit_cast<Elements>(words);
      SERRATE_UNROLL
      for (int lane = 0; lane < kLanes; ++lane) f(i + lane, packet.lane[lane]);
      i += kLanes;
    } else {
      f(i++, read<T>(here.data));
    }
  }
}

// Numbers the threads of a kernel by unit and column, with the columns fastest.
class Columns {
 public:
  explicit Columns(const Loop& loop) : count_(loop.size), divisor_(loop.size) {
    Operand whole_elements[kMaxOperands];
    std::ranges::fill(whole_elements, Operand{nullptr, 0, 1});
    grid_ = Grid(loop, whole_elements, 0, 1);
  }

  SERRATE_INLINE std::int64_t count() const { return count_; }
  // Returns the unit, and leaves the column in `thread`.
  SERRATE_INLINE std::int64_t split(std::int64_t& thread) const { return divisor_.split(thread); }
  SERRATE_INLINE Steps offsets(std::int64_t column) const { return grid_.place<1>(column).at; }

 private:
  Grid grid_;
  std::int64_t count_;
  Divisor divisor_;
};

// A Folder has a type Partial, and
//   fold(at, piece)                    the Partial of some rows in the column at these offsets
//   join(earlier, later)               and Partial{} joins as nothing
//   finish(at, piece, before, whole)   given the Partials of the rows before the piece and of all its list
// With kEachPiece every piece of a long list is finished, and otherwise only the first.
template <class Folder>
class FoldKernel {
 public:
  static void run(Exec exec, const ListJob& job, const Folder& folder, int shift) {
    Scratch scratch(exec, job.name);
    FoldKernel kernel(job, folder, shift);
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
    const Piece piece = unit < slots_ ? lists_.piece_in(unit, shift_) : short_list(unit - slots_);
    if (piece.count == 0) return;
    Partial* first = unit < slots_ ? partials_ + (unit - piece.index) * columns_.count() + column : nullptr;
    if (phase_ == kJoin) return join_group(first, piece.index);
    if (phase_ == kFinish && !Folder::kEachPiece && piece.index > 0) return;

    const Steps at = columns_.offsets(column);
    const Partial whole = phase_ == kFold ? folder_.fold(at, piece) : prefix(first, piece.count);
    if (phase_ == kFold && piece.count > 1) {
      first[piece.index * columns_.count()] = whole;
    } else {
      folder_.finish(at, piece, Folder::kEachPiece ? prefix(first, piece.index) : Partial{}, whole);
    }
  }

 private:
  using Partial = typename Folder::Partial;
  enum Phase : std::uint8_t { kFold, kJoin, kFinish };
  static constexpr int kFanShift = 3;

  FoldKernel(const ListJob& job, const Folder& folder, int shift)
      : folder_(folder), lists_(job.lists), columns_(job.columns), slots_(job.lists.slots(shift)), shift_(shift) {}

  SERRATE_INLINE Piece short_list(std::int64_t list) const {
    const std::int64_t begin = lists_[list];
    const std::int64_t end = lists_[list + 1];
    return {list, begin, end, 0, Lists::is_long(end - begin, shift_) ? 0 : 1};
  }

  // The last slot of each whole group of 8, 64, 512... comes to hold the group's result.
  SERRATE_INLINE void join_group(Partial* first, std::int64_t index) const {
    const std::int64_t span = std::int64_t{1} << level_;
    if (((index + 1) & ((span << kFanShift) - 1)) != 0) return;
    Partial total{};
    SERRATE_NO_UNROLL
    for (int back = (1 << kFanShift) - 1; back >= 0; --back) {
      total = folder_.join(total, first[(index - back * span) * columns_.count()]);
    }
    first[index * columns_.count()] = total;
  }

  // The first `count` pieces, by the largest groups that fit.
  SERRATE_INLINE Partial prefix(const Partial* first, std::int64_t count) const {
    Partial total{};
    std::int64_t span = std::int64_t{1} << level_;
    for (std::int64_t done = 0; done < count; done += span) {
      while (done + span > count) span >>= kFanShift;
      total = folder_.join(total, first[(done + span - 1) * columns_.count()]);
    }
    return total;
  }

  Folder folder_;
  Lists lists_;
  Columns columns_;
  std::int64_t slots_;
  int shift_;
  Partial* partials_ = nullptr;
  Phase phase_ = kFold;
  int level_ = 0;
};

template <class Folder>
void fold_portably(Exec exec, const ListJob& job, const Folder& folder, std::int64_t piece_rows = 0) {
  FoldKernel<Folder>::run(exec, job, folder, piece_shift_for(std::max<std::int64_t>(piece_rows, 32)));
}

}  // namespace serrate::detail
