#pragma once

// The gradients of the products. regression/gradients.cpp holds them to finite differences of the forward definitions.

#include <set>

#include "reference/products.hpp"

namespace reference {

template <class T>
struct Gradients {
  Tensor<T> values, other;
};

// `other` is of the weights.
template <class T>
Gradients<T> jagged_pool_backward(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& weights,
                                  const Tensor<T>& gradient) {
  return {weighted(jagged_broadcast(gradient, lists), lists, weights), jagged_dot(values, lists, gradient)};
}

// `other` is of the vectors.
template <class T>
Gradients<T> jagged_dot_backward(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& vectors,
                                 const Tensor<T>& gradient) {
  return {weighted(jagged_broadcast(vectors, lists), lists, gradient), jagged_pool(values, lists, gradient)};
}

template <class T>
struct TableGradient {
  Rows ids;
  Tensor<T> rows;
};

// What each row of the lists gets of its list's gradient when only the first largest of each column counts.
template <class T>
Tensor<T> to_the_largest(const Tensor<T>& rows, const Offsets& lists, const Tensor<T>& gradient) {
  const Indices largest = jagged_broadcast(jagged_argmax(rows, lists), lists);
  const Mask is_largest = xt::equal(largest, with_rank(jagged_local_index(lists), rows.dimension()));
  return where(is_largest, jagged_broadcast(gradient, lists), full({}, T{0}));
}

// Each row divided by the length of its list.
template <class T>
Tensor<T> over_lengths(const Tensor<T>& rows, const Offsets& lists) {
  const Tensor<T> lengths = xt::cast<T>(tensor_of(jagged_lengths(lists)));
  return reference::div(rows, with_rank(jagged_broadcast(lengths, lists), rows.dimension()));
}

template <class T>
TableGradient<T> embedding_bag_backward(const Tensor<T>& table, const Indices& indices, const Offsets& all_lists,
                                        const Tensor<T>& weights, const Tensor<T>& gradient, Bag bag = {}) {
  const Plan kept = without_padding(indices, all_lists, bag);
  const Offsets& lists = kept.offsets;
  Indices ids = jagged_apply(kept, indices);
  for (Integer& id : ids.storage()) id = bounded(id, table.shape(0), bag.bounds);

  Tensor<T> terms = bag.max ? to_the_largest(take(table, ids), lists, gradient)
                            : weighted(jagged_broadcast(gradient, lists), lists, jagged_apply(kept, weights));
  if (bag.mean) terms = over_lengths(terms, lists);
  const Tensor<T> of_table = index_add(terms, ids, full(table.shape(), T{0}));
  const std::set<Integer> distinct(ids.begin(), ids.end());
  const Rows ascending(distinct.begin(), distinct.end());
  return {ascending, take(of_table, tensor_of(ascending))};
}

// The weight of a padding id has the gradient 0.
template <class T>
Tensor<T> embedding_bag_weights_backward(const Tensor<T>& table, const Indices& indices, const Offsets& lists,
                                         const Tensor<T>& gradient, Bag bag = {}) {
  const Plan kept = without_padding(indices, lists, bag);
  Tensor<T> dots = embedding_dot(table, jagged_apply(kept, indices), kept.offsets, gradient, bag.bounds);
  if (bag.mean) dots = over_lengths(dots, kept.offsets);
  return jagged_index_add(kept, dots, rows_like(dots, lists.back()));
}

REFERENCE_FOR(Real, jagged_pool_backward);
REFERENCE_FOR(Real, jagged_dot_backward);
REFERENCE_FOR(Real, embedding_bag_backward);
REFERENCE_FOR(Real, embedding_bag_weights_backward);

}  // namespace reference
