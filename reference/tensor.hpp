#pragma once

// Arrays as xtensor sees them. Its headers moved in 0.26.

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/views/xbroadcast.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xbroadcast.hpp>
#endif

#include <array>
#include <cstddef>
#include <vector>

#include "reference/array.hpp"

namespace reference {

inline std::vector<std::size_t> sizes(const Shape& shape) { return {shape.begin(), shape.end()}; }

template <class MaybeConstArray>
auto tensor(MaybeConstArray& array) {
  return xt::adapt(array.bits.data(), array.bits.size(), xt::no_ownership(), sizes(array.shape));
}

// The same elements with these extents.
template <class MaybeConstArray, class... Extents>
auto reshaped(MaybeConstArray& array, Extents... extents) {
  return xt::adapt(array.bits.data(), array.bits.size(), xt::no_ownership(),
                   std::array{static_cast<std::size_t>(extents)...});
}

// The number of elements in axes [first, last).
inline std::int64_t count(const Shape& shape, std::size_t first, std::size_t last) {
  return count({shape.begin() + static_cast<std::ptrdiff_t>(first), shape.begin() + static_cast<std::ptrdiff_t>(last)});
}

// As a matrix whose rows are the first `axes` axes.
template <class MaybeConstArray>
auto matrix(MaybeConstArray& array, std::size_t axes = 1) {
  return reshaped(array, count(array.shape, 0, axes), count(array.shape, axes, array.shape.size()));
}

inline std::size_t from_front(int axis, const Shape& shape) {
  return static_cast<std::size_t>(axis < 0 ? axis + std::ssize(shape) : axis);
}

// With the axes before and after `axis` each taken as one.
template <class MaybeConstArray>
auto around(MaybeConstArray& array, std::size_t axis) {
  const Shape& shape = array.shape;
  return reshaped(array, count(shape, 0, axis), shape[axis], count(shape, axis + 1, shape.size()));
}

inline Array filled(Type type, const Shape& shape, Bits bits = 0) {
  return {type, shape, std::vector<Bits>(static_cast<std::size_t>(count(shape)), bits)};
}

inline Array broadcast(const Array& array, const Shape& shape) {
  if (array.shape == shape) return array;
  Array result = filled(array.type, shape);
  if (!result.bits.empty()) tensor(result) = xt::broadcast(tensor(array), sizes(shape));
  return result;
}

}  // namespace reference
