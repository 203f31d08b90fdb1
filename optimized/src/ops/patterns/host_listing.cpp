// Writes out the tuples of short lists, by copying them from tables.

#include <serrate/detail/listed_tuples.hpp>

#include <algorithm>
#include <cstring>

#include "ops/patterns/tuple_lists.hpp"

namespace serrate::detail::patterns {
namespace {

using Shorts = std::uint16_t __attribute__((vector_size(16)));
constexpr std::int64_t kPerVector = sizeof(Shorts) / sizeof(std::uint16_t);

template <int kAtOnce>
void copy_plus(const std::uint16_t* from, std::int64_t added, std::uint16_t* to) {
  for (std::int64_t i = 0; i < kAtOnce; i += kPerVector) {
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
    ((rows[i++][at] = static_cast<std::uint16_t>(indices)), ...);
    ++at;
  });
}

// Its `write` stores kAtOnce tuples without a branch, which is enough for most lists.
template <class Of, int kAtOnce>
struct Table;

// Counted from its end, the combinations of a list are the last of those of any longer one.
template <int K, int kAtOnce>
struct Table<OfCombinations<K>, kAtOnce> {
  static constexpr std::int64_t kLength = K == 2 ? 45 : K == 3 ? 19 : 14;  // the most that has under kMostListed

  std::uint16_t rows[K][kMostListed + kAtOnce] = {};

  Table() { write_one_by_one<OfCombinations<K>>({0, kLength}, {0, kLength}, 0, choose<K>(kLength), rows, 0); }

  void write(Rows a, Rows /*b*/, std::int64_t count, ListedTuples& listed, std::int64_t at) const {
    const std::int64_t skipped = choose<K>(kLength) - count;
    std::int64_t done = 0;
    do {
      for (int i = 0; i < K; ++i) copy_plus<kAtOnce>(rows[i] + skipped + done, a.end - kLength, listed.rows[i] + at + done);
    } while ((done += kAtOnce) < count);
  }
};

// For each length of b, the first tuples. Beyond kAtOnce the length no longer matters to those.
template <int kAtOnce>
struct Table<OfCross, kAtOnce> {
  std::uint16_t rows[kAtOnce + 1][2][kAtOnce] = {};
  std::int64_t whole_rows[kAtOnce + 1] = {};

  Table() {
    for (std::int64_t length = 1; length <= kAtOnce; ++length) {
      write_one_by_one<OfCross>({0, kAtOnce}, {0, length}, 0, kAtOnce, rows[length], 0);
      whole_rows[length] = kAtOnce / length;
    }
  }

  void write(Rows a, Rows b, std::int64_t count, ListedTuples& listed, std::int64_t at) const {
    const std::int64_t length = std::min<std::int64_t>(b.length(), kAtOnce);
    const auto copy = [&](std::int64_t i, std::int64_t j, std::int64_t to) {
      copy_plus<kAtOnce>(rows[length][0], i, listed.rows[0] + to);
      copy_plus<kAtOnce>(rows[length][1], j, listed.rows[1] + to);
    };
    if (count <= kAtOnce) [[likely]] {
      return copy(a.begin, b.begin, at);
    }
    for (std::int64_t i = 0; i < a.length(); i += whole_rows[length]) {
      for (std::int64_t j = 0; j < b.length(); j += kAtOnce) copy(a.begin + i, b.begin + j, at + i * b.length() + j);
    }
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

template <class Of, int kAtOnce>
[[gnu::noinline]] std::int64_t list_batch(const Batch batch, std::int64_t first_list, ListedTuples& __restrict listed) {
  static const Table<Of, kAtOnce> table;
  const std::int64_t first_a = batch.a[first_list], first_b = batch.b[first_list];
  // A list that is not long and has tuples has few rows, so the first always fits.
  std::int64_t last_list = batch.count;
  while (last_list > first_list + 1 && std::max(batch.a[last_list] - first_a, batch.b[last_list] - first_b) > UINT16_MAX)
    last_list = (first_list + last_list) / 2;

  std::int64_t total = listed.starts[0] = 0, list = first_list;
  Rows a{0, 0}, b{0, 0};
  for (; list < last_list; ++list) {
    a = {a.end, batch.a[list + 1] - first_a};
    b = {b.end, batch.b[list + 1] - first_b};
    const std::int64_t count = Of::count(a, b), end = total + count;
    if (end > kMostListed) break;
    table.write(a, b, count, listed, total);
    do {
      std::memset(listed.lists + total, static_cast<int>(list), kAtOnce);
    } while ((total += kAtOnce) < end);
    listed.starts[list - first_list + 1] = total = end;
  }
  finish_listing<Of>(total, first_a, first_b, listed);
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

std::int64_t list_tuples(Tuples tuples, const Batch& batch, std::int64_t first_list, ListedTuples& listed) {
  const std::int64_t rows = batch.a[batch.count] - batch.a[0] + batch.b[batch.count] - batch.b[0];
  return with_tuples(tuples, [&]<class Of>(Of) {
    if (2 * rows <= 7 * batch.count) return list_batch<Of, kListedAtOnce / 2>(batch, first_list, listed);
    return list_batch<Of, kListedAtOnce>(batch, first_list, listed);
  });
}

void list_piece(Tuples tuples, const TupleRange& piece, ListedTuples& listed) {
  with_tuples(tuples, [&]<class Of>(Of) { list_range<Of>(piece, listed); });
}

}  // namespace serrate::detail::patterns
