#pragma once

// The loop over lists and their columns.

#include "bench/loops/forms.hpp"

namespace bench::loops {

// Some columns of one list, which has rows [begin, end).
template <class F>
struct Block {
  Index list, begin, end, first, count;

  SERRATE_INLINE Index width() const { return F::kColumns > 0 || F::kByColumns ? F::kBlock : count; }
  SERRATE_INLINE Index length() const { return end - begin; }

  // Calls f(column, its place in the block).
  template <class Body>
  SERRATE_INLINE void each_column(const Body& f) const {
    for (Index c = 0; c < width(); ++c) f(first + c, c);
  }

  // Calls f(row, column, its place in the block).
  template <class Body>
  SERRATE_INLINE void pass(const Body& f) const {
    for (Index row = begin; row < end; ++row) {
      for (Index c = 0; c < width(); ++c) f(row, first + c, c);
    }
  }

  // Calls f(row, column) for rows [from, to) of a block of each_list. Packed rows take one flat loop, in which the
  // column runs on into the later rows, so all of f's operands must be that wide.
  template <class Body>
  SERRATE_INLINE void along_memory(Index from, Index to, const Body& f) const {
    if constexpr (F::kOrder == Order::right) {
      for (Index i = 0, elements = (to - from) * width(); i < elements; ++i) f(from, i);
    } else {
      for (Index row = from; row < to; ++row) {
        for (Index c = 0; c < width(); ++c) f(row, first + c);
      }
    }
  }

  template <class C>
  SERRATE_INLINE void fill(C* numbers, C value) const {
    for (Index c = 0; c < width(); ++c) numbers[c] = value;
  }
};

enum class Empty : std::uint8_t { visit, skip };

// A function of its own on the host, or the loop around it would push its counters out of the registers.
template <class F, Empty kEmpty, class Offsets, class Body>
#if !SERRATE_DEVICE_PASS
[[gnu::noinline, gnu::flatten]]
#endif
SERRATE_HOST_DEVICE void in_lists(Index first_list, Index last_list, Offsets offsets, Index first_column,
                                  Index last_column, Index columns, const Body& f) {
  const Body own = f;  // which no store can change
  for (Index list = first_list; list < last_list; ++list) {
    const Index begin = offsets[list], end = offsets[list + 1];
    if (kEmpty == Empty::skip && begin == end) continue;
    if constexpr (F::kByColumns) {
      for (Index column = first_column; column < last_column; ++column) own(Block<F>{list, begin, end, column, 1});
    } else {
      own(Block<F>{list, begin, end, 0, columns});
    }
  }
}

// Calls f(block) with all columns of each list. Many columns in LayoutLeft come one by one. Unless the lists are nearly
// empty, a few columns then take all lists before the next few do, and so stay in the cache.
template <class F, Empty kEmpty, class Offsets, class Body>
void each_list(Index lists, Offsets offsets, Index columns, const Body& f) {
  constexpr Index kFew = 8, kLeastMeanLength = 2;
  each_range(
      lists, LOOP_BODY(Index first_list, Index last_list) {
        const Index passes = F::kByColumns ? columns : 1;
        const bool have_rows = offsets[last_list] - offsets[first_list] >= kLeastMeanLength * (last_list - first_list);
        const Index together = have_rows ? kFew : passes;
        for (Index group = 0; group < passes; group += together) {
          const Index last = passes - group < together ? passes : group + together;
          in_lists<F, kEmpty>(first_list, last_list, offsets, group, last, columns, f);
        }
      });
}

template <class F, Empty kEmpty = Empty::visit, class Body>
void each_list(const Operands& p, Index columns, const Body& f) {
  each_list<F, kEmpty>(p.lists.level[0].size, Numbers(p.lists.level[0]), columns, f);
}

// The same with at most F::kBlock columns, for loops that keep something for each.
template <class F, Empty kEmpty = Empty::visit, class Body>
void each_block(const Operands& p, Index columns, const Body& f) {
  if constexpr (F::kIsWide) {
    each_list<F, kEmpty>(
        p, columns, LOOP_BODY(Block<F> block) {
          for (; block.first < columns; block.first += F::kBlock) {
            block.count = F::block(columns - block.first);
            f(block);
          }
        });
  } else {
    each_list<F, kEmpty>(p, columns, f);
  }
}

// A block's part of a table with a row per list. A few columns are copied, or each store would make the loop read them
// again.
template <class T, class F>
class RowOfList {
 public:
  SERRATE_INLINE RowOfList(const Table<const T, F>& table, Index list, Index first) : row_(&table(list, first)) {
    if constexpr (!F::kIsWide) {
      for (Index c = 0; c < F::kBlock; ++c) copy_[c] = Computed<T>(table(list, first + c));
    }
  }

  SERRATE_INLINE Computed<T> operator[](Index c) const { return F::kIsWide ? Computed<T>(row_[c]) : copy_[c]; }

 private:
  const T* row_;
  Computed<T> copy_[F::kIsWide ? 1 : F::kBlock] = {};
};

}  // namespace bench::loops
