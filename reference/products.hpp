#pragma once

// Sums of products per list.

#include <cstddef>

#include "reference/arrays.hpp"
#include "reference/elementwise.hpp"
#include "reference/indexing.hpp"
#include "reference/reduce.hpp"

namespace reference {

// Each row of the lists times its weight.
template <class T>
Tensor<T> weighted(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& weights) {
  Extents column(values.dimension(), 1);
  column[0] = static_cast<std::size_t>(lists.back());
  Tensor<T> factors = rows_of(weights, 0, lists.back());
  factors.reshape(column);
  return mul(rows_of(values, 0, lists.back()), factors);
}

// Row i of the lists is table[indices[i]].
template <class T>
Tensor<T> looked_up(const Tensor<T>& table, const Indices& indices, const Offsets& lists, Bounds bounds) {
  Tensor<T> out = rows_like(table, lists.back());
  set_rows(out, lists.front(), take(table, rows_of(indices, lists.front(), lists.back()), 0, bounds));
  return out;
}

template <class T>
Tensor<T> matmul(const Tensor<T>& a, const Tensor<T>& b) {
  Tensor<T> out = full(Extents{a.shape(0), b.shape(1)}, T{0});
  for (std::size_t i = 0; i < a.shape(0); ++i) {
    for (std::size_t j = 0; j < b.shape(1); ++j) {
      T total = 0;
      for (std::size_t k = 0; k < a.shape(1); ++k) total += a.unchecked(i, k) * b.unchecked(k, j);
      out(i, j) = total;
    }
  }
  return out;
}

template <class T>
Tensor<T> jagged_pool(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& weights) {
  return jagged_sum(weighted(values, lists, weights), lists);
}

struct Bag {
  bool mean = false;
  Bounds bounds = Bounds::check;
};

template <class T>
Tensor<T> embedding_bag(const Tensor<T>& table, const Indices& indices, const Offsets& lists, const Tensor<T>& weights,
                        Bag bag = {}) {
  const Tensor<T> terms = weighted(looked_up(table, indices, lists, bag.bounds), lists, weights);
  return bag.mean ? jagged_mean(terms, lists) : jagged_sum(terms, lists);
}

template <class T>
Tensor<T> embedding_bag(const Tensor<T>& table, const Indices& indices, const Offsets& lists, Bag bag = {}) {
  return embedding_bag(table, indices, lists, full(indices.shape(), T{1}), bag);
}

template <class T>
Tensor<T> jagged_dot(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& vectors) {
  Tensor<T> out = full(Extents{static_cast<std::size_t>(lists.back())}, T{0});
  for (Integer list = 0; list < list_count(lists); ++list) {
    set_rows(out, lists[list], reference::sum(mul(rows_of(values, lists, list), row_of(vectors, list)), 1));
  }
  return out;
}

template <class T>
Tensor<T> embedding_dot(const Tensor<T>& table, const Indices& indices, const Offsets& lists, const Tensor<T>& vectors,
                        Bounds bounds = Bounds::check) {
  return jagged_dot(looked_up(table, indices, lists, bounds), lists, vectors);
}

template <class T>
Tensor<T> jagged_dense_bmm(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& matrices) {
  Tensor<T> out = full(Extents{static_cast<std::size_t>(lists.back()), matrices.shape(2)}, T{0});
  for (Integer list = 0; list < list_count(lists); ++list) {
    set_rows(out, lists[list], matmul(rows_of(values, lists, list), row_of(matrices, list)));
  }
  return out;
}

template <class T>
Tensor<T> jagged_jagged_bmm(const Tensor<T>& a, const Tensor<T>& b, const Offsets& lists) {
  Tensor<T> out = full(Extents{lists.size() - 1, a.shape(1), b.shape(1)}, T{0});
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Tensor<T> transposed = axis_first(rows_of(a, lists, list), 1);
    set_row(out, list, matmul(transposed, rows_of(b, lists, list)));
  }
  return out;
}

REFERENCE_FOR(Real, jagged_pool);
REFERENCE_INSTANCE Tensor<Real> embedding_bag(const Tensor<Real>&, const Indices&, const Offsets&, const Tensor<Real>&,
                                              Bag);
REFERENCE_INSTANCE Tensor<Real> embedding_bag(const Tensor<Real>&, const Indices&, const Offsets&, Bag);
REFERENCE_FOR(Real, jagged_dot);
REFERENCE_FOR(Real, embedding_dot);
REFERENCE_FOR(Real, jagged_dense_bmm);
REFERENCE_FOR(Real, jagged_jagged_bmm);

}  // namespace reference
