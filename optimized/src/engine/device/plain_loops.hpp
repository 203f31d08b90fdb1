#pragma once

// A reduction or scan as plain loops, for a CPU without a SIMD path. A thread takes whole lists, and goes through their
// rows for a strip of columns at a time.

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "engine/device/elements.hpp"
#include "engine/device/folder.hpp"
#include "engine/lists/split.hpp"

namespace serrate::detail {

// kMostColumns is 1 where memory runs along the lists.
template <class Folder, int kMostColumns>
class PlainLoops {
 public:
  static void run(Exec exec, const ListJob& job, const Folder& folder) {
    const Loop outer = job.columns.outer();
    const Dim& inner = job.columns.dim[0];
    const std::int64_t strips_across = (inner.extent + kMostColumns - 1) / kMostColumns;
    const std::int64_t cost = 16 * std::min<std::int64_t>(inner.extent, kMostColumns);
    const auto take_stretch = [&](std::int64_t strip, const Stretch& stretch) {
      const std::int64_t column = strip % strips_across * kMostColumns;
      Steps at = outer.offsets(strip / strips_across);
      at.advance(inner.stride, column);
      const PlainLoops loops(job, folder, at,
                             static_cast<int>(std::min<std::int64_t>(inner.extent - column, kMostColumns)));
      for (std::int64_t list = stretch.first; list < stretch.last; ++list) loops.take(list);
    };
    for_each_stretch(exec, job.name, job.lists, outer.size * strips_across, cost, take_stretch);
  }

 private:
  using Element = typename Folder::Element;
  using Term = typename Folder::Term;
  using Partial = typename Folder::Partial;
  using Carried = typename Folder::Carried;
  static constexpr int kPieceRows = 256;

  PlainLoops(const ListJob& job, const Folder& folder, const Steps& at, int columns)
      : folder_(folder),
        lists_(job.lists),
        out_(job.operand[0]),
        x_(job.operand[1]),
        second_(job.operand[2]),
        at_(at),
        across_(job.columns.dim[0].stride),
        columns_(columns) {}

  int columns() const { return kMostColumns == 1 ? 1 : columns_; }

  // f(row, column, x, second)
  template <class F>
  void each(std::int64_t begin, std::int64_t end, const F& f) const {
    for (std::int64_t row = begin; row < end; ++row) {
      const std::byte* xs = x_.data + (at_[1] + folder_.rows.offset(folder_.rows.key(row)));
      const bool is_weighted = Folder::kSecond == Second::weight_if_any && second_.data != nullptr;
      const Term weight = is_weighted ? weight_at(row) : Term{1};
      for (int c = 0; c < columns(); ++c) {
        Term x = folder_.term(read<Element>(xs + c * across_[1]));
        if (is_weighted) x *= weight;
        Term second{};
        if constexpr (Folder::kSecond == Second::like_the_first)
          second = folder_.term(read<Element>(second_.at(at_[2] + c * across_[2], 0, row)));
        f(row, c, x, second);
      }
    }
  }

  Term weight_at(std::int64_t row) const {
    const std::byte* weight = second_.at(0, 0, row);
    return kIsShortFloat<Element> && second_.dtype == DType::f32 ? read<Term>(weight)
                                                                 : folder_.term(read<Element>(weight));
  }

  void put(std::int64_t row, int column, Term result) const {
    write_sum<Element>(out_.at(at_[0] + column * across_[0], 0, row), out_.dtype, result);
  }

  // then(row, column, the piece's partial up to there)
  template <class Then>
  void fold_piece(std::int64_t begin, std::int64_t end, Carried* results, const Then& then) const {
    Partial partials[kMostColumns];
    std::fill_n(partials, columns(), folder_.template identity<Partial>());
    if constexpr (ShiftsByLargest<Folder>) {
      each(begin, end,
           [&](std::int64_t, int c, Term x, Term) { partials[c].largest = folder_.larger(partials[c].largest, x); });
      bool was_seen[kMostColumns] = {};
      for (int c = 0; c < columns(); ++c) partials[c].rest = 0;
      each(begin, end, [&](std::int64_t, int c, Term x, Term) {
        const bool is_first = !was_seen[c] && folder_.larger(kLowest<Term>, x) == partials[c].largest;
        was_seen[c] |= is_first;
        partials[c].rest += folder_.shifted(x, partials[c].largest) - (is_first ? Term{1} : Term{0});
      });
    } else {
      each(begin, end, [&](std::int64_t row, int c, Term x, Term second) {
        partials[c] = folder_.join(partials[c], folder_.of_row(x, second, static_cast<int>(row - begin)));
        then(row, c, partials[c]);
      });
    }
    for (int c = 0; c < columns(); ++c) results[c] = folder_.carried(partials[c], begin);
  }

  void fold_long(std::int64_t begin, std::int64_t end, Carried* wholes) const {
    using Earlier = Before<Carried, 4>;
    Earlier before[kMostColumns];
    std::fill_n(before, columns(), Earlier::nothing(folder_));
    for (std::int64_t pieces = 1; begin < end; begin += kPieceRows, ++pieces) {
      fold_piece(begin, std::min(begin + kPieceRows, end), wholes, [&](std::int64_t row, int c, const Partial& own) {
        if constexpr (Folder::kYields == Yields::running) put(row, c, before[c].joined_with(folder_, own));
      });
      for (int c = 0; c < columns(); ++c) before[c].append(folder_, wholes[c], pieces);
    }
    for (int c = 0; c < columns(); ++c)
      wholes[c] = before[c].joined_with(folder_, folder_.template identity<Carried>());
  }

  void take(std::int64_t list) const {
    const std::int64_t begin = lists_[list], end = lists_[list + 1];
    Carried wholes[kMostColumns];
    if (end - begin > kPieceRows) {
      fold_long(begin, end, wholes);
    } else {
      fold_piece(begin, end, wholes, [&](std::int64_t row, int c, const Partial& own) {
        if constexpr (Folder::kYields == Yields::running) put(row, c, own);
      });
    }
    if constexpr (Folder::kYields == Yields::one_per_list) {
      for (int c = 0; c < columns(); ++c) {
        std::byte* to = out_.at(at_[0] + c * across_[0], list, 0);
        if (begin == end) {
          folder_.finish_empty(to);
        } else {
          folder_.finish(to, wholes[c], begin, end - begin);
        }
      }
    } else if constexpr (Folder::kYields == Yields::from_whole) {
      if (begin == end) return;
      for (int c = 0; c < columns(); ++c) wholes[c] = folder_.settled(wholes[c]);
      each(begin, end,
           [&](std::int64_t row, int c, Term x, Term second) { put(row, c, folder_.result(wholes[c], x, second)); });
    }
  }

  Folder folder_;
  Lists lists_;
  ListOperand out_, x_, second_;
  Steps at_, across_;
  int columns_;
};

}  // namespace serrate::detail
