#include <algorithm>
#include <map>

#include "reference/ops.hpp"
#include "reference/tensor.hpp"

namespace reference {
namespace {

std::int64_t position(Type type, Bits bits, std::int64_t extent, Bounds bounds) {
  const auto index = static_cast<std::int64_t>(value_of(type, bits));
  return bounds == Bounds::clip ? std::clamp<std::int64_t>(index, 0, extent - 1) : (index % extent + extent) % extent;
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

Array put_along_axis(const Array& values, const Array& indices, int axis, Bounds bounds, Array out) {
  const std::size_t a = from_front(axis, out.shape);
  Shape shape = out.shape;
  shape[a] = indices.shape[a];
  const Array all_values = broadcast(values, shape);
  const Array all_indices = broadcast(indices, shape);
  const auto from = around(all_values, a);
  const auto index = around(all_indices, a);
  auto to = around(out, a);
  for (std::size_t i = 0; i < from.shape(0); ++i) {
    for (std::size_t j = 0; j < from.shape(1); ++j) {
      for (std::size_t k = 0; k < from.shape(2); ++k)
        to(i, position(indices.type, index(i, j, k), out.shape[a], bounds), k) = from(i, j, k);
    }
  }
  return out;
}

Array index_add(const Array& values, const Array& indices, int axis, Bounds bounds, Array out) {
  if (values.bits.empty()) return out;
  const std::size_t a = from_front(axis, out.shape);
  std::map<std::int64_t, std::vector<std::int64_t>> sources;
  for (std::int64_t j = 0; const Bits index : indices.bits)
    sources[position(indices.type, index, out.shape[a], bounds)].push_back(j++);
  const auto slice = [&](const Array& array, std::int64_t j) {
    return take(array, vector_of(Type::i64, {j}), axis, Bounds::check);
  };
  auto to = around(out, a);
  for (const auto& [target, rows] : sources) {
    std::vector<Array> terms = {slice(out, target)};
    for (const std::int64_t j : rows) terms.push_back(slice(values, j));
    const Array sum = add(terms);
    for (std::size_t n = 0; n < sum.bits.size(); ++n) to(n / to.shape(2), target, n % to.shape(2)) = sum.bits[n];
  }
  return out;
}

}  // namespace reference
