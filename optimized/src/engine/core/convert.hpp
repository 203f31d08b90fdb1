#pragma once

// What cast does to one element, on every path.

#include <cstdint>
#include <limits>
#include <type_traits>

#include "engine/core/dtypes.hpp"

namespace serrate::detail {

// A float that rounds to a 16-bit type as `x` itself would: if it is not x, the neighbour whose last bit is set.
template <class From>
SERRATE_INLINE float rounded_to_odd(From x) {
  if constexpr (std::is_same_v<From, float> || sizeof(From) <= 2) {
    return static_cast<float>(x);
  } else if constexpr (std::is_same_v<From, double>) {
    const auto nearest = static_cast<float>(x);
    const double back = nearest;
    const std::uint32_t toward_zero = bit_cast<std::uint32_t>(nearest) - (__builtin_fabs(back) > __builtin_fabs(x));
    return bit_cast<float>(toward_zero | (back != x));
  } else if constexpr (sizeof(From) == 4) {
    return rounded_to_odd(static_cast<double>(x));
  } else {
    // The same for the bits that a double cannot hold.
    constexpr From kDropped = 0x7ff;
    const auto near = static_cast<double>(x);
    const From odd = (x & kDropped) == 0 ? x : (x & ~kDropped) | (kDropped + 1);
    return rounded_to_odd(__builtin_fabs(near) < 0x1p53 ? near : static_cast<double>(odd));
  }
}

template <class T>
inline constexpr T kLowest = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T kHighest = std::numeric_limits<T>::max();

template <class T>
inline constexpr T kEpsilon = std::numeric_limits<T>::epsilon();

template <class To, class From>
SERRATE_INLINE To saturated(From x) {
  constexpr From kPastHighest = 2 * static_cast<From>((kHighest<To> >> 1) + 1);
  constexpr From kLastInside = kPastHighest * (1 - kEpsilon<From> / 2);
  constexpr auto kFirstInside = static_cast<From>(kLowest<To>);
  // In masks and extremes alone, which a compiler can vectorise.
  const From raised = x > kFirstInside ? x : kFirstInside;
  const auto inside = static_cast<To>(raised < kLastInside ? raised : kLastInside);
  return static_cast<To>((inside | (kHighest<To> & -static_cast<To>(x >= kPastHighest))) & -static_cast<To>(x == x));
}

template <class To, class From>
SERRATE_INLINE To convert(From x) {
  if constexpr (std::is_same_v<From, Flag>) {
    return convert<To>(static_cast<std::uint8_t>(x != Flag{}));
  } else if constexpr (kIsShortFloat<From>) {
    return convert<To>(static_cast<float>(x));
  } else if constexpr (std::is_same_v<To, Flag>) {
    return static_cast<Flag>(x != 0);
  } else if constexpr (kIsShortFloat<To>) {
    return To(rounded_to_odd(x));
  } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return saturated<To>(x);
  } else {
    return static_cast<To>(x);  // NOLINT(bugprone-signed-char-misuse): int8 is a number here
  }
}

}  // namespace serrate::detail
