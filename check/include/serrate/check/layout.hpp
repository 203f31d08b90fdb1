#pragma once

// Where an array's elements lie in its memory.

#include <cstdint>
#include <optional>

#include <serrate/check/array.hpp>

namespace serrate::check {

// Rows that a View has along axis 0, around its array's own, but that no memory backs. Only the host has them.
struct HiddenRows {
  // Pages are whole, so only one end of the real rows can touch a page that traps.
  enum class Flush : std::uint8_t { first_element, last_element };

  std::int64_t before = 0, after = 0;
  Flush flush = Flush::last_element;

  bool operator==(const HiddenRows&) const = default;
};

struct Layout {
  Shape strides = {};       // in elements; empty for row-major
  std::int64_t offset = 0;  // in elements, from a 64-byte boundary
  // With these the offset is ignored, and axes whose strides span the rows get wider ones.
  std::optional<HiddenRows> hidden = {};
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

}  // namespace serrate::check
