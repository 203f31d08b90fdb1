#pragma once

// The lane operations on one element, for devices and the portable path. The library's Highway vectors and a formula's
// wide lanes give each the same meaning, so a function written over them has the same bits everywhere.

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <serrate/detail/macros.hpp>

#include <serrate/detail/math/lane_types.hpp>

#define SERRATE_LANEWISE SERRATE_INLINE

namespace serrate::detail::scalar {

// In a user's file, nvcc may be free to fuse a product into a sum, and to approximate quotients and roots.
#if defined(__CUDA_ARCH__) && !defined(SERRATE_HAS_EXACT_FLAGS)
SERRATE_INLINE float rounded_product(float a, float b) { return __fmul_rn(a, b); }
SERRATE_INLINE double rounded_product(double a, double b) { return __dmul_rn(a, b); }
SERRATE_INLINE float rounded_quotient(float a, float b) { return __fdiv_rn(a, b); }
SERRATE_INLINE float rounded_root(float a) { return __fsqrt_rn(a); }
#endif

template <class T>
SERRATE_INLINE T rounded_product(T a, T b) {
  return a * b;
}
template <class T>
SERRATE_INLINE T rounded_quotient(T a, T b) {
  return a / b;
}
template <class T>
SERRATE_INLINE T rounded_root(T a) {
  return std::sqrt(a);
}

// A class and not a bare T, so that a literal in a formula becomes a T instead of promoting the arithmetic.
template <class T>
struct Lanes {
  using Element = T;
  using Mask = bool;
  template <class U>
  using Of = Lanes<U>;

  T value;

  Lanes() = default;
  template <Literal U>
  SERRATE_INLINE Lanes(U constant) : value(static_cast<T>(constant)) {}

  friend SERRATE_INLINE Lanes operator+(Lanes a, Lanes b) { return a.wrapping() + b.wrapping(); }
  friend SERRATE_INLINE Lanes operator-(Lanes a, Lanes b) { return a.wrapping() - b.wrapping(); }
  friend SERRATE_INLINE Lanes operator*(Lanes a, Lanes b) { return rounded_product(a.wrapping(), b.wrapping()); }
  friend SERRATE_INLINE Lanes operator/(Lanes a, Lanes b) { return rounded_quotient(a.value, b.value); }
  friend SERRATE_INLINE Lanes operator-(Lanes a) { return -a.wrapping(); }

  friend SERRATE_INLINE Lanes operator&(Lanes a, Lanes b) { return a.value & b.value; }
  friend SERRATE_INLINE Lanes operator|(Lanes a, Lanes b) { return a.value | b.value; }
  friend SERRATE_INLINE Lanes operator^(Lanes a, Lanes b) { return a.value ^ b.value; }
  friend SERRATE_INLINE Lanes operator<<(Lanes a, int count) { return a.wrapping() << count; }
  friend SERRATE_INLINE Lanes operator>>(Lanes a, int count) { return a.value >> count; }

  friend SERRATE_INLINE bool operator==(Lanes a, Lanes b) { return a.value == b.value; }
  friend SERRATE_INLINE bool operator!=(Lanes a, Lanes b) { return a.value != b.value; }
  friend SERRATE_INLINE bool operator<(Lanes a, Lanes b) { return a.value < b.value; }
  friend SERRATE_INLINE bool operator<=(Lanes a, Lanes b) { return a.value <= b.value; }
  friend SERRATE_INLINE bool operator>(Lanes a, Lanes b) { return a.value > b.value; }
  friend SERRATE_INLINE bool operator>=(Lanes a, Lanes b) { return a.value >= b.value; }
  friend SERRATE_INLINE Lanes select(bool mask, Lanes yes, Lanes no) { return mask ? yes.value : no.value; }

  friend SERRATE_INLINE Lanes fma(Lanes a, Lanes b, Lanes c) { return std::fma(a.value, b.value, c.value); }
  friend SERRATE_INLINE Lanes fms(Lanes a, Lanes b, Lanes c) { return std::fma(a.value, b.value, -c.value); }
  friend SERRATE_INLINE Lanes fnma(Lanes a, Lanes b, Lanes c) { return std::fma(-a.value, b.value, c.value); }
  // A NaN in `a` is kept, and one in `limit` is ignored.
  friend SERRATE_INLINE Lanes at_most(Lanes a, Lanes limit) { return select(limit < a, limit, a); }
  friend SERRATE_INLINE Lanes at_least(Lanes a, Lanes limit) { return select(limit > a, limit, a); }
  friend SERRATE_INLINE Lanes copysign(Lanes a, Lanes sign) { return std::copysign(a.value, sign.value); }
  friend SERRATE_INLINE Lanes sqrt(Lanes a) { return rounded_root(a.value); }
  friend SERRATE_INLINE Lanes ceil(Lanes a) { return std::ceil(a.value); }
  friend SERRATE_INLINE Lanes floor(Lanes a) { return std::floor(a.value); }
  friend SERRATE_INLINE Lanes trunc(Lanes a) { return std::trunc(a.value); }
  friend SERRATE_INLINE Lanes round(Lanes a) { return std::nearbyint(a.value); }
  friend SERRATE_INLINE Lanes abs(Lanes a) {
    if constexpr (std::is_floating_point_v<T>) {
      return std::fabs(a.value);
    } else {
      return select(a < 0, -a, a);
    }
  }

  SERRATE_INLINE auto wrapping() const {
    if constexpr (std::is_floating_point_v<T>) {
      return value;
    } else {
      return static_cast<std::make_unsigned_t<T>>(value);
    }
  }
};

SERRATE_INLINE bool any(bool mask) { return mask; }

template <class To, class T>
SERRATE_INLINE Lanes<To> reinterpret(Lanes<T> a) {
  return bit_cast<To>(a.value);
}

SERRATE_INLINE Lanes<double> to_double(Lanes<float> a) { return a.value; }
SERRATE_INLINE Lanes<float> to_float(Lanes<double> a) { return a.value; }

}  // namespace serrate::detail::scalar
