#pragma once

// The element types, and exact conversion between their bits and long double. It shares no code with the library.

#include <cstdint>

namespace serrate::check {

enum class Type : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

// An element's bits, zero-extended.
using Bits = std::uint64_t;

// Such as "int32" or "half".
const char* name_of(Type type);
int size_of(Type type);
constexpr bool is_floating(Type type) { return type >= Type::f16; }
constexpr bool is_short_float(Type type) { return type == Type::f16 || type == Type::bf16; }
constexpr bool is_unsigned(Type type) {
  return type == Type::u8 || type == Type::u16 || type == Type::u32 || type == Type::u64;
}
// The bits that an element of the type may have set.
Bits all_bits(Type type);

// Exact for every type.
long double value_of(Type type, Bits bits);
// Rounds to nearest, ties to even. An integer type wraps.
Bits bits_of(Type type, long double value);

// How far `bits` is from `exact`, in units in the last place of `exact`. It is infinite for a wrong NaN or sign, and
// for anything but the same bits where `exact` is zero or infinite.
double ulp_error(Type type, Bits bits, long double exact);

}  // namespace serrate::check
