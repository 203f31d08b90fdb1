#pragma once

// C++'s operators on wide values. Floating arithmetic follows the user's flags, as it would in their own loop.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/wide/packs.hpp>

namespace serrate::detail::formulas {

#define SERRATE_ROW(op, name)                                 \
  template <class T>                                          \
  SERRATE_WIDE_INLINE Lanes<T> name(Lanes<T> a, Lanes<T> b) { \
    if constexpr (std::is_integral_v<T>) return a op b;       \
    SERRATE_EACH_REGISTER(Lanes<T>, a.part[i] op b.part[i]);  \
  }
SERRATE_ROW(+, lanes_sum)
SERRATE_ROW(-, lanes_difference)
#if defined(__x86_64__) && !defined(__FMA__)
// The user's flags fuse nothing, and only our target could.
template <class T>
SERRATE_WIDE_INLINE Lanes<T> lanes_product(Lanes<T> a, Lanes<T> b) {
  return a * b;
}
#else
SERRATE_ROW(*, lanes_product)
#endif
#undef SERRATE_ROW

template <class T>
SERRATE_WIDE_INLINE Lanes<T> divided(Lanes<T> a, Lanes<T> b) {
  SERRATE_EACH_REGISTER(Lanes<T>, a.part[i] / b.part[i]);
}

// In `b > 0 && a / b > 1` one lane never divides by 0, nor the least integer by -1. Eight must not trap either.
template <class T>
SERRATE_WIDE_INLINE Lanes<T> lanes_quotient(Lanes<T> a, Lanes<T> b) {
  if constexpr (std::is_floating_point_v<T>) {
    return divided(a, b);
  } else if constexpr (std::is_unsigned_v<T>) {
    return divided(a, select(b == 0, 1, b));
  } else {
    return select(b == -1, -a, divided(a, select(b == 0 || b == -1, 1, b)));
  }
}

template <class T>
SERRATE_WIDE_INLINE Lanes<T> lanes_left_shift(Lanes<T> a, Lanes<T> b) {
  SERRATE_EACH_REGISTER(Lanes<T>, a.part[i] << b.part[i]);
}
template <class T>
SERRATE_WIDE_INLINE Lanes<T> lanes_right_shift(Lanes<T> a, Lanes<T> b) {
  SERRATE_EACH_REGISTER(Lanes<T>, a.part[i] >> b.part[i]);
}

#define SERRATE_ROW(op, Operand, Type, expression)                       \
  template <Operand A, Operand B>                                        \
    requires AnyWide<A, B>                                               \
  SERRATE_WIDE auto operator op(const A& left, const B& right) {         \
    using T = Type;                                                      \
    const Lanes<T> a = lanes_of<T>(left), b = lanes_of<T>(right);        \
    return Pack<T>(expression);                                          \
  }                                                                      \
  template <class T, Operand B>                                          \
  SERRATE_WIDE Pack<T>& operator op##=(Pack<T>& left, const B & right) { \
    left.lanes = lanes_of<T>(left op right);                             \
    return left;                                                         \
  }
#define SERRATE_COMMON Promoted<A, B>
SERRATE_ROW(+, Value, SERRATE_COMMON, lanes_sum(a, b))
SERRATE_ROW(-, Value, SERRATE_COMMON, lanes_difference(a, b))
SERRATE_ROW(*, Value, SERRATE_COMMON, lanes_product(a, b))
SERRATE_ROW(/, Value, SERRATE_COMMON, lanes_quotient(a, b))
SERRATE_ROW(%, Integer, SERRATE_COMMON, a - lanes_quotient(a, b) * b)
SERRATE_ROW(&, Integer, SERRATE_COMMON, a& b)
SERRATE_ROW(|, Integer, SERRATE_COMMON, a | b)
SERRATE_ROW(^, Integer, SERRATE_COMMON, a ^ b)
SERRATE_ROW(<<, Integer, Promoted<A>, lanes_left_shift(a, b))
SERRATE_ROW(>>, Integer, Promoted<A>, lanes_right_shift(a, b))
#undef SERRATE_COMMON
#undef SERRATE_ROW

#define SERRATE_ROW(op)                                                \
  template <class A, class B>                                          \
    requires AnyWide<A, B>                                             \
  SERRATE_WIDE auto operator op(const A& a, const B& b) {              \
    using T = Promoted<A, B>;                                          \
    return Tests<wide::SignedOf<T>>(lanes_of<T>(a) op lanes_of<T>(b)); \
  }
SERRATE_ROW(==)
SERRATE_ROW(!=)
SERRATE_ROW(<)
SERRATE_ROW(<=)
SERRATE_ROW(>)
SERRATE_ROW(>=)
#undef SERRATE_ROW

#define SERRATE_ROW(op)                                          \
  template <class A, class B>                                    \
    requires AnyWide<A, B>                                       \
  SERRATE_WIDE auto operator op(const A& a, const B& b) {        \
    using Width = WidthOf<A, B>;                                 \
    return Tests<Width>(mask_of<Width>(a) op mask_of<Width>(b)); \
  }
SERRATE_ROW(&&)
SERRATE_ROW(||)
#undef SERRATE_ROW

template <WideValue A>
SERRATE_WIDE auto operator!(const A& a) {
  return Tests<WidthOf<A>>(!mask_of<WidthOf<A>>(a));
}

template <WideValue A>
SERRATE_WIDE auto operator+(const A& a) {
  return Pack<Promoted<A>>(a);
}

template <WideValue A>
SERRATE_WIDE auto operator-(const A& a) {
  return Pack<Promoted<A>>(-lanes_of<Promoted<A>>(a));
}

template <WideValue A>
  requires Integer<A>
SERRATE_WIDE auto operator~(const A& a) {
  return a ^ ~Promoted<A>();
}

// Consecutive indices stay so when they are moved, as in a stencil.
template <class T>
concept Shift = PlainNumber<T> && std::is_same_v<Promoted<T, std::int64_t>, std::int64_t>;

template <Shift T>
Consecutive<> operator+(const Consecutive<>& rows, const T& shift) {
  return Consecutive<>(rows.first + shift);
}
template <Shift T>
Consecutive<> operator+(const T& shift, const Consecutive<>& rows) {
  return rows + shift;
}
template <Shift T>
Consecutive<> operator-(const Consecutive<>& rows, const T& shift) {
  return Consecutive<>(rows.first - shift);
}

}  // namespace serrate::detail::formulas
