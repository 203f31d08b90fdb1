// Writes out the tuples of short lists, by copying them from tables.

#include <serrate/detail/listed_tuples.hpp>

#include <algorithm>
#include <cstring>

#include "ops/patterns/tuple_lists.hpp"

namespace serrate::detail::patterns {
namespace {

using Shorts = std::uint16_t __attribute__((vector_size(16)));
constexpr std::int64_t kPerVector = sizeof(Shorts) / sizeof(std::uint16_t);

void copy_plus(const std::uint16_t* from, std::int64_t added, std::uint16_t* to) {
  for (std::int64_t i = 0; i < kListedAtOnce; i += kPerVector) {
    Shorts rows;
    std::memcpy(&rows, from + i, sizeof(rows));
    rows += static_cast<std::uint16_t>(added);
    std::memcpy(to + i, &rows, sizeof(rows));
  }
}

// Writes tuples [from, to) of a list whose rows are counted as the listed ones are.
template <class Of, class Column>
void write_one_by_one(Rows a, Rows b, std::int64_t from, std::int64_t to, Column* rows, std::int64_t at) {
  each_tuple<Of>(a, b, from, to, [&](auto... indices) {
    int i = 0;
    (void(rows[i++][at] = static_cast<std::uint16_t>(indices)), ...);
    ++at;
  });
}

template <class Of>
struct Table;

// Counted from its end, the combinations of a list are the last of those of any longer one.
template <int K>
struct Table<OfCombinations<K>> {
  static constexpr std::int64_t kLength = K == 2 ? 45 : K == 3 ? 19 : 14;  // the most that has under kMostListed

  std::uint16_t rows[K][kMostListed + kListedAtOnce] = {};

  Table() { write_one_by_one<OfCombinations<K>>({0, kLength}, {0, kLength}, 0, choose<K>(kLength), rows, 0); }

  void write(Rows a, Rows /*b*/, std::int64_t count, ListedTuples& listed, std::int64_t at) const {
    const std::int64_t skipped = choose<K>(kLength) - count;
    std::int64_t done = 0;
    do {
      for (int i = 0; i < K; ++i) copy_plus(rows[i] + skipped + done, a.end - kLength, listed.rows[i] + at + done);
    } while ((done += kListedAtOnce) < count);
  }
};

// For each length of b, the tuples of as many whole rows of a as one copy takes.
template <>
struct Table<OfCross> {
  std::uint16_t rows[kListedAtOnce + 1][2][kListedAtOnce] = {};
  std::int64_t whole_rows[kListedAtOnce + 1] = {};

  Table() {
    for (std::int64_t length = 1; length <= kListedAtOnce; ++length) {
      write_one_by_one<OfCross>({0, kListedAtOnce}, {0, length}, 0, kListedAtOnce, rows[length], 0);
      whole_rows[length] = kListedAtOnce / length;
    }
  }

  void write(Rows a, Rows b, std::int64_t count, ListedTuples& listed, std::int64_t at) const {
    const std::int64_t length = std::min(b.length(), kListedAtOnce);
    if (count > 0 && b.length() > length) return write_one_by_one<OfCross>(a, b, 0, count, listed.rows, at);
    const std::int64_t end = at + count;
    do {
      copy_plus(rows[length][0], a.begin, listed.rows[0] + at);
      copy_plus(rows[length][1], b.begin, listed.rows[1] + at);
      a.begin += whole_rows[length];
    } while ((at += whole_rows[length] * length) < end);
  }
};

// The tuples of each list that has at most one vector of them, by its lengths. With its rows as vectors too, such a
// list takes few instructions.
template <class Of>
struct TinyLists {
  static constexpr bool kCrosses = Of::kTuples == Tuples::cross;
  static constexpr std::int64_t kLengths = 8;

  struct alignas(64) Entry {
    Shorts rows[Of::kIndices];
    std::int64_t count;
  };
  Entry entries[kCrosses ? kLengths * kLengths : kLengths] = {};
  Shorts in_each_lane[kLengths] = {};

  TinyLists() {
    for (std::int64_t a = 0; a < kLengths; ++a) {
      in_each_lane[a] += static_cast<std::uint16_t>(a);
      for (std::int64_t b = kCrosses ? 0 : a; b < (kCrosses ? kLengths : a + 1); ++b) {
        Entry& entry = entries[place_of(a, b)];
        entry.count = Of::count({0, a}, {0, b});
        write_one_by_one<Of>({0, a}, {0, b}, 0, std::min(entry.count, kPerVector), entry.rows, 0);
      }
    }
  }

  static std::int64_t place_of(std::int64_t a, std::int64_t b) { return kCrosses ? a * kLengths + b : a; }

