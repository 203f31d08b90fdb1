#pragma once

// The words that the definitions are written in. Arguments are taken to be valid, and nothing here knows the library.
//
// A jagged result has the row numbers of the values and ends with the last list. Its rows before the first list are
// zero, where the library leaves them as they were.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "reference/instances.hpp"
#include "reference/offsets.hpp"
#include "reference/xtensor.hpp"

namespace reference {

template <class T>
using Tensor = xt::xarray<T>;
using Mask = Tensor<bool>;
using Indices = Tensor<Integer>;

// Extents, or the position of one element.
using Extents = xt::dynamic_shape<std::size_t>;

// An argument that takes its type from the others.
template <class T>
using Like = std::type_identity_t<T>;

template <class T>
Tensor<T> full(const Extents& extents, T value) {
  return Tensor<T>(extents, value);
}

// `count` rows like those of `x`.
template <class T>
Tensor<T> rows_like(const Tensor<T>& x, Integer count, Like<T> value = {}) {
  Extents extents = x.shape();
  extents[0] = static_cast<std::size_t>(count);
  return full(extents, value);
}

// x[first:last]
template <class T>
Tensor<T> rows_of(const Tensor<T>& x, Integer first, Integer last) {
  return xt::view(x, xt::range(first, last));
}

// The rows of one list.
template <class T>
Tensor<T> rows_of(const Tensor<T>& values, const Offsets& lists, Integer list) {
  return rows_of(values, lists[list], lists[list + 1]);
}

// x[i]
template <class T>
Tensor<T> row_of(const Tensor<T>& x, Integer i) {
  return xt::view(x, i);
}

// x[i] = row
template <class T>
void set_row(Tensor<T>& x, Integer i, const Like<Tensor<T>>& row) {
  xt::noalias(xt::view(x, i)) = row;
}

// x[first:first + len(rows)] = rows
template <class T>
void set_rows(Tensor<T>& x, Integer first, const Like<Tensor<T>>& rows) {
  xt::noalias(xt::view(x, xt::range(first, first + static_cast<Integer>(rows.shape(0))))) = rows;
}

template <class T>
Tensor<T> tensor_of(const std::vector<T>& elements) {
  Tensor<T> out = full(Extents{elements.size()}, T{});
  std::copy(elements.begin(), elements.end(), out.data());
  return out;
}

// f of each element.
template <class T>
Tensor<T> map(const Tensor<T>& x, Like<T (*)(T)> f) {
  return xt::vectorize(f)(x);
}

// A negative axis counts from the last.
inline std::size_t from_front(int axis, std::size_t rank) {
  return static_cast<std::size_t>(axis < 0 ? axis + static_cast<int>(rank) : axis);
}

// Calls f with each position, in row-major order, as numpy.ndindex does.
template <class F>
void for_each_position(const Extents& extents, F f) {
  Extents at(extents.size(), 0);
  for (std::size_t left = xt::compute_size(extents); left > 0; --left) {
    f(at);
    for (std::size_t axis = at.size(); axis-- > 0;) {
      if (++at[axis] < extents[axis]) break;
      at[axis] = 0;
    }
  }
}

}  // namespace reference
