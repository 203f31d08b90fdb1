#pragma once

// Powers of two by their bits, for folds that keep an exponent of their own.

#include <cstdint>
#include <limits>
#include <type_traits>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

// Both 2 to this power and its reciprocal are normal numbers.
template <class A>
inline constexpr int kMostExponent = std::numeric_limits<A>::max_exponent - 2;
template <class A>
inline constexpr int kFractionBits = std::numeric_limits<A>::digits - 1;
template <class A>
using BitsOf = std::conditional_t<sizeof(A) == 4, std::uint32_t, std::uint64_t>;

// floor(log2 |x|), held to within kMostExponent of 0.
template <class A>
SERRATE_INLINE int exponent_of(A x) {
  constexpr int kMost = kMostExponent<A>;
  const int exponent = static_cast<int>(bit_cast<BitsOf<A>>(x) << 1 >> (kFractionBits<A> + 1)) - (kMost + 1);
  return exponent < -kMost ? -kMost : exponent > kMost ? kMost : exponent;
}

// For an exponent up to kMostExponent. It is 0 where it would be subnormal.
template <class A>
SERRATE_INLINE A power_of_two(int exponent) {
  const int field = exponent + kMostExponent<A> + 1;
  return bit_cast<A>(static_cast<BitsOf<A>>(field > 0 ? field : 0) << kFractionBits<A>);
}

// As ldexp, for an x that is far from the ends of the range. Only the last step rounds.
template <class A>
SERRATE_INLINE A times_power_of_two(A x, std::int64_t exponent) {
  constexpr std::int64_t kFarthest = 3 * kMostExponent<A>;
  const int held = static_cast<int>(exponent < -kFarthest ? -kFarthest : exponent > kFarthest ? kFarthest : exponent);
  const int third = held / 3, last = (held - third) / 2;
  return x * power_of_two<A>(third) * power_of_two<A>(held - third - last) * power_of_two<A>(last);
}

}  // namespace serrate::detail
