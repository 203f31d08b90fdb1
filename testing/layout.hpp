#pragma once

// Where an array's elements lie in its memory.

#include <cstdint>

#include "testing/array.hpp"

namespace testbed {

struct Layout {
  Shape strides = {};       // in elements; empty for row-major
  std::int64_t offset = 0;  // in elements, from a 64-byte boundary
};

Shape row_major_strides(const Shape& shape);
Shape column_major_strides(const Shape& shape);
Shape strides_of(const Shape& shape, const Layout& layout);
// The place of each element, in row-major order and in elements from the boundary.
Integers places_of(const Shape& shape, const Layout& layout);
// From the boundary to just past the last element.
std::int64_t bytes_reached(const Array& array, const Layout& layout);

// As in NumPy.
Array broadcast(const Array& array, const Shape& shape);

}  // namespace testbed
