#pragma once

// Tensors over scratch memory and over parts of other tensors, for ops that are built from other ops.

#include <cstdint>

#include "core/check.hpp"

namespace serrate::detail {

inline Tensor vector_tensor(const void* data, DType dtype, std::int64_t count) {
  return {static_cast<std::byte*>(const_cast<void*>(data)), 0, dtype, 1, {count}, {1}};
}

inline Tensor vector_tensor(const std::int64_t* data, std::int64_t count) {
  return vector_tensor(data, DType::i64, count);
}

inline Tensor entries_tensor(const Level& level) {
  Tensor tensor = vector_tensor(level.entries.data, level.entries.wide ? DType::i64 : DType::i32, level.size + 1);
  tensor.stride[0] = level.entries.wide ? level.entries.step / 8 : level.entries.step / 4;
  return tensor;
}

inline Entries entries_of(const Tensor& vector) {
  return {vector.data, byte_stride(vector, 0), vector.dtype == DType::i64};
}

inline Entries entries_of(const std::int64_t* data) {
  return {reinterpret_cast<const std::byte*>(data), sizeof(std::int64_t), true};
}

inline std::int64_t element_count(const Tensor& tensor) {
  std::uint64_t count = 1;  // unsigned, as the other extents of an empty tensor may be anything
  for (const std::int64_t extent : shape_of(tensor)) count *= static_cast<std::uint64_t>(extent);
  return static_cast<std::int64_t>(count);
}

inline Tensor rows_of(Tensor tensor, std::int64_t first, std::int64_t last) {
  tensor.extent[0] = last - first;
  if (element_count(tensor) > 0) tensor.data += first * byte_stride(tensor, 0);
  return tensor;
}

// The same shape, in row-major order.
inline Tensor packed_like(Tensor tensor, void* data, DType dtype) {
  tensor.data = static_cast<std::byte*>(data);
  tensor.dtype = dtype;
  std::int64_t stride = 1;
  for (int axis = tensor.rank - 1; axis >= 0; stride *= tensor.extent[axis--]) tensor.stride[axis] = stride;
  return tensor;
}

}  // namespace serrate::detail
