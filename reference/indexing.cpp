#include <algorithm>

#include "reference/ops.hpp"
#include "reference/tensor.hpp"

namespace reference {
namespace {

std::int64_t position(Type type, Bits bits, std::int64_t extent, Bounds bounds) {
  const auto index = static_cast<std::int64_t>(value_of(type, bits));
  return bounds == Bounds::clip ? std::clamp<std::int64_t>(index, 0, extent - 1) : (index % extent + extent) % extent;
}

std::size_t from_front(int axis, const Shape& shape) {
  return static_cast<std::size_t>(axis < 0 ? axis + std::ssize(shape) : axis);
}

// out(i, j, k) = x(i, index_at(i, j, k), k), with the axes before and after `axis` each taken as one.
template <class IndexAt>
Array gather(const Array& x, std::size_t axis, const Shape& shape, std::int64_t taken, IndexAt index_at) {
  const std::int64_t before = count(x.shape, 0, axis);
  const std::int64_t after = count(x.shape, axis + 1, x.shape.size());
  Array result = filled(x.type, shape);
  auto out = reshaped(result, before, taken, after);
  const auto in = reshaped(x, before, x.shape[axis], after);
  for (std::int64_t i = 0; i < before; ++i) {
    for (std::int64_t j = 0; j < taken; ++j) {
      for (std::int64_t k = 0; k < after; ++k) out(i, j, k) = in(i, index_at(i, j, k), k);
    }
  }
  return result;
}

}  // namespace

Array take(const Array& x, const Array& indices, int axis, Bounds bounds) {
  const std::size_t a = from_front(axis, x.shape);
  Shape shape = x.shape;
  shape.insert(shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(a)), indices.shape.begin(), indices.shape.end());
  const auto index = reshaped(indices, count(indices.shape));
  return gather(x, a, shape, count(indices.shape),
                [&](auto, auto j, auto) { return position(indices.type, index(j), x.shape[a], bounds); });
}

Array take_along_axis(const Array& x, const Array& indices, int axis, Bounds bounds) {
  const std::size_t a = from_front(axis, x.shape);
  Shape shape = indices.shape;
  for (std::size_t d = 0; d < shape.size(); ++d) {
    if (d != a && shape[d] == 1) shape[d] = x.shape[d];
  }
  Shape source_shape = shape;
  source_shape[a] = x.shape[a];
  const Array all = broadcast(indices, shape);
  const auto index = reshaped(all, count(shape, 0, a), shape[a], count(shape, a + 1, shape.size()));
  return gather(broadcast(x, source_shape), a, shape, shape[a],
                [&](auto i, auto j, auto k) { return position(indices.type, index(i, j, k), x.shape[a], bounds); });
}

}  // namespace reference
