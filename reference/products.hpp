#pragma once

// Sums of products per list.

#include <cstddef>
#include <optional>

#include "reference/arrays.hpp"
#include "reference/elementwise.hpp"
#include "reference/indexing.hpp"
#include "reference/per_list.hpp"
#include "reference/reduce.hpp"
#include "reference/scan.hpp"
#include "reference/selection.hpp"

namespace reference {

// Each row of the lists, or each head of it, times its weight.
template <class T>
Tensor<T> weighted(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& weights) {
  return mul(rows_of(values, 0, lists.back()), with_rank(rows_of(weights, 0, lists.back()), values.dimension()));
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
  bool max = false;
  std::optional<Integer> padding_index = {};  // a value of the indices, before the bounds apply
};

// Keeps the elements of the lists that do not name the padding index.
inline Plan without_padding(const Indices& indices, const Offsets& lists, Bag bag) {
  Mask is_kept = full(indices.shape(), true);
  for (Integer row = lists.front(); row < lists.back(); ++row) is_kept(row) = indices(row) != bag.padding_index;
  return jagged_filter(lists, is_kept);
}

template <class T>
Tensor<T> embedding_bag(const Tensor<T>& table, const Indices& indices, const Offsets& lists, const Tensor<T>& weights,
                        Bag bag = {}) {
  const Plan kept = without_padding(indices, lists, bag);
  const Tensor<T> rows = take(table, jagged_apply(kept, indices), 0, bag.bounds);
  const Tensor<T> terms = weighted(rows, kept.offsets, jagged_apply(kept, weights));
  if (bag.max) return jagged_max(terms, kept.offsets, 0);
  return bag.mean ? jagged_mean(terms, kept.offsets, 0) : jagged_sum(terms, kept.offsets);
}

template <class T>
Tensor<T> embedding_bag(const Tensor<T>& table, const Indices& indices, const Offsets& lists, Bag bag = {}) {
  return embedding_bag(table, indices, lists, full(indices.shape(), T{1}), bag);
}

template <class T>
Tensor<T> jagged_dot(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& vectors) {
  return reference::sum(mul(rows_of(values, 0, lists.back()), jagged_broadcast(vectors, lists)), -1);
}

template <class T>
Tensor<T> embedding_dot(const Tensor<T>& table, const Indices& indices, const Offsets& lists, const Tensor<T>& vectors,
                        Bounds bounds = Bounds::check) {
  return jagged_dot(looked_up(table, indices, lists, bounds), lists, vectors);
}

template <class T>
Tensor<T> jagged_attention(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& queries, Like<T> scale = 1) {
  const Tensor<T> scores = mul(jagged_dot(values, lists, queries), full({}, scale));
  return jagged_pool(values, lists, jagged_softmax(scores, lists));
}

// `matrices` may be one that all lists share.
template <class T>
Tensor<T> jagged_dense_bmm(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& matrices) {
  Tensor<T> out = full(Extents{static_cast<std::size_t>(lists.back()), matrices.shape().back()}, T{0});
  for (Integer list = 0; list < list_count(lists); ++list) {
    set_rows(out, lists[list],
             matmul(rows_of(values, lists, list), matrices.dimension() == 2 ? matrices : row_of(matrices, list)));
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
REFERENCE_FOR(Real, looked_up);
REFERENCE_FOR(Real, jagged_attention);
REFERENCE_FOR(Real, jagged_dot);
REFERENCE_FOR(Real, embedding_dot);
REFERENCE_FOR(Real, jagged_dense_bmm);
REFERENCE_FOR(Real, jagged_jagged_bmm);

}  // namespace reference
