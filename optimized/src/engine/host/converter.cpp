#include "engine/host/converter.hpp"

#include <algorithm>

#include "engine/core/branches.hpp"

namespace serrate::detail {
namespace {

bool is_packed(const Plane& plane, std::int64_t width, std::int64_t height, int size) {
  return (plane.across == size || width == 1) && (plane.down == width * size || height == 1);
}

}  // namespace

Converter::Converter(DType to, DType from)
    : cast_(to == from ? nullptr : cast_kernel(to, from).run), to_size_(size_of(to)), from_size_(size_of(from)) {}

void Converter::operator()(const Plane& to, const Plane& from, std::int64_t width, std::int64_t height) const {
  constexpr std::int64_t kLongRow = 16;
  constexpr std::int64_t kElements = kTileBytes / 8;
  if (width == 0 || height == 0) return;
  if (is_packed(to, width, height, to_size_) && is_packed(from, width, height, from_size_)) {
    if (cast_ != nullptr) return run(to.data, from.data, width * height);
    return copy_block({to.data, to_size_, 0}, {from.data, to_size_, 0}, width * height, 1, to_size_);
  }
  if (cast_ == nullptr) return copy_block(to, from, width, height, to_size_);
  if (to.down == to_size_ && (to.across != to_size_ || width == 1) && height > 1)
    return (*this)(transposed(to), transposed(from), height, width);
  if (to.across == to_size_ && from.across == from_size_ && width >= kLongRow) {
    for (std::int64_t y = 0; y < height; ++y) run(to.data + y * to.down, from.data + y * from.down, width);
    return;
  }
  reach(Branch::convert_strided);
  alignas(64) std::byte before[kTileBytes];
  alignas(64) std::byte after[kTileBytes];
  const std::int64_t columns = std::min(width, kElements / std::min(height, kLongRow));
  const std::int64_t rows = kElements / columns;
  for (std::int64_t y = 0; y < height; y += rows) {
    for (std::int64_t x = 0; x < width; x += columns) {
      const std::int64_t w = std::min(columns, width - x);
      const std::int64_t h = std::min(rows, height - y);
      const Plane source = from_corner(from, x, y), target = from_corner(to, x, y);
      const bool gathers = !is_packed(source, w, h, from_size_), scatters = !is_packed(target, w, h, to_size_);
      if (gathers) copy_block({before, from_size_, w * from_size_, true}, source, w, h, from_size_);
      run(scatters ? after : target.data, gathers ? before : source.data, w * h);
      if (scatters) copy_block(target, {after, to_size_, w * to_size_, true}, w, h, to_size_);
    }
  }
}

}  // namespace serrate::detail
