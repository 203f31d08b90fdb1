#pragma once

// Between jagged values [N, ...] and dense operands [B, L1..LJ, ...].

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/arrays.hpp"
#include "reference/elementwise.hpp"

namespace reference {

enum class Side : std::uint8_t { right, left };
// With `all`, no list may be longer than its padded length.
enum class Keep : std::uint8_t { head, tail, all };

struct Padding {
  Side side = Side::right;
  Keep keep = Keep::all;
};

// The rows of a list that a padded list of some length has room for, and where it has them.
struct Kept {
  Integer first_row, first_place, count;
};

inline Kept kept_of(const Offsets& lists, Integer list, Integer length, Padding padding) {
  const Integer count = std::min(length_of(lists, list), length);
  return {.first_row = padding.keep == Keep::tail ? lists[list + 1] - count : lists[list],
          .first_place = padding.side == Side::right ? 0 : length - count,
          .count = count};
}

// One level: [N, ...] to [B, length, ...].
template <class T>
Tensor<T> padded(const Tensor<T>& values, const Offsets& lists, Integer length, T pad, Padding padding) {
  Tensor<T> out = rows_like(values, list_count(lists) * length, pad);
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Kept kept = kept_of(lists, list, length, padding);
    set_rows(out, list * length + kept.first_place, rows_of(values, kept.first_row, kept.first_row + kept.count));
  }
  std::vector<std::size_t> extents{lists.size() - 1, static_cast<std::size_t>(length)};
  extents.insert(extents.end(), values.shape().begin() + 1, values.shape().end());
  out.reshape(extents);
  return out;
}

// One level: [B, length, ...] to [N, ...], for the first B lists. A row that was cut off is 0.
template <class T>
Tensor<T> unpadded(const Tensor<T>& dense, const Offsets& lists, Padding padding) {
  const auto count = static_cast<Integer>(dense.shape(0));
  Tensor<T> out = full(Extents(dense.shape().begin() + 1, dense.shape().end()), T{});
  out = rows_like(out, lists[count]);
  for (Integer list = 0; list < count; ++list) {
    const Kept kept = kept_of(lists, list, static_cast<Integer>(dense.shape(1)), padding);
    set_rows(out, kept.first_row, rows_of(row_of(dense, list), kept.first_place, kept.first_place + kept.count));
  }
  return out;
}

// `lengths` has the padded length of each level.
template <class T>
Tensor<T> jagged_to_dense(const Tensor<T>& values, const Nesting& levels, const std::vector<Integer>& lengths,
                          Like<T> pad = {}, Padding padding = {}) {
  Tensor<T> dense = values;
  for (std::size_t level = levels.size(); level-- > 0;)
    dense = padded(dense, levels[level], lengths[level], pad, padding);
  return dense;
}

template <class T>
Tensor<T> dense_to_jagged(const Tensor<T>& dense, const Nesting& levels, Padding padding = {}) {
  Tensor<T> values = dense;
  for (const Offsets& lists : levels) values = unpadded(values, lists, padding);
  return values;
}

// The rows of the values that the outermost lists reach: those of a jagged result that mean something.
struct RowRange {
  Integer first, last;
};

inline RowRange rows_in(const Nesting& levels) {
  RowRange range{.first = 0, .last = list_count(levels.front())};
  for (const Offsets& lists : levels) range = {.first = lists[range.first], .last = lists[range.last]};
  return range;
}

// The least padded length of each level that Keep::all accepts. Only the lists that the outermost ones reach count.
inline std::vector<Integer> longest_lists(const Nesting& levels) {
  std::vector<Integer> longest;
  Offsets reached = {0, list_count(levels.front())};
  for (const Offsets& lists : levels) {
    reached = slice(lists, reached.front(), reached.back());
    longest.push_back(trusted(reached).max_length);
  }
  return longest;
}

// The values as a jagged result has them.
template <class T>
Tensor<T> listed(const Tensor<T>& values, const Nesting& levels) {
  const auto [first, last] = rows_in(levels);
  Tensor<T> out = rows_like(values, last);
  set_rows(out, first, rows_of(values, first, last));
  return out;
}

template <class T>
Tensor<T> jagged_add(const Tensor<T>& values, const Nesting& levels, const Tensor<T>& dense, Padding padding = {}) {
  return add(listed(values, levels), dense_to_jagged(dense, levels, padding));
}

template <class T>
Tensor<T> jagged_add(const Tensor<T>& values, const Nesting& levels, const Tensor<T>& dense0, const Tensor<T>& dense1,
                     Padding padding = {}) {
  return jagged_add(jagged_add(values, levels, dense0, padding), levels, dense1, padding);
}

template <class T>
Tensor<T> jagged_mul(const Tensor<T>& values, const Nesting& levels, const Tensor<T>& dense, Padding padding = {}) {
  return mul(listed(values, levels), dense_to_jagged(dense, levels, padding));
}

template <class T>
Tensor<T> jagged_add_to_dense(const Tensor<T>& values, const Nesting& levels, const Tensor<T>& dense,
                              Padding padding = {}) {
  const std::vector<Integer> lengths(dense.shape().begin() + 1, dense.shape().begin() + 1 + std::ssize(levels));
  return add(jagged_to_dense(values, levels, lengths, 0, padding), dense);
}

#define REFERENCE_FOR_JAGGED_ADD(T)                                                                     \
  REFERENCE_INSTANCE Tensor<T> jagged_add(const Tensor<T>&, const Nesting&, const Tensor<T>&, Padding); \
  REFERENCE_INSTANCE Tensor<T> jagged_add(const Tensor<T>&, const Nesting&, const Tensor<T>&, const Tensor<T>&, Padding)

REFERENCE_FOR(Pattern, jagged_to_dense);
REFERENCE_FOR(Pattern, dense_to_jagged);
REFERENCE_FOR_JAGGED_ADD(float);
REFERENCE_FOR_JAGGED_ADD(double);
REFERENCE_FOR_JAGGED_ADD(Integer);
REFERENCE_FOR_ARITHMETIC(jagged_mul);
REFERENCE_FOR_ARITHMETIC(jagged_add_to_dense);

}  // namespace reference