  // Lists those from `list` on, up to one that is not tiny or does not fit. Returns that.
  std::int64_t write(const Batch& batch, std::int64_t first_list, std::int64_t list, std::int64_t last_list,
                     ListedTuples& __restrict listed) const {
    using Bytes = std::uint8_t __attribute__((vector_size(16)));
    const std::int64_t *a = batch.a, *b = kCrosses ? batch.b : a;
    Shorts a_rows = Shorts() + static_cast<std::uint16_t>(a[list] - a[first_list]);
    Shorts b_rows = Shorts() + static_cast<std::uint16_t>(b[list] - b[first_list]);
    Bytes number = Bytes() + static_cast<std::uint8_t>(list);
    std::int64_t total = listed.starts[list - first_list];
    for (; list < last_list && total <= kMostListed - kPerVector; ++list, number += 1) {
      const std::int64_t in_a = a[list + 1] - a[list], in_b = b[list + 1] - b[list];
      if ((in_a | in_b) >= kLengths) break;
      const Entry& entry = entries[place_of(in_a, in_b)];
      if (entry.count > kPerVector) break;
      SERRATE_UNROLL
      for (int i = 0; i < Of::kIndices; ++i) {
        const Shorts rows = entry.rows[i] + (kCrosses && i == 1 ? b_rows : a_rows);
        std::memcpy(listed.rows[i] + total, &rows, sizeof(rows));
      }
      std::memcpy(listed.lists + total, &number, kPerVector);
      listed.starts[list - first_list + 1] = total += entry.count;
      a_rows += in_each_lane[in_a];
      b_rows += in_each_lane[in_b];
    }
    return list;
  }
};

template <class Of>
void finish_listing(std::int64_t count, std::int64_t first_a, std::int64_t first_b, ListedTuples& listed) {
  listed.count = count;
  std::fill_n(listed.first_row, Of::kIndices - 1, first_a);
  listed.first_row[Of::kIndices - 1] = first_b;
  for (std::int64_t at = count; at % kListedMultiple != 0; ++at) {
    listed.lists[at] = listed.lists[at - 1];
    for (int i = 0; i < Of::kIndices; ++i) listed.rows[i][at] = listed.rows[i][at - 1];
  }
}

template <class Of>
[[gnu::noinline]] std::int64_t list_batch(const Batch batch, std::int64_t first_list, ListedTuples& __restrict listed,
                                          std::int64_t too_long) {
  static const Table<Of> table;
  static const TinyLists<Of> tiny;
  const std::int64_t first_a = batch.a[first_list], first_b = batch.b[first_list];
  // A list that is not long and has tuples has few rows, so the first always fits.
  std::int64_t last_list = batch.count;
  while (last_list > first_list + 1 &&
         std::max(batch.a[last_list] - first_a, batch.b[last_list] - first_b) > UINT16_MAX)
    last_list = (first_list + last_list) / 2;

  const std::int64_t rows = batch.a[last_list] - first_a + batch.b[last_list] - first_b;
  const bool are_most_tiny = 2 * rows <= 7 * (last_list - first_list);
  std::int64_t list = first_list;
  for (listed.starts[0] = 0; list < last_list; ++list) {
    if (are_most_tiny) list = tiny.write(batch, first_list, list, last_list, listed);
    if (list == last_list) break;
    const Rows a = batch.rows_in_a(list), b = batch.rows_in_b(list);
    std::int64_t at = listed.starts[list - first_list];
    const std::int64_t count = b.length() < too_long ? Of::count(a, b) : 0, end = at + count;
    if (end > kMostListed) break;
    listed.starts[list - first_list + 1] = end;
    table.write({a.begin - first_a, a.end - first_a}, {b.begin - first_b, b.end - first_b}, count, listed, at);
    do {
      std::memset(listed.lists + at, static_cast<int>(list), kListedAtOnce);
    } while ((at += kListedAtOnce) < end);
  }
  finish_listing<Of>(listed.starts[list - first_list], first_a, first_b, listed);
  return list;
}

template <class Of>
void list_range(const TupleRange& piece, ListedTuples& listed) {
  const std::int64_t count = std::min(piece.to - piece.from, kMostListed);
  // The a of a cross may have any length.
  const std::int64_t skipped = Of::kTuples == Tuples::cross ? piece.from / piece.b.length() : 0;
  const std::int64_t from = piece.from - skipped * piece.b.length();
  write_one_by_one<Of>({0, piece.a.length()}, {0, piece.b.length()}, from, from + count, listed.rows, 0);
  std::fill_n(listed.lists, count, 0);
  listed.starts[0] = 0;
  listed.starts[1] = count;
  finish_listing<Of>(count, piece.a.begin + skipped, piece.b.begin, listed);
}

}  // namespace

std::int64_t list_tuples(Tuples tuples, const Batch& batch, std::int64_t first_list, ListedTuples& listed,
                         std::int64_t too_long) {
  return with_tuples(tuples, [&]<class Of>(Of) { return list_batch<Of>(batch, first_list, listed, too_long); });
}

void list_piece(Tuples tuples, const TupleRange& piece, ListedTuples& listed) {
  with_tuples(tuples, [&]<class Of>(Of) { list_range<Of>(piece, listed); });
}

}  // namespace serrate::detail::patterns
