#pragma once

// Arithmetic with one value or row per list.

#include "reference/elementwise.hpp"
#include "reference/indexing.hpp"

namespace reference {

// With axes of extent 1 at the end, up to that rank.
template <class T>
Tensor<T> with_rank(Tensor<T> x, std::size_t rank) {
  Extents extents(rank, 1);
  std::copy(x.shape().begin(), x.shape().end(), extents.begin());
  return x.reshape(extents);
}

// `shape` is that of the output. Each operand has its rank, or rank 1.
template <class T>
Tensor<T> with_per_list(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& per_list, Extents shape,
                        Tensor<T> (*op)(const Tensor<T>&, const Tensor<T>&)) {
  shape[0] = static_cast<std::size_t>(lists.back());
  const Tensor<T> a = with_rank(rows_of(values, 0, lists.back()), shape.size());
  return xt::broadcast(op(a, with_rank(jagged_broadcast(per_list, lists), shape.size())), shape);
}

template <class T>
Tensor<T> jagged_add_per_list(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& per_list,
                              const Extents& shape) {
  return with_per_list(values, lists, per_list, shape, reference::add<T>);
}

template <class T>
Tensor<T> jagged_sub_per_list(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& per_list,
                              const Extents& shape) {
  return with_per_list(values, lists, per_list, shape, reference::sub<T>);
}

template <class T>
Tensor<T> jagged_mul_per_list(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& per_list,
                              const Extents& shape) {
  return with_per_list(values, lists, per_list, shape, reference::mul<T>);
}

template <class T>
Tensor<T> jagged_div_per_list(const Tensor<T>& values, const Offsets& lists, const Tensor<T>& per_list,
                              const Extents& shape) {
  return with_per_list(values, lists, per_list, shape, reference::div<T>);
}

REFERENCE_FOR_ARITHMETIC(jagged_add_per_list);
REFERENCE_FOR_ARITHMETIC(jagged_sub_per_list);
REFERENCE_FOR_ARITHMETIC(jagged_mul_per_list);
REFERENCE_FOR(float, jagged_div_per_list);
REFERENCE_FOR(double, jagged_div_per_list);

}  // namespace reference
