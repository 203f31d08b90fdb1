#pragma once

// The element types, as the sets of numbers that they hold.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "reference/instances.hpp"

namespace reference {

struct NumberType {
  enum class Kind : std::uint8_t { boolean, integer, floating };

  Kind kind;
  Real lowest, highest;  // finite
  int digits = 0;        // of a floating type's significand, in bits
  Real least = 1;        // above zero
};

template <class T>
constexpr NumberType number_type() {
  using Limits = std::numeric_limits<T>;
  NumberType type{.kind = NumberType::Kind::integer, .lowest = Limits::lowest(), .highest = Limits::max()};
  if (Limits::max() == 1) type.kind = NumberType::Kind::boolean;
  if (!Limits::is_integer) {
    type.kind = NumberType::Kind::floating;
    type.digits = Limits::digits;
    type.least = Limits::denorm_min();
  }
  return type;
}

inline constexpr NumberType kHalf{
    .kind = NumberType::Kind::floating, .lowest = -65504, .highest = 65504, .digits = 11, .least = 0x1p-24L};
inline constexpr NumberType kBfloat16{.kind = NumberType::Kind::floating,
                                      .lowest = -0x1.fep127L,
                                      .highest = 0x1.fep127L,
                                      .digits = 8,
                                      .least = 0x1p-133L};

// The nearest number of a floating type, ties to even.
inline Real rounded(Real x, const NumberType& type) {
  if (x == 0 || !std::isfinite(x)) return x;
  const Real spacing = std::max(std::ldexp(Real{1}, std::ilogb(x) + 1 - type.digits), type.least);
  const Real nearest = std::rint(x / spacing) * spacing;
  return std::abs(nearest) > type.highest ? x * std::numeric_limits<Real>::infinity() : nearest;
}

// The number of an integer type that differs from the integer x by a multiple of the type's range.
inline Real wrapped(Real x, const NumberType& type) {
  const Real range = type.highest - type.lowest + 1;
  const Real rest = std::fmod(x, range);
  if (rest < type.lowest) return rest + range;
  return rest > type.highest ? rest - range : rest;
}

// The nearest number of an integer type towards zero, and 0 for NaN.
inline Real saturated(Real x, const NumberType& type) {
  return std::isnan(x) ? 0 : std::clamp(std::trunc(x), type.lowest, type.highest);
}

}  // namespace reference
