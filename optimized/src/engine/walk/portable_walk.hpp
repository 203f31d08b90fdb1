#pragma once

// The portable kernel of the ops that fold each list. A thread takes one column of a short list, or of a piece of a
// long one. The pieces' partial results are then joined in a fixed tree, so every run gives the same bits.

#include <algorithm>
#include <cstdint>

#include "engine/core/convert.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/core/scratch.hpp"
#include "engine/portable/grid.hpp"
#include "engine/portable/launch.hpp"
#include "engine/portable/packet.hpp"
#include "engine/walk/lists.hpp"

namespace serrate::detail {

template <class T>
SERRATE_INLINE T read(const std::byte* from) {
  return *reinterpret_cast<const T*>(from);
}

template <class T>
SERRATE_INLINE void write(std::byte* to, T value) {
  *reinterpret_cast<T*>(to) = value;
}

// What was added up in A, as an element T or, where the caller asked for that, as it is.
template <class T, class A>
SERRATE_INLINE void write_sum(std::byte* to, DType dtype, A sum) {
  if (sizeof(T) < sizeof(A) && size_of(dtype) == sizeof(A)) return write(to, sum);
  write(to, convert<T>(sum));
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
  explicit Columns(const Loop& loop) : grid_(loop), count_(loop.size), divisor_(loop.size) {}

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
//   fold(at, piece)           the Partial of some rows in the column at these offsets
//   join(earlier, later)
//   finish(at, piece, whole)  given the Partial of all its list
// What it finishes of a long list is one of these.
enum class Finishes : std::uint8_t {
  first_piece,
  each_piece,
  each_prefix,  // finish(at, piece, before, through), given the Partials up to the piece's start and to its end
};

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
    if (phase_ == kFinish && Folder::kFinishes == Finishes::first_piece && piece.index > 0) return;

    const Steps at = columns_.offsets(column);
    if (phase_ == kFold && piece.count > 1) {
      first[piece.index * columns_.count()] = folder_.fold(at, piece);
    } else if constexpr (Folder::kFinishes != Finishes::each_prefix) {
      folder_.finish(at, piece, phase_ == kFold ? folder_.fold(at, piece) : prefix(first, piece.count));
    } else {
      const Partial nothing = Folder::kNothing;
      folder_.finish(at, piece, piece.index > 0 ? prefix(first, piece.index) : nothing,
                     piece.count > 1 ? prefix(first, piece.index + 1) : nothing);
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
    return {.list = list, .begin = begin, .end = end, .index = 0, .count = Lists::is_long(end - begin, shift_) ? 0 : 1};
  }

  // The last slot of each whole group of 8, 64, 512... comes to hold the group's result.
  //
  // Both functions join from the right. A longer prefix then differs from a shorter one only in its innermost term, so
  // sums of terms that are not negative never fall from piece to piece (Sklansky, 1960).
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
