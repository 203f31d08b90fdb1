#pragma once

// Gathers and scatters, along an axis and between lists and their elements.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "reference/arrays.hpp"
#include "reference/patterns.hpp"

namespace reference {

enum class Bounds : std::uint8_t { check, wrap, clip };

// What an index stands for. One that passes the check is in [0, extent).
inline Integer bounded(Integer index, std::size_t extent, Bounds bounds) {
  const auto n = static_cast<Integer>(extent);
  if (bounds == Bounds::wrap) return (index % n + n) % n;
  return bounds == Bounds::clip ? std::clamp<Integer>(index, 0, n - 1) : index;
}

// `at` with another coordinate on one axis.
inline Extents moved(Extents at, std::size_t axis, Integer coordinate) {
  at[axis] = static_cast<std::size_t>(coordinate);
  return at;
}

// An axis of extent 1 has stride 0 in xtensor, so x[at] broadcasts in the functions below.

// out[i..., j..., k...] = x[i..., indices[j...], k...]
template <class T>
Tensor<T> take(const Tensor<T>& x, const Indices& indices, int axis = 0, Bounds bounds = Bounds::check) {
  const std::size_t a = from_front(axis, x.dimension());
  Tensor<T> out = full(moved(x.shape(), a, static_cast<Integer>(indices.size())), T{});
  for_each_position(out.shape(), [&](const Extents& at) {
    out[at] = x[moved(at, a, bounded(indices.flat(at[a]), x.shape(a), bounds))];
  });
  std::vector<std::size_t> extents(x.shape().begin(), x.shape().end());
  const auto place = extents.erase(extents.begin() + static_cast<std::ptrdiff_t>(a));
  extents.insert(place, indices.shape().begin(), indices.shape().end());
  out.reshape(extents);
  return out;
}

// out[i..., j, k...] = x[i..., indices[i..., j, k...], k...]
template <class T>
Tensor<T> take_along_axis(const Tensor<T>& x, const Indices& indices, int axis = 0, Bounds bounds = Bounds::check) {
  const std::size_t a = from_front(axis, x.dimension());
  Extents extents = moved(x.shape(), a, 1);
  xt::broadcast_shape(indices.shape(), extents);
  Tensor<T> out = full(extents, T{});
  for_each_position(extents,
                    [&](const Extents& at) { out[at] = x[moved(at, a, bounded(indices[at], x.shape(a), bounds))]; });
  return out;
}

// out[i..., indices[i..., j, k...], k...] = values[i..., j, k...], in the order of j
template <class T>
Tensor<T> put_along_axis(const Tensor<T>& values, const Indices& indices, Tensor<T> out, int axis = 0,
                         Bounds bounds = Bounds::check) {
  const std::size_t a = from_front(axis, out.dimension());
  for_each_position(moved(out.shape(), a, static_cast<Integer>(indices.shape(a))), [&](const Extents& at) {
    out[moved(at, a, bounded(indices[at], out.shape(a), bounds))] = values[at];
  });
  return out;
}

// out[i..., indices[j], k...] += values[i..., j, k...]
template <class T>
Tensor<T> index_add(const Tensor<T>& values, const Indices& indices, Tensor<T> out, int axis = 0,
                    Bounds bounds = Bounds::check) {
  const std::size_t a = from_front(axis, out.dimension());
  for_each_position(values.shape(), [&](const Extents& at) {
    out[moved(at, a, bounded(indices(at[a]), out.shape(a), bounds))] += values[at];
  });
  return out;
}

template <class T = Integer>
Tensor<T> jagged_list_index(const Offsets& lists) {
  Tensor<T> out = full(Extents{static_cast<std::size_t>(lists.back())}, T{});
  jagged_for_each(lists, [&](Integer list, Integer, Integer row) { out(row) = list; });
  return out;
}

template <class T = Integer>
Tensor<T> jagged_local_index(const Offsets& lists) {
  Tensor<T> out = full(Extents{static_cast<std::size_t>(lists.back())}, T{});
  jagged_for_each(lists, [&](Integer, Integer position, Integer row) { out(row) = position; });
  return out;
}

template <class T>
Tensor<T> jagged_broadcast(const Tensor<T>& per_list, const Offsets& lists) {
  Tensor<T> out = rows_like(per_list, lists.back());
  set_rows(out, lists.front(), take(per_list, rows_of(jagged_list_index(lists), lists.front(), lists.back())));
  return out;
}

template <class T>
Tensor<T> jagged_reverse(const Tensor<T>& values, const Offsets& lists) {
  Indices sources = full(Extents{static_cast<std::size_t>(lists.back())}, Integer{0});
  jagged_for_each(lists,
                  [&](Integer list, Integer position, Integer row) { sources(row) = lists[list + 1] - 1 - position; });
  return take(values, sources);
}

// A list of positions per list. The result has the row numbers of the indices.
template <class T>
Tensor<T> jagged_take(const Tensor<T>& values, const Offsets& lists, const Indices& indices, const Offsets& index_lists,
                      Like<T> fill = {}) {
  Tensor<T> out = rows_like(values, index_lists.back());
  const Tensor<T> filled = row_of(rows_like(values, 1, fill), 0);
  jagged_for_each(index_lists, [&](Integer list, Integer, Integer i) {
    set_row(out, i, indices(i) == -1 ? filled : row_of(values, lists[list] + indices(i)));
  });
  return out;
}

// One position per list.
template <class T>
Tensor<T> jagged_take(const Tensor<T>& values, const Offsets& lists, const Indices& indices, Like<T> fill = {}) {
  return jagged_take(values, lists, indices, from_lengths(std::vector<Integer>(indices.size(), 1)), fill);
}

// out[k] = the sum of the weights whose key is k
template <class T>
Tensor<T> bincount(const Indices& keys, const Tensor<T>& weights, Integer count) {
  return index_add(weights, keys, full(Extents{static_cast<std::size_t>(count)}, T{0}));
}

inline Indices bincount(const Indices& keys, Integer count) {
  return bincount(keys, full(keys.shape(), Integer{1}), count);
}

REFERENCE_FOR(Pattern, take);
REFERENCE_FOR(Pattern, take_along_axis);
REFERENCE_FOR(Pattern, put_along_axis);
REFERENCE_FOR_NUMBERS(index_add);
REFERENCE_FOR(Integer, jagged_list_index);
REFERENCE_FOR(Integer, jagged_local_index);
REFERENCE_FOR(Pattern, jagged_broadcast);
REFERENCE_FOR(Pattern, jagged_reverse);
REFERENCE_INSTANCE Tensor<Pattern> jagged_take(const Tensor<Pattern>&, const Offsets&, const Indices&, const Offsets&,
                                               Pattern);
REFERENCE_INSTANCE Tensor<Pattern> jagged_take(const Tensor<Pattern>&, const Offsets&, const Indices&, Pattern);

}  // namespace reference
