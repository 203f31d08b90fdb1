#include <serrate/check/layout.hpp>

namespace serrate::check {

Shape column_major_strides(const Shape& shape) {
  Shape strides;
  for (std::int64_t stride = 1; const std::int64_t extent : shape) {
    strides.push_back(stride);
    stride *= extent;
  }
  return strides;
}

Shape row_major_strides(const Shape& shape) {
  const Shape reversed = column_major_strides({shape.rbegin(), shape.rend()});
  return {reversed.rbegin(), reversed.rend()};
}

Shape strides_of(const Shape& shape, const Layout& layout) {
  return layout.strides.empty() ? row_major_strides(shape) : layout.strides;
}

Integers places_of(const Shape& shape, const Layout& layout) {
  if (count(shape) == 0) return {};
  const Shape strides = strides_of(shape, layout);
  Integers places = {layout.offset};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t extent = shape[axis];
    const std::int64_t stride = strides[axis];
    Integers finer(places.size() * static_cast<std::size_t>(extent));
    for (auto next = finer.begin(); const std::int64_t place : places) {
      for (std::int64_t i = 0; i < extent; ++i) *next++ = place + i * stride;
    }
    places.swap(finer);
  }
  return places;
}

std::int64_t bytes_reached(const Array& array, const Layout& layout) {
  std::int64_t elements = 0;
  if (count(array.shape) > 0) {
    const Shape strides = strides_of(array.shape, layout);
    elements = 1;
    for (std::size_t axis = 0; axis < strides.size(); ++axis) elements += strides[axis] * (array.shape[axis] - 1);
  }
  return (layout.offset + elements) * size_of(array.type);
}

Array broadcast(const Array& array, const Shape& shape) {
  if (array.shape == shape) return array;
  Shape own = array.shape;
  own.insert(own.begin(), shape.size() - own.size(), 1);
  Layout layout{.strides = row_major_strides(own)};
  for (std::size_t axis = 0; axis < own.size(); ++axis) {
    if (own[axis] == 1) layout.strides[axis] = 0;
  }
  Array result{array.type, shape};
  for (const std::int64_t place : places_of(shape, layout))
    result.bits.push_back(array.bits.at(static_cast<std::size_t>(place)));
  return result;
}

}  // namespace serrate::check
