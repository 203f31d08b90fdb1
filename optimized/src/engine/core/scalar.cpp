#include <cmath>
#include <cstdint>

#include <serrate/detail/ops.hpp>

#include "engine/core/dtypes.hpp"
#include "engine/core/fail.hpp"

namespace serrate::detail {
namespace {

// The float on either side of `value` whose last bit is set. Narrowing it further rounds as narrowing `value` would.
float round_to_odd(long double value) {
  const auto nearest = static_cast<float>(value);
  if (std::isnan(value) || nearest == value) return nearest;
  const auto bits = bit_cast<std::uint32_t>(nearest);
  return bit_cast<float>((std::abs(nearest) > std::abs(value) ? bits - 1 : bits) | 1U);
}

bool is_signed_integer(DType dtype) {
  return dtype == DType::i8 || dtype == DType::i16 || dtype == DType::i32 || dtype == DType::i64;
}

std::uint64_t all_bits(DType dtype) { return ~std::uint64_t{0} >> (64 - 8 * size_of(dtype)); }

std::uint64_t largest(DType dtype) {
  return dtype == DType::boolean ? 1 : all_bits(dtype) >> (is_signed_integer(dtype) ? 1 : 0);
}

}  // namespace

const char* name_of(DType dtype) {
  constexpr const char* kNames[] = {"bool",  "int8",   "uint8", "int16",    "uint16", "int32", "uint32",
                                    "int64", "uint64", "half",  "bfloat16", "float",  "double"};
  return kNames[static_cast<int>(dtype)];
}

std::uint64_t floating_bits(DType dtype, long double value) {
  if (dtype == DType::f16) return half(round_to_odd(value)).bits;
  if (dtype == DType::bf16) return bfloat16(round_to_odd(value)).bits;
  if (dtype == DType::f32) return bit_cast<std::uint32_t>(static_cast<float>(value));
  invariant(dtype == DType::f64, "the dtype is floating");
  return bit_cast<std::uint64_t>(static_cast<double>(value));
}

std::uint64_t unsigned_bits(const char* op, DType dtype, std::uint64_t value) {
  if (is_floating(dtype)) return floating_bits(dtype, static_cast<long double>(value));
  if (value > largest(dtype)) fail(op, "the scalar ", value, " is out of range for ", name_of(dtype));
  return value;
}

std::uint64_t signed_bits(const char* op, DType dtype, std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  if (value >= 0) return unsigned_bits(op, dtype, bits);
  if (is_floating(dtype)) return floating_bits(dtype, static_cast<long double>(value));
  if (!is_signed_integer(dtype) || ~bits > largest(dtype)) {
    fail(op, "the scalar ", value, " is out of range for ", name_of(dtype));
  }
  return bits & all_bits(dtype);
}

}  // namespace serrate::detail
