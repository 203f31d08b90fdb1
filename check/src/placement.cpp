#include <serrate/check/placement.hpp>

#include <algorithm>
#include <vector>

#include <serrate/check/random.hpp>

namespace serrate::check {
namespace {

using Kind = Placement::Kind;

// From the axis with the smallest stride to the one with the largest.
std::vector<Bits> order_of_axes(const Shape& shape, Kind kind, bool others_are_column_major, Random& random) {
  std::vector<Bits> order = permutation(Type::i64, std::ssize(shape), random).bits;
  if (kind == Kind::permuted) return order;
  std::ranges::sort(order);
  const bool column_major = kind == Kind::column_major || (kind != Kind::row_major && others_are_column_major);
  if (!column_major) std::ranges::reverse(order);
  return order;
}

Shape separate_strides(const Shape& shape, const std::vector<Bits>& order, Kind kind, Random& random) {
  Shape strides(order.size());
  std::int64_t stride = kind == Kind::stepped ? 2 + random.below(3) / 2 : 1;
  for (int gaps = kind == Kind::padded ? 2 : 0; const Bits axis : order) {
    strides[axis] = stride;
    stride *= shape[axis] + (gaps-- > 0 ? random.below(4) : 0);
  }
  return strides;
}

// One axis at least has stride 0, and the others lie without gaps.
Shape repeated_strides(const Shape& shape, const std::vector<Bits>& order, Random& random) {
  Shape strides(order.size());
  if (order.empty()) return strides;
  const auto certain = static_cast<Bits>(random.below(std::ssize(order)));
  for (std::int64_t stride = 1; const Bits axis : order) {
    if (axis == certain || random.below(4) == 0) continue;
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return strides;
}

// The outermost axis that can moves on by less than one of its slices.
Shape overlapping_strides(const Shape& shape, const std::vector<Bits>& order, Random& random) {
  Shape strides = separate_strides(shape, order, Kind::overlapping, random);
  const auto axis = std::find_if(order.rbegin(), order.rend(), [&](Bits a) { return shape[a] > 1 && strides[a] > 1; });
  if (axis != order.rend()) strides[*axis] = random.below(2) == 0 ? 1 : 1 + random.below(strides[*axis] - 1);
  return strides;
}

}  // namespace

Layout layout_of(const Shape& shape, const Placement& own, bool others_are_column_major, Sharing sharing) {
  Random random(own.seed);
  const std::vector<Bits> order = order_of_axes(shape, own.kind, others_are_column_major, random);
  Shape strides;
  if (sharing == Sharing::allowed && own.kind == Kind::repeated) {
    strides = repeated_strides(shape, order, random);
  } else if (sharing == Sharing::allowed && own.kind == Kind::overlapping) {
    strides = overlapping_strides(shape, order, random);
  } else {
    strides = separate_strides(shape, order, own.kind, random);
  }
  if (strides == row_major_strides(shape)) strides.clear();
  return {.strides = strides, .offset = own.offset};
}

}  // namespace serrate::check
