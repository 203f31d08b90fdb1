#pragma once

// The elementwise ops. Operands broadcast as in NumPy, and a scalar is a tensor of rank 0.

#include <cmath>
#include <stdexcept>

#include "reference/arrays.hpp"
#include "reference/number_types.hpp"
#include "reference/unary.hpp"

namespace reference {

// clang-format off
template <class T> Tensor<T> add(const Tensor<T>& a, const Tensor<T>& b) { return a + b; }
template <class T> Tensor<T> sub(const Tensor<T>& a, const Tensor<T>& b) { return a - b; }
template <class T> Tensor<T> mul(const Tensor<T>& a, const Tensor<T>& b) { return a * b; }
template <class T> Tensor<T> div(const Tensor<T>& a, const Tensor<T>& b) { return a / b; }

template <class T> Mask equal(const Tensor<T>& a, const Tensor<T>& b) { return xt::equal(a, b); }
template <class T> Mask not_equal(const Tensor<T>& a, const Tensor<T>& b) { return xt::not_equal(a, b); }
template <class T> Mask less(const Tensor<T>& a, const Tensor<T>& b) { return a < b; }
template <class T> Mask less_equal(const Tensor<T>& a, const Tensor<T>& b) { return a <= b; }
template <class T> Mask greater(const Tensor<T>& a, const Tensor<T>& b) { return a > b; }
template <class T> Mask greater_equal(const Tensor<T>& a, const Tensor<T>& b) { return a >= b; }

template <class T> Mask logical_and(const Tensor<T>& a, const Tensor<T>& b) { return a && b; }
template <class T> Mask logical_or(const Tensor<T>& a, const Tensor<T>& b) { return a || b; }
template <class T> Mask logical_not(const Tensor<T>& x) { return !x; }
// clang-format on

// NaN if either is one, and `a` if they are equal.
template <class T>
T smaller(T a, T b) {
  return b < a || std::isnan(b) ? b : a;
}

template <class T>
T larger(T a, T b) {
  return b > a || std::isnan(b) ? b : a;
}

template <class T>
Tensor<T> minimum(const Tensor<T>& a, const Tensor<T>& b) {
  return xt::vectorize(smaller<T>)(a, b);
}

template <class T>
Tensor<T> maximum(const Tensor<T>& a, const Tensor<T>& b) {
  return xt::vectorize(larger<T>)(a, b);
}

template <class T>
Tensor<T> clamp(const Tensor<T>& x, const Tensor<T>& low, const Tensor<T>& high) {
  return reference::minimum(reference::maximum(x, low), high);
}

template <class T>
Tensor<T> where(const Mask& mask, const Tensor<T>& yes, const Tensor<T>& no) {
  return xt::where(mask, yes, no);
}

template <class T>
Tensor<T> masked_fill(const Tensor<T>& x, const Mask& mask, Like<T> value) {
  return reference::where(mask, full({}, value), x);
}

inline Real converted(Real x, const NumberType& from, const NumberType& to) {
  switch (to.kind) {
  case NumberType::Kind::boolean: return x != 0 ? 1 : 0;
  case NumberType::Kind::integer: return from.kind == NumberType::Kind::floating ? saturated(x, to) : wrapped(x, to);
  case NumberType::Kind::floating: return rounded(x, to);
  }
  throw std::logic_error("not a kind of number");
}

template <class T>
Tensor<T> cast(const Tensor<T>& x, const NumberType& from, const NumberType& to) {
  return xt::vectorize([&](T v) { return converted(v, from, to); })(x);
}

REFERENCE_FOR_ARITHMETIC(add);
REFERENCE_FOR_ARITHMETIC(sub);
REFERENCE_FOR_ARITHMETIC(mul);
REFERENCE_FOR(Real, mul);
REFERENCE_FOR(float, div);
REFERENCE_FOR(double, div);
// Real holds the integers too, and these ops only choose.
REFERENCE_FOR(Real, equal);
REFERENCE_FOR(Real, not_equal);
REFERENCE_FOR(Real, less);
REFERENCE_FOR(Real, less_equal);
REFERENCE_FOR(Real, greater);
REFERENCE_FOR(Real, greater_equal);
REFERENCE_FOR(Real, minimum);
REFERENCE_FOR(Real, maximum);
REFERENCE_FOR(Real, clamp);
REFERENCE_FOR(Real, cast);
REFERENCE_FOR(bool, logical_and);
REFERENCE_FOR(bool, logical_or);
REFERENCE_FOR(bool, logical_not);
REFERENCE_FOR(Pattern, where);
REFERENCE_FOR(Pattern, masked_fill);

}  // namespace reference
