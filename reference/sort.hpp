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

// The result has the row numbers of the queries.
template <class T>
Indices jagged_searchsorted(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& queries,
                            const Offsets& query_lists, bool passes_equals = false) {
  Indices out = full(Extents{static_cast<std::size_t>(query_lists.back())}, Integer{0});
  jagged_for_each(query_lists, [&](Integer list, Integer, Integer i) {
    const T *first = values.data() + lists[list], *last = values.data() + lists[list + 1];
    const auto [lower, upper] = std::equal_range(first, last, queries(i), sorts_before<T>);
    out(i) = (passes_equals ? upper : lower) - first;
  });
  return out;
}

REFERENCE_FOR(Real, jagged_searchsorted);
REFERENCE_FOR(Real, jagged_argsort);
REFERENCE_FOR(Real, jagged_sort);

}  // namespace reference
