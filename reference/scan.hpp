#pragma once

// Cumulative sums and the softmax family, down each column of each list.

#include "reference/arrays.hpp"
#include "reference/elementwise.hpp"
#include "reference/reduce.hpp"
#include "reference/statistics.hpp"

namespace reference {

template <class T>
Tensor<T> jagged_cumsum(const Tensor<T>& values, const Offsets& lists) {
  Tensor<T> out = rows_like(values, lists.back());
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Tensor<T> x = rows_of(values, lists, list);
    if (x.size() > 0) set_rows(out, lists[list], xt::cumsum(x, 0));
  }
  return out;
}

template <class T>
Tensor<T> cumsum(const Tensor<T>& x, int axis = 0) {
  const std::size_t a = from_front(axis, x.dimension());
  Tensor<T> out = x;
  for_each_position(x.shape(), [&](const Extents& at) {
    Extents before = at;
    if (before[a]-- > 0) out[at] += out[before];
  });
  return out;
}

// NaN, +infinity, or nothing but -infinity make some x - max NaN, and so the whole column.
template <class T>
Tensor<T> jagged_softmax(const Tensor<T>& values, const Offsets& lists) {
  Tensor<T> out = rows_like(values, lists.back());
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Tensor<T> x = rows_of(values, lists, list);
    const Tensor<T> powers = reference::exp(sub(x, reference::max(x, 0)));
    set_rows(out, lists[list], reference::div(powers, reference::sum(powers, 0)));
  }
  return out;
}

template <class T>
Tensor<T> jagged_log_softmax(const Tensor<T>& values, const Offsets& lists) {
  Tensor<T> out = rows_like(values, lists.back());
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Tensor<T> x = rows_of(values, lists, list);
    const Tensor<T> shifted = sub(x, reference::max(x, 0));
    set_rows(out, lists[list], sub(shifted, logsumexp(shifted, 0)));
  }
  return out;
}

template <class T>
Tensor<T> jagged_softmax_backward(const Tensor<T>& softmax, const Tensor<T>& gradient, const Offsets& lists) {
  Tensor<T> out = rows_like(softmax, lists.back());
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Tensor<T> y = rows_of(softmax, lists, list);
    const Tensor<T> g = rows_of(gradient, lists, list);
    set_rows(out, lists[list], mul(sub(g, reference::sum(mul(g, y), 0)), y));
  }
  return out;
}

REFERENCE_FOR_NUMBERS(cumsum);
REFERENCE_FOR_NUMBERS(jagged_cumsum);
REFERENCE_FOR(Real, jagged_softmax);
REFERENCE_FOR(Real, jagged_log_softmax);
REFERENCE_FOR(Real, jagged_softmax_backward);

}  // namespace reference
