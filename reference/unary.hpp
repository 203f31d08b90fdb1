#pragma once

// The elementwise ops of one operand, as the C library gives them.

#include <cmath>

#include "reference/arrays.hpp"

namespace reference {

// clang-format off
template <class T> Tensor<T> ceil(const Tensor<T>& x) { return map(x, [](T v) { return std::ceil(v); }); }
template <class T> Tensor<T> floor(const Tensor<T>& x) { return map(x, [](T v) { return std::floor(v); }); }
template <class T> Tensor<T> round(const Tensor<T>& x) { return map(x, [](T v) { return std::nearbyint(v); }); }
template <class T> Tensor<T> trunc(const Tensor<T>& x) { return map(x, [](T v) { return std::trunc(v); }); }
template <class T> Tensor<T> sqrt(const Tensor<T>& x) { return map(x, [](T v) { return std::sqrt(v); }); }
template <class T> Tensor<T> reciprocal(const Tensor<T>& x) { return map(x, [](T v) { return 1 / v; }); }
template <class T> Tensor<T> neg(const Tensor<T>& x) { return map(x, [](T v) { return -v; }); }
template <class T> Tensor<T> exp(const Tensor<T>& x) { return map(x, [](T v) { return std::exp(v); }); }
template <class T> Tensor<T> expm1(const Tensor<T>& x) { return map(x, [](T v) { return std::expm1(v); }); }
template <class T> Tensor<T> log(const Tensor<T>& x) { return map(x, [](T v) { return std::log(v); }); }
template <class T> Tensor<T> log1p(const Tensor<T>& x) { return map(x, [](T v) { return std::log1p(v); }); }
template <class T> Tensor<T> log2(const Tensor<T>& x) { return map(x, [](T v) { return std::log2(v); }); }
template <class T> Tensor<T> sin(const Tensor<T>& x) { return map(x, [](T v) { return std::sin(v); }); }
template <class T> Tensor<T> cos(const Tensor<T>& x) { return map(x, [](T v) { return std::cos(v); }); }
template <class T> Tensor<T> tan(const Tensor<T>& x) { return map(x, [](T v) { return std::tan(v); }); }
template <class T> Tensor<T> asin(const Tensor<T>& x) { return map(x, [](T v) { return std::asin(v); }); }
template <class T> Tensor<T> acos(const Tensor<T>& x) { return map(x, [](T v) { return std::acos(v); }); }
template <class T> Tensor<T> atan(const Tensor<T>& x) { return map(x, [](T v) { return std::atan(v); }); }
template <class T> Tensor<T> sinh(const Tensor<T>& x) { return map(x, [](T v) { return std::sinh(v); }); }
template <class T> Tensor<T> cosh(const Tensor<T>& x) { return map(x, [](T v) { return std::cosh(v); }); }
template <class T> Tensor<T> tanh(const Tensor<T>& x) { return map(x, [](T v) { return std::tanh(v); }); }
template <class T> Tensor<T> erf(const Tensor<T>& x) { return map(x, [](T v) { return std::erf(v); }); }
template <class T> Tensor<T> sigmoid(const Tensor<T>& x) { return map(x, [](T v) { return 1 / (1 + std::exp(-v)); }); }
template <class T> Tensor<T> rsqrt(const Tensor<T>& x) { return map(x, [](T v) { return 1 / std::sqrt(v); }); }
// clang-format on

// The least integer is its own negative, and so its own magnitude.
template <class T>
Tensor<T> abs(const Tensor<T>& x) {
  return map(x, [](T v) { return std::signbit(v) ? -v : v; });
}

// NaN for NaN, and +0 for either zero.
template <class T>
Tensor<T> sign(const Tensor<T>& x) {
  return map(x, [](T v) { return std::isnan(v) ? v : static_cast<T>((v > 0) - (v < 0)); });
}

// Double is wide enough to judge a float or a 16-bit result, and many times as fast as Real. An op with an exact result
// computes a double in double, since Real would round twice.
#define REFERENCE_FOR_UNARY(name) \
  REFERENCE_FOR(double, name);    \
  REFERENCE_FOR(Real, name)

REFERENCE_FOR_UNARY(ceil);
REFERENCE_FOR_UNARY(floor);
REFERENCE_FOR_UNARY(round);
REFERENCE_FOR_UNARY(trunc);
REFERENCE_FOR_UNARY(sqrt);
REFERENCE_FOR_UNARY(reciprocal);
REFERENCE_FOR_UNARY(neg);
REFERENCE_FOR_UNARY(exp);
REFERENCE_FOR_UNARY(expm1);
REFERENCE_FOR_UNARY(log);
REFERENCE_FOR_UNARY(log1p);
REFERENCE_FOR_UNARY(log2);
REFERENCE_FOR_UNARY(sin);
REFERENCE_FOR_UNARY(cos);
REFERENCE_FOR_UNARY(tan);
REFERENCE_FOR_UNARY(asin);
REFERENCE_FOR_UNARY(acos);
REFERENCE_FOR_UNARY(atan);
REFERENCE_FOR_UNARY(sinh);
REFERENCE_FOR_UNARY(cosh);
REFERENCE_FOR_UNARY(tanh);
REFERENCE_FOR_UNARY(erf);
REFERENCE_FOR_UNARY(sigmoid);
REFERENCE_FOR_UNARY(rsqrt);
REFERENCE_FOR_UNARY(abs);
REFERENCE_FOR_UNARY(sign);
REFERENCE_FOR(Integer, neg);
REFERENCE_FOR(Integer, abs);
REFERENCE_FOR(Integer, sign);

}  // namespace reference
