#pragma once

// The functions that a formula calls. They also take plain numbers, so any Kokkos kernel may call them. Operands
// promote as in C++'s arithmetic, and math on integers is done in double.

#include <type_traits>

#include <serrate/detail/formula_values.hpp>
#include <serrate/detail/plain_math.hpp>
#include <serrate/detail/wide/target.hpp>
#include <serrate/vec.hpp>

#if SERRATE_HAS_LANES
#include <serrate/detail/wide/functions.hpp>
#endif

namespace serrate {
namespace detail::formulas {

template <auto kFunction, class T, class... A>
SERRATE_INLINE auto math(const A&... operands) {
#if SERRATE_HAS_LANES
  if constexpr (AnyWide<A...>)
    return wide_math<kFunction, T>(operands...);
  else
#endif
    return plain_math<kFunction>(static_cast<T>(operands)...);
}

// The types of the unary table's rows.
template <class X>
using FloatingType = Floated<X>;
template <class X>
using ArithmeticType = Promoted<X>;

template <class T>
struct ComponentAs;
struct ComponentWhere;

}  // namespace detail::formulas

/// The value or Vec in another type, as static_cast gives it: float, double, bool, or an integer of 32 or 64 bits.
template <class T, detail::formulas::ValueOrVec X>
SERRATE_INLINE auto as(const X& x) {
  namespace formulas = detail::formulas;
  static_assert(formulas::PlainNumber<T> && sizeof(formulas::NumberOf<T>) == sizeof(T),
                "serrate: as<T> takes float, double, bool, or an integer of 32 or 64 bits");
  if constexpr (formulas::AnyVec<X>) {
    return formulas::by_component<formulas::ComponentAs<T>>(x);
#if SERRATE_HAS_LANES
  } else if constexpr (formulas::WideValue<X>) {
    return formulas::wide_as<formulas::NumberOf<T>>(x);
#endif
  } else {
    return static_cast<T>(x);
  }
}

/// `yes` where the test is true, and else `no`. Either may be a Vec. Both are computed, so guard a read with at_if.
template <detail::formulas::Value Test, detail::formulas::ValueOrVec Yes, detail::formulas::ValueOrVec No>
SERRATE_INLINE auto where(const Test& test, const Yes& yes, const No& no) {
  namespace formulas = detail::formulas;
  if constexpr (formulas::AnyVec<Yes, No>) {
    return formulas::by_component<formulas::ComponentWhere>(test, yes, no);
  } else {
    using T = std::common_type_t<formulas::NumberOf<Yes>, formulas::NumberOf<No>>;
#if SERRATE_HAS_LANES
    if constexpr (formulas::AnyWide<Test, Yes, No>)
      return formulas::wide_where<T>(test, yes, no);
    else
#endif
      return test ? static_cast<T>(yes) : static_cast<T>(no);
  }
}

/// The lesser of a and b. It is NaN if either is one, and `a` on a tie.
template <detail::formulas::Value A, detail::formulas::Value B>
SERRATE_INLINE auto minimum(const A& a, const B& b) {
  const auto first = as<detail::formulas::Promoted<A, B>>(a);
  const auto second = as<detail::formulas::Promoted<A, B>>(b);
  return serrate::where(second == second, serrate::where(second < first, second, first), second);
}

/// The greater of a and b. It is NaN if either is one, and `a` on a tie.
template <detail::formulas::Value A, detail::formulas::Value B>
SERRATE_INLINE auto maximum(const A& a, const B& b) {
  const auto first = as<detail::formulas::Promoted<A, B>>(a);
  const auto second = as<detail::formulas::Promoted<A, B>>(b);
  return serrate::where(second == second, serrate::where(second > first, second, first), second);
}

/// minimum(maximum(x, low), high).
template <detail::formulas::Value X, detail::formulas::Value Low, detail::formulas::Value High>
SERRATE_INLINE auto clamp(const X& x, const Low& low, const High& high) {
  return serrate::minimum(serrate::maximum(x, low), high);
}

/// Each op of one operand in elementwise.hpp, with the same bits: serrate::exp(x), serrate::sqrt(x) and so on.
#define SERRATE_ROW(name, types, ...)                                                        \
  template <detail::formulas::Value X>                                                       \
  SERRATE_INLINE auto name(const X& x) {                                                     \
    return detail::formulas::math<detail::Unary::name, detail::formulas::types##Type<X>>(x); \
  }
SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW

/// x to the power y, within 1 ULP and with the special cases of C's pow.
template <detail::formulas::Value X, detail::formulas::Value Y>
SERRATE_INLINE auto pow(const X& x, const Y& y) {
  return detail::formulas::math<detail::BinaryMath::pow, detail::formulas::Floated<X, Y>>(x, y);
}

/// The angle of the point (x, y), from -pi to pi, within 1 ULP.
template <detail::formulas::Value Y, detail::formulas::Value X>
SERRATE_INLINE auto atan2(const Y& y, const X& x) {
  return detail::formulas::math<detail::BinaryMath::atan2, detail::formulas::Floated<Y, X>>(y, x);
}

/// sqrt(x^2 + y^2), within 1 ULP even where the squares would overflow.
template <detail::formulas::Value X, detail::formulas::Value Y>
SERRATE_INLINE auto hypot(const X& x, const Y& y) {
  return detail::formulas::math<detail::BinaryMath::hypot, detail::formulas::Floated<X, Y>>(x, y);
}

/// sqrt(dot(a, a)).
template <class T, int K>
SERRATE_INLINE auto norm(const Vec<T, K>& a) {
  return serrate::sqrt(dot(a, a));
}

template <class T>
struct detail::formulas::ComponentAs {
  template <class X>
  static SERRATE_INLINE auto apply(int k, const X& x) {
    return serrate::as<T>(x[k]);
  }
};

struct detail::formulas::ComponentWhere {
  template <class Test, class Yes, class No>
  static SERRATE_INLINE auto apply(int k, const Test& test, const Yes& yes, const No& no) {
    return serrate::where(test, component(yes, k), component(no, k));
  }
};

}  // namespace serrate
