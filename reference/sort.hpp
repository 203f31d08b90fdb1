#pragma once

// Stable sorts of each list of values [N].

#include <algorithm>
#include <cmath>

#include "reference/arrays.hpp"
#include "reference/indexing.hpp"
#include "reference/patterns.hpp"

namespace reference {

// NaN is the largest, and -0 equals 0.
template <class T>
bool sorts_before(T a, T b) {
  return a < b || (std::isnan(b) && !std::isnan(a));
}

template <class T>
Indices jagged_argsort(const Tensor<T>& values, const Offsets& lists, bool descending = false) {
  Indices order = jagged_local_index(lists);
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Tensor<T> x = rows_of(values, lists, list);
    std::stable_sort(order.data() + lists[list], order.data() + lists[list + 1], [&](Integer i, Integer j) {
      return descending ? sorts_before(x(j), x(i)) : sorts_before(x(i), x(j));
    });
  }
  return order;
}

template <class T>
Tensor<T> jagged_sort(const Tensor<T>& values, const Offsets& lists, bool descending = false) {
  const Indices order = jagged_argsort(values, lists, descending);
  Tensor<T> out = rows_like(values, lists.back());
  jagged_for_each(lists, [&](Integer list, Integer, Integer row) { out(row) = values(lists[list] + order(row)); });
  return out;
}

REFERENCE_FOR(Real, jagged_argsort);
REFERENCE_FOR(Real, jagged_sort);

}  // namespace reference
