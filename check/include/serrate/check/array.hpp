#pragma once

// Arrays on the host whose element type is known only at run time.

#include <cstdint>
#include <string>
#include <vector>

#include <serrate/check/dtype.hpp>

namespace serrate::check {

using Integers = std::vector<std::int64_t>;
using Shape = Integers;

struct Array {
  Type type = Type::f32;
  Shape shape = {};
  std::vector<Bits> bits = {};  // in row-major order

  bool operator==(const Array&) const = default;
};

std::int64_t count(const Shape& shape);
// Of the element at that position in row-major order.
Shape index_of(std::int64_t position, const Shape& shape);

Array filled(Type type, const Shape& shape, Bits bits = 0);
// Each value is rounded once.
Array array_of(Type type, const Shape& shape, const std::vector<long double>& values);
Array vector_of(Type type, const Integers& integers);
std::vector<long double> values_of(const Array& array);
Integers integers_of(const Array& array);

// As in C++: {1, 2, 3}.
std::string text_of(const Integers& integers);
// The value, and then its bits.
std::string text_of(Type type, Bits bits);

}  // namespace serrate::check
