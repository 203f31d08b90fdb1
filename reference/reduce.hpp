#pragma once

// Reductions along an axis, and down each column of each list. A dense result has no axis in place of the reduced one.

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "reference/arrays.hpp"
#include "reference/elementwise.hpp"

namespace reference {

// Without one, a reduction is over all elements, in row-major order.
using Axis = std::optional<int>;

inline constexpr Real kNaN = std::numeric_limits<Real>::quiet_NaN();

template <class T>
constexpr T kHighest = std::is_floating_point_v<T> ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
template <class T>
constexpr T kLowest = std::is_floating_point_v<T> ? -kHighest<T> : std::numeric_limits<T>::lowest();

// The same elements with the axis first, so that the reduction is down the rows.
template <class T>
Tensor<T> axis_first(Tensor<T> x, Axis axis) {
  if (!axis) return x.reshape(Extents{x.size()});
  const std::size_t a = from_front(*axis, x.dimension());
  if (a == 0) return x;
  std::vector<std::size_t> order(x.dimension());
  std::iota(order.begin(), order.end(), 0);
  order.erase(order.begin() + static_cast<std::ptrdiff_t>(a));
  order.insert(order.begin(), a);
  return xt::transpose(x, order);
}

// join(... join(join(start, x[0]), x[1]) ..., x[n - 1]) along the axis.
template <class T>
Tensor<T> fold(const Tensor<T>& x, Axis axis, Like<T> start, Like<T (*)(T, T)> join) {
  const Tensor<T> rows = axis_first(x, axis);
  // With no rows, xtensor would step a null pointer.
  if (rows.shape(0) == 0) return full(Extents(rows.shape().begin() + 1, rows.shape().end()), start);
  return xt::reduce(xt::make_xreducer_functor(std::move(join), xt::const_value<T>(start)), rows,
                    std::array<std::size_t, 1>{0});
}

// A sum of nothing but -0 is -0, and a sum of nothing is +0.
template <class T>
Tensor<T> sum(const Tensor<T>& x, Axis axis = {}) {
  return fold(x, axis, x.size() == 0 ? T{0} : -T{0}, [](T a, T b) { return a + b; });
}

template <class T>
Tensor<T> mean(const Tensor<T>& x, Axis axis = {}) {
  const std::size_t count = axis ? x.shape(from_front(*axis, x.dimension())) : x.size();
  return reference::div(reference::sum(x, axis), full({}, static_cast<T>(count)));
}

template <class T>
Tensor<T> min(const Tensor<T>& x, Axis axis = {}) {
  return fold(x, axis, kHighest<T>, smaller<T>);
}

template <class T>
Tensor<T> max(const Tensor<T>& x, Axis axis = {}) {
  return fold(x, axis, kLowest<T>, larger<T>);
}

// In each column, the first row that is NaN or equals `wanted`.
template <class T>
Indices first_row_with(const Tensor<T>& rows, const Tensor<T>& wanted) {
  Indices first = full(wanted.shape(), Integer{-1});
  for_each_position(rows.shape(), [&](const Extents& at) {
    const bool is_wanted = std::isnan(rows[at]) || rows[at] == wanted[at];
    if (is_wanted && first[at] == -1) first[at] = static_cast<Integer>(at[0]);
  });
  return first;
}

template <class T>
Indices argmin(const Tensor<T>& x, Axis axis = {}) {
  return first_row_with(axis_first(x, axis), reference::min(x, axis));
}

template <class T>
Indices argmax(const Tensor<T>& x, Axis axis = {}) {
  return first_row_with(axis_first(x, axis), reference::max(x, axis));
}

template <class T>
Tensor<T> any(const Tensor<T>& x, Axis axis = {}) {
  return fold(x, axis, false, [](T a, T b) -> T { return a || b; });
}

template <class T>
Tensor<T> all(const Tensor<T>& x, Axis axis = {}) {
  return fold(x, axis, true, [](T a, T b) -> T { return a && b; });
}

// out[list] = reduction(the list's rows, axis 0), or `empty` if it has none.
template <class T, class Result>
Tensor<Result> per_list(const Tensor<T>& values, const Offsets& lists, Like<Result> empty,
                        Tensor<Result> (*reduction)(const Tensor<T>&, Axis)) {
  Extents extents = values.shape();
  extents[0] = lists.size() - 1;
  Tensor<Result> out = full(extents, empty);
  for (Integer list = 0; list < list_count(lists); ++list) {
    if (length_of(lists, list) > 0) set_row(out, list, reduction(rows_of(values, lists, list), 0));
  }
  return out;
}

template <class T>
Tensor<T> jagged_sum(const Tensor<T>& values, const Offsets& lists, Like<T> empty = 0) {
  return per_list(values, lists, empty, reference::sum<T>);
}

template <class T>
Tensor<T> jagged_mean(const Tensor<T>& values, const Offsets& lists, Like<T> empty = kNaN) {
  return per_list(values, lists, empty, reference::mean<T>);
}

// For integers narrower than T, the default is the narrower type's own limit, which the caller must give.
template <class T>
Tensor<T> jagged_min(const Tensor<T>& values, const Offsets& lists, Like<T> empty = kHighest<T>) {
  return per_list(values, lists, empty, reference::min<T>);
}

template <class T>
Tensor<T> jagged_max(const Tensor<T>& values, const Offsets& lists, Like<T> empty = kLowest<T>) {
  return per_list(values, lists, empty, reference::max<T>);
}

template <class T>
Indices jagged_argmin(const Tensor<T>& values, const Offsets& lists, Integer empty = -1) {
  return per_list(values, lists, empty, reference::argmin<T>);
}

template <class T>
Indices jagged_argmax(const Tensor<T>& values, const Offsets& lists, Integer empty = -1) {
  return per_list(values, lists, empty, reference::argmax<T>);
}

template <class T>
Tensor<T> jagged_any(const Tensor<T>& values, const Offsets& lists, Like<T> empty = false) {
  return per_list(values, lists, empty, reference::any<T>);
}

template <class T>
Tensor<T> jagged_all(const Tensor<T>& values, const Offsets& lists, Like<T> empty = true) {
  return per_list(values, lists, empty, reference::all<T>);
}

#define REFERENCE_FOR_REDUCTION(T, name) \
  REFERENCE_FOR(T, name);                \
  REFERENCE_FOR(T, jagged_##name)

REFERENCE_FOR_REDUCTION(Real, sum);
REFERENCE_FOR_REDUCTION(Integer, sum);
REFERENCE_FOR_REDUCTION(Real, mean);
REFERENCE_FOR_REDUCTION(Real, min);
REFERENCE_FOR_REDUCTION(Integer, min);
REFERENCE_FOR_REDUCTION(Real, max);
REFERENCE_FOR_REDUCTION(Integer, max);
REFERENCE_FOR_REDUCTION(Real, argmin);
REFERENCE_FOR_REDUCTION(Integer, argmin);
REFERENCE_FOR_REDUCTION(Real, argmax);
REFERENCE_FOR_REDUCTION(Integer, argmax);
REFERENCE_FOR_REDUCTION(bool, any);
REFERENCE_FOR_REDUCTION(bool, all);

}  // namespace reference
