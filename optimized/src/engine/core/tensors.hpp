#pragma once

// Tensors over scratch memory and over parts of other tensors, for ops that are built from other ops.

#include <cstdint>
#include <utility>

#include "engine/core/check.hpp"
#include "engine/core/invariant.hpp"
#include "engine/core/scratch.hpp"

namespace serrate::detail {

inline Tensor vector_tensor(const void* data, DType dtype, std::int64_t count) {
  return {.data = static_cast<std::byte*>(const_cast<void*>(data)),
          .scalar = 0,
          .dtype = dtype,
          .rank = 1,
          .extent = {count},
          .stride = {1}};
}

inline Tensor vector_tensor(const std::int64_t* data, std::int64_t count) {
  return vector_tensor(data, DType::i64, count);
}

inline Tensor entries_tensor(const Level& level) {
  Tensor tensor =
      vector_tensor(level.entries.data, level.entries.dtype(), level.entries.data != nullptr ? level.size + 1 : 0);
  tensor.stride[0] = level.entries.wide ? level.entries.step / 8 : level.entries.step / 4;
  return tensor;
}

// Indices of any shape, each found by its byte offset.
inline Entries entries_by_byte(const Tensor& indices) {
  invariant(is_index(indices.dtype), "narrow indices have been widened");
  return {
      .data = indices.data, .step = 1, .wide = indices.dtype >= DType::i64, .is_unsigned = is_unsigned(indices.dtype)};
}

inline Entries entries_of(const Tensor& vector) {
  Entries entries = entries_by_byte(vector);
  entries.step = byte_stride(vector, 0);
  return entries;
}

inline Entries entries_of(const std::int64_t* data) {
  return {.data = reinterpret_cast<const std::byte*>(data), .step = sizeof(std::int64_t), .wide = true};
}

// Offsets from 0 that an op has written where `exec` runs.
inline Level made_level(Exec exec, const std::int64_t* entries, std::int64_t size, std::int64_t total,
                        std::int64_t max_length) {
  const bool on_device = exec.space == Space::device;
  return {.entries = entries_of(entries),
          .size = size,
          .first = 0,
          .last = total,
          .max_length = max_length,
          .on_host = !on_device,
          .on_device = on_device};
}

inline std::int64_t element_count(const Tensor& tensor) {
  std::uint64_t count = 1;  // unsigned, as the other extents of an empty tensor may be anything
  for (const std::int64_t extent : shape_of(tensor)) count *= static_cast<std::uint64_t>(extent);
  return static_cast<std::int64_t>(count);
}

inline Tensor slice_of(Tensor tensor, int axis, std::int64_t first, std::int64_t last) {
  invariant(0 <= first && first <= last && last <= tensor.extent[axis], "a slice lies inside its tensor");
  tensor.extent[axis] = last - first;
  if (element_count(tensor) > 0) tensor.data += first * byte_stride(tensor, axis);
  return tensor;
}

inline Tensor rows_of(const Tensor& tensor, std::int64_t first, std::int64_t last) {
  return slice_of(tensor, 0, first, last);
}

// The View without that axis, at one place along it.
inline Tensor part_of(const Tensor& tensor, int axis, std::int64_t place) {
  Tensor part = slice_of(tensor, axis, place, place + 1);
  for (--part.rank; axis < part.rank; ++axis) {
    part.extent[axis] = part.extent[axis + 1];
    part.stride[axis] = part.stride[axis + 1];
  }
  return part;
}

// Unsigned sums wrap to the bits of the signed ones, which the kernels have.
inline Tensor as_signed(Tensor tensor) {
  if (tensor.dtype == DType::u32 || tensor.dtype == DType::u64)
    tensor.dtype = size_of(tensor.dtype) == 8 ? DType::i64 : DType::i32;
  return tensor;
}

// With the words of an element as one more axis.
inline Tensor in_words(Tensor tensor) {
  if (tensor.words == 1) return tensor;
  tensor.extent[tensor.rank] = std::exchange(tensor.words, 1);
  tensor.stride[tensor.rank++] = 1;
  return tensor;
}

// A vector [N] as [N, 1, ...], which broadcasts across the columns.
inline Tensor as_column(Tensor vector, int rank) {
  for (; vector.rank < rank; ++vector.rank) {
    vector.extent[vector.rank] = 1;
    vector.stride[vector.rank] = 0;
  }
  return vector;
}

// The same shape, in row-major order.
inline Tensor packed_like(Tensor tensor, void* data, DType dtype) {
  tensor.data = static_cast<std::byte*>(data);
  tensor.dtype = dtype;
  std::int64_t stride = 1;
  for (int axis = tensor.rank - 1; axis >= 0; stride *= tensor.extent[axis--]) tensor.stride[axis] = stride;
  return tensor;
}

// The same, with the axes in the order that the tensor's own memory has them. Broadcast axes go outermost, so a
// contiguous axis stays contiguous.
inline Tensor packed_in_its_order(const Tensor& tensor, void* data, DType dtype) {
  const auto order_of = [&](int axis) { return tensor.stride[axis] == 0 ? INT64_MAX : tensor.stride[axis]; };
  Tensor packed = packed_like(tensor, data, dtype);
  for (int axis = 0; axis < tensor.rank; ++axis) {
    packed.stride[axis] = 1;
    for (int other = 0; other < tensor.rank; ++other) {
      const bool is_inner = order_of(other) < order_of(axis) || (order_of(other) == order_of(axis) && other > axis);
      if (is_inner) packed.stride[axis] *= tensor.extent[other];
    }
  }
  return packed;
}

// The rows of an operand that a call uses. No others may be read or written.
struct UsedRows {
  std::int64_t first = 0, last = kAnyRows;  // by default all, also of a tensor without axes

  static UsedRows of(const Level& lists) { return {lists.first, lists.last}; }

  Tensor in(const Tensor& tensor) const { return last == kAnyRows ? tensor : rows_of(tensor, first, last); }

  // A tensor of the same shape and order, which has scratch memory for these rows alone.
  Tensor blank_like(Scratch& scratch, const Tensor& tensor, DType dtype) const {
    const Tensor used = in(tensor);
    Tensor blank = packed_in_its_order(used, scratch.take<std::byte>(element_count(used) * size_of(dtype)), dtype);
    if (last == kAnyRows) return blank;
    blank.extent[0] = tensor.extent[0];
    if (blank.data != nullptr) blank.data -= first * byte_stride(blank, 0);
    return blank;
  }
};

}  // namespace serrate::detail
