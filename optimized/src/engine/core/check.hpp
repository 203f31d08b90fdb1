#pragma once

// The run-time checks that all families share. Each throws an Error that names the op and the argument.

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include <serrate/detail/tensor.hpp>

#include "engine/core/fail.hpp"

namespace serrate::detail {

struct Argument {
  const char* name;
  const Tensor& tensor;
  bool may_be_output = false;  // the output may be exactly this input
};

// An input that the output may be exactly.
inline Argument updatable(const char* name, const Tensor& tensor) {
  return {.name = name, .tensor = tensor, .may_be_output = true};
}

inline Shape shape_of(const Tensor& tensor) { return {tensor.extent, static_cast<std::size_t>(tensor.rank)}; }

inline std::int64_t byte_stride(const Tensor& tensor, int axis) { return tensor.stride[axis] * size_of(tensor.dtype); }

// From word to word of an element. An operand whose elements are one word gives it for all.
inline std::int64_t word_stride(const Tensor& tensor) { return tensor.words > 1 ? size_of(tensor.dtype) : 0; }

// The byte stride along `axis` of a result of rank `rank` that the tensor broadcasts to.
inline std::int64_t broadcast_stride(const Tensor& tensor, int axis, int rank) {
  const int own = axis - (rank - tensor.rank);
  return own < 0 || tensor.extent[own] == 1 ? 0 : byte_stride(tensor, own);
}

// The axis counted from the front.
int check_axis(const char* op, int axis, const Argument& argument);
void check_shape(const char* op, const Argument& argument, Shape expected);
void check_broadcasts(const char* op, const Argument& argument, const Argument& target);

// The size must fit in 64 bits, and elements need memory.
void check_size(const char* op, const Argument& argument);

// Sizes must fit in 64 bits, and the output may share no element with itself or an input.
void check_memory(const char* op, const Argument& output, std::initializer_list<Argument> inputs);

}  // namespace serrate::detail
