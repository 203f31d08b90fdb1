#pragma once

#include <cstddef>
#include <cstdint>

namespace serrate::detail {

// The size of the buffers that strided operands pass through. A few of them fit in the first cache.
inline constexpr std::int64_t kTileBytes = 8192;

// A rectangle of elements, with its byte steps along a row and from row to row.
struct Plane {
  std::byte* data;
  std::int64_t across, down;
  bool is_tile = false;  // so it is in the first cache, and the order of its accesses matters little
};

inline Plane transposed(Plane plane) { return {plane.data, plane.down, plane.across, plane.is_tile}; }

inline Plane from_corner(Plane plane, std::int64_t x, std::int64_t y) {
  plane.data += x * plane.across + y * plane.down;
  return plane;
}

// An element, as often as it fits in a word.
inline std::uint64_t repeated(std::uint64_t element, int size) {
  for (int bits = 8 * size; bits < 64; bits *= 2) element |= element << bits;
  return element;
}

// Planes go by reference, as copying one that has just been built waits for all earlier stores.
void copy_block(const Plane& to, const Plane& from, std::int64_t width, std::int64_t height, int size);

}  // namespace serrate::detail
