#pragma once

// The reference's arrays and numbers. It shares no code with the library.

#include <cstdint>
#include <vector>

namespace reference {

enum class Type : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

using Bits = std::uint64_t;
using Shape = std::vector<std::int64_t>;

// Each element's bits, zero-extended, in row-major order.
struct Array {
  Type type = Type::f32;
  Shape shape = {};
  std::vector<Bits> bits = {};

  bool operator==(const Array&) const = default;
};

std::int64_t count(const Shape& shape);
int size_of(Type type);
inline bool is_floating(Type type) { return type >= Type::f16; }

// Exact for every type.
long double value_of(Type type, Bits bits);
// Rounds to nearest, ties to even. An integer type wraps.
Bits bits_of(Type type, long double value);
Array array_of(Type type, const Shape& shape, const std::vector<long double>& values);

std::vector<std::int64_t> integers_of(const Array& array);
Array vector_of(Type type, const std::vector<std::int64_t>& integers);

// How far `bits` is from `exact`, in units in the last place of `exact`. It is infinite for a wrong NaN or sign, and
// for anything but the same bits where `exact` is zero or infinite.
double ulp_error(Type type, Bits bits, long double exact);

}  // namespace reference
