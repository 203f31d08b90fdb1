#pragma once

// The functions of serrate/math.hpp on wide values.

#include <type_traits>

#include <serrate/detail/plain_math.hpp>
#include <serrate/detail/wide/math.hpp>
#include <serrate/detail/wide/operators.hpp>

namespace serrate::detail::formulas {

template <auto kFunction, class T, class... A>
SERRATE_WIDE Pack<T> wide_math(const A&... operands) {
  if constexpr (sizeof...(A) == 1) {
#define SERRATE_ROW(name, ...) \
  if constexpr (kFunction == Unary::name) return Pack<T>(name(lanes_of<T>(operands)...));
    SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
  } else {
#define SERRATE_ROW(name) \
  if constexpr (kFunction == BinaryMath::name) return Pack<T>(name(lanes_of<T>(operands)...));
    SERRATE_BINARY_MATH(SERRATE_ROW)
#undef SERRATE_ROW
  }
}

template <class T, class Test, class Yes, class No>
SERRATE_WIDE auto wide_where(const Test& test, const Yes& yes, const No& no) {
  if constexpr (std::is_same_v<T, bool>) {
    return (test && yes) || (!test && no);
  } else {
    return Pack<T>(select(mask_of<wide::SignedOf<T>>(test), lanes_of<T>(yes), lanes_of<T>(no)));
  }
}

template <class T, class A>
SERRATE_WIDE auto wide_as(const A& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return Tests<WidthOf<A>>(value);
  } else {
    return Pack<T>(value);
  }
}

}  // namespace serrate::detail::formulas
