#include <serrate/check/dtype.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace serrate::check {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Format {
  int fraction_bits, bias;
};

Format format_of(Type type) {
  if (type == Type::f16) return {.fraction_bits = 10, .bias = 15};
  if (type == Type::bf16) return {.fraction_bits = 7, .bias = 127};
  if (type == Type::f32) return {.fraction_bits = 23, .bias = 127};
  return {.fraction_bits = 52, .bias = 1023};
}

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<Bits>(exponent + 1023) << 52); }

// The exponent that the format gives this magnitude.
int exponent_of(Format format, long double magnitude) {
  const auto near = static_cast<double>(magnitude);
  int exponent = static_cast<int>(std::bit_cast<Bits>(near) >> 52) - 1023;
  if (near > magnitude && near == power_of_two(exponent)) --exponent;
  return std::clamp(exponent, 1 - format.bias, format.bias);
}

double decode_short(Format format, Bits bits) {
  const Bits one = Bits{1} << format.fraction_bits;
  const auto field = static_cast<int>((bits & 0x7fff) / one);
  const auto significand = static_cast<double>(bits % one + (field == 0 ? 0 : one));
  double magnitude = significand * power_of_two(std::max(field, 1) - format.bias - format.fraction_bits);
  if (field == 2 * format.bias + 1) magnitude = bits % one == 0 ? kInfinity : std::nan("");
  return bits >= 0x8000 ? -magnitude : magnitude;
}

Bits encode_short(Format format, long double value) {
  const Bits sign = std::signbit(value) ? 0x8000 : 0;
  const Bits infinity = static_cast<Bits>(2 * format.bias + 1) << format.fraction_bits;
  if (std::isnan(value)) return 0x7fff;
  if (std::abs(value) >= power_of_two(format.bias + 1)) return sign | infinity;
  // The significand's leading bit, and a carry out of it, add to the exponent field.
  const int exponent = exponent_of(format, std::abs(value));
  const long double significand = std::rint(std::abs(value) * power_of_two(format.fraction_bits - exponent));
  return sign | ((static_cast<Bits>(exponent + format.bias - 1) << format.fraction_bits) +
                 static_cast<Bits>(static_cast<double>(significand)));
}

}  // namespace

const char* name_of(Type type) {
  constexpr const char* kNames[] = {"bool",  "int8",   "uint8", "int16",    "uint16", "int32", "uint32",
                                    "int64", "uint64", "half",  "bfloat16", "float",  "double"};
  return kNames[static_cast<int>(type)];
}

int size_of(Type type) {
  constexpr int kSizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
  return kSizes[static_cast<int>(type)];
}

Bits all_bits(Type type) { return type == Type::boolean ? 1 : ~Bits{0} >> (64 - 8 * size_of(type)); }

long double value_of(Type type, Bits bits) {
  switch (type) {
  case Type::i8: return static_cast<std::int8_t>(bits);
  case Type::i16: return static_cast<std::int16_t>(bits);
  case Type::i32: return static_cast<std::int32_t>(bits);
  case Type::i64: return static_cast<long double>(static_cast<std::int64_t>(bits));
  case Type::f16:
  case Type::bf16: return decode_short(format_of(type), bits);
  case Type::f32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  case Type::f64: return std::bit_cast<double>(bits);
  case Type::boolean:
  case Type::u8:
  case Type::u16:
  case Type::u32:
  case Type::u64: break;
  }
  return static_cast<long double>(bits);
}

Bits bits_of(Type type, long double value) {
  if (type == Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == Type::f64) return std::bit_cast<Bits>(static_cast<double>(value));
  if (is_short_float(type)) return encode_short(format_of(type), value);
  const Bits wide = value < 0 ? -static_cast<Bits>(-value) : static_cast<Bits>(value);
  return wide & (~Bits{0} >> (64 - 8 * size_of(type)));
}

double ulp_error(Type type, Bits bits, long double exact) {
  const long double value = value_of(type, bits);
  if (std::isnan(value) || std::isnan(exact)) return std::isnan(value) && std::isnan(exact) ? 0 : kInfinity;
  if (std::signbit(value) != std::signbit(exact)) return kInfinity;
  if (exact == 0 || std::isinf(exact)) return value == exact ? 0 : kInfinity;

  // An infinity stands for the first power of two past the largest number, and for everything beyond.
  const Format format = format_of(type);
  const long double limit = 2.0L * power_of_two(format.bias);
  const long double magnitude = std::min(std::abs(exact), limit);
  if (magnitude == limit) return std::isinf(value) ? 0 : kInfinity;
  const long double distance = std::abs(std::min(std::abs(value), limit) - magnitude);
  return static_cast<double>(distance / power_of_two(exponent_of(format, magnitude)) *
                             power_of_two(format.fraction_bits));
}

}  // namespace serrate::check
