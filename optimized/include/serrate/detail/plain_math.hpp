#pragma once

// The math on plain numbers. A device inlines it. The host calls the library, which has fused multiply-adds and exact
// arithmetic whatever the caller's flags are.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/math/scalar_math.hpp>
#include <serrate/detail/ops.hpp>

namespace serrate::detail {

// The functions of two operands.
#define SERRATE_BINARY_MATH(X) X(pow) X(atan2) X(hypot)

enum class BinaryMath : std::uint8_t { pow, atan2, hypot };

[[gnu::const]] SERRATE_EXPORT float math_of(Unary function, float x) noexcept;
[[gnu::const]] SERRATE_EXPORT double math_of(Unary function, double x) noexcept;
[[gnu::const]] SERRATE_EXPORT float math_of(BinaryMath function, float x, float y) noexcept;
[[gnu::const]] SERRATE_EXPORT double math_of(BinaryMath function, double x, double y) noexcept;

#if defined(__FAST_MATH__) || defined(__RECIPROCAL_MATH__) || __FINITE_MATH_ONLY__
#define SERRATE_KEEPS_EXACT_OPS false
#else
#define SERRATE_KEEPS_EXACT_OPS true
#endif

template <Unary kFunction, class T>
SERRATE_INLINE T plain_math(T x) {
#define SERRATE_ROW(name, types, low, high, ulp, cost)                                         \
  if constexpr (kFunction == Unary::name) {                                                    \
    if constexpr (SERRATE_DEVICE_PASS || std::is_integral_v<T> || Unary::name == Unary::abs || \
                  (ulp == 0 && SERRATE_KEEPS_EXACT_OPS)) {                                     \
      return name(scalar::Lanes<T>(x)).value;                                                  \
    } else {                                                                                   \
      return math_of(kFunction, x);                                                            \
    }                                                                                          \
  }
  SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
}

template <BinaryMath kFunction, class T>
SERRATE_INLINE T plain_math(T x, T y) {
#if SERRATE_DEVICE_PASS
#define SERRATE_ROW(name) \
  if constexpr (kFunction == BinaryMath::name) return name(scalar::Lanes<T>(x), scalar::Lanes<T>(y)).value;
  SERRATE_BINARY_MATH(SERRATE_ROW)
#undef SERRATE_ROW
#else
  return math_of(kFunction, x, y);
#endif
}

}  // namespace serrate::detail
