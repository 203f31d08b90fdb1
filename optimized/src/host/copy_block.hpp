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
};

void copy_block(Plane to, Plane from, std::int64_t width, std::int64_t height, int size);

}  // namespace serrate::detail
