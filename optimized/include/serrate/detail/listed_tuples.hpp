#pragma once

// The tuples of short lists written out, without a branch on the lengths, so that one loop can take them all.

#include <cstdint>

#include <serrate/detail/pattern_job.hpp>

namespace serrate::detail::patterns {

inline constexpr std::int64_t kMostListed = 1024;  // more than a list that is not long has
inline constexpr std::int64_t kListedAtOnce = 16;  // a store may spill past its list, and later lists overwrite that
inline constexpr std::int64_t kListedMultiple = 8;

// The rows of some lists of a batch.
struct ListedRows {
  std::int64_t last_list;  // in the batch, after those that fit
  std::int64_t first_row, count;

  ListedRows(const Batch& batch, std::int64_t first_list) : last_list(batch.count), first_row(batch.a[first_list]) {
    while (batch.a[last_list] - first_row > kMostListed) last_list -= (last_list - first_list + 3) / 4;
    count = batch.a[last_list] - first_row;
  }
};

// Each value's list in its batch.
using ListNumbers = std::uint8_t[kMostListed + 2 * kListedAtOnce];

// It has one plain store, so that the compiler drops it if the user's code ignores its list and position.
template <int kAtOnce>
void number_lists_by(const std::int64_t* starts, std::int64_t first_list, std::int64_t last_list, ListNumbers& lists) {
  // NOLINTNEXTLINE(modernize-use-using): an alias would drop the attribute
  typedef std::uint64_t Words __attribute__((vector_size(kAtOnce)));
  struct [[gnu::packed, gnu::may_alias]] Unaligned {
    Words words;
  };
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  const std::int64_t first = starts[first_list];
  Words number = Words() + kOnes * first_list;
  for (std::int64_t list = first_list, end = 0; list < last_list; ++list, number += kOnes) {
    std::int64_t at = end;
    end = starts[list + 1] - first;
    do {
      reinterpret_cast<Unaligned*>(lists + at)->words = number;
    } while (__builtin_expect((at += kAtOnce) < end, false));
  }
}

// Most lists take no branch.
inline void number_lists(const std::int64_t* starts, std::int64_t first_list, std::int64_t last_list,
                         ListNumbers& lists) {
  constexpr std::int64_t kShortMean = 6;
  if (starts[last_list] - starts[first_list] <= kShortMean * (last_list - first_list))
    return number_lists_by<kListedAtOnce>(starts, first_list, last_list, lists);
  number_lists_by<2 * kListedAtOnce>(starts, first_list, last_list, lists);
}

// Tuples of several rows. The last is repeated up to a multiple of kListedMultiple.
struct ListedTuples {
  std::int64_t count;
  std::int64_t first_row[4];                   // from which each index is counted
  std::int64_t starts[Batch::kMostLists + 1];  // of each listed list's tuples
  std::uint8_t lists[kMostListed + kListedAtOnce];
  std::uint16_t rows[4][kMostListed + kListedAtOnce];
};

// Lists the tuples of as many of the batch's lists as fit, from `first_list` on. Returns the list after those. A list
// whose `b` has `too_long` rows or more is given no tuples. That is at least kListedMultiple.
SERRATE_EXPORT std::int64_t list_tuples(Tuples tuples, const Batch& batch, std::int64_t first_list,
                                        ListedTuples& listed, std::int64_t too_long = INT64_MAX);

// Lists as many of a piece's tuples as fit, as those of a list 0. Its `b` must have fewer than 2^16 rows.
SERRATE_EXPORT void list_piece(Tuples tuples, const TupleRange& piece, ListedTuples& listed);

}  // namespace serrate::detail::patterns
