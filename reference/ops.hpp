#pragma once

// One slow, plain function per op. Arguments are taken to be valid.

#include <cstdint>
#include <string>
#include <vector>

#include "reference/array.hpp"

namespace reference {

// A unary op in each width.
struct Function {
  float (*in_float)(float);
  double (*in_double)(double);
  long double (*in_long_double)(long double);

  // For exact ops: computed in the element type, or in float for a 16-bit type.
  Bits rounded(Type type, Bits x) const;
  // For ops with an error bound: computed in a wider type.
  long double exact(Type type, Bits x) const;
};

const Function& unary(const std::string& name);

Array masked_fill(const Array& x, const Array& mask, Bits value);

// Left to right, in the element type, or in float for a 16-bit type. Integers wrap.
Array add(const std::vector<Array>& terms);
Array mul(const std::vector<Array>& factors);

enum class Bounds : std::uint8_t { check, wrap, clip };
Array take(const Array& x, const Array& indices, int axis, Bounds bounds);
Array take_along_axis(const Array& x, const Array& indices, int axis, Bounds bounds);

// The offsets of each level, outermost first.
using Lists = std::vector<std::vector<std::int64_t>>;
std::vector<std::int64_t> offsets_from_lengths(const std::vector<std::int64_t>& lengths);

// A jagged result starts as `out`, whose rows outside the lists stay.
Array jagged_to_dense(const Array& values, const Lists& lists, const Shape& shape, Bits pad);
Array dense_to_jagged(const Array& dense, const Lists& lists, Array out);
Array jagged_add(const Array& values, const Lists& lists, const std::vector<Array>& dense, Array out);
Array jagged_mul(const Array& values, const Lists& lists, const Array& dense, Array out);
Array jagged_add_to_dense(const Array& values, const Lists& lists, const Array& dense);

}  // namespace reference
