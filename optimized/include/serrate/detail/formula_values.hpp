#pragma once

// The types of the values in a formula. Each is a plain number, or a wide value that stands for eight of them.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/macros.hpp>

namespace serrate {
template <class T, int K>
class Vec;
}

namespace serrate::detail::formulas {

template <class T>
concept PlainNumber =
    (std::is_arithmetic_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>)) && sizeof(T) <= 8;

template <class T>
concept WideValue = requires { typename T::EachLane; };

template <class T>
concept Value = PlainNumber<T> || WideValue<T>;

template <class... T>
concept AnyWide = (Value<T> && ...) && (WideValue<T> || ...);

// What a stored number becomes when it is read.
template <class T>
constexpr auto as_read() {
  if constexpr (WideValue<T>) {
    return typename T::EachLane();
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, double>) {
    return T();
  } else if constexpr (std::is_enum_v<T>) {
    return as_read<decltype(+T())>();
  } else if constexpr (!std::is_integral_v<T>) {
    return float();
  } else if constexpr (sizeof(T) == 8) {
    return std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>();
  } else {
    return +T();
  }
}

// The number that a value has in each lane.
template <class T>
using NumberOf = decltype(as_read<T>());

// The type in which C++ would add them.
template <class... T>
using Promoted = decltype((+NumberOf<T>() + ...));

// The type in which math is done: an integer becomes a double, as in <cmath>.
template <class... T>
using Floated = std::conditional_t<std::is_integral_v<Promoted<T...>>, double, Promoted<T...>>;

template <class T>
concept Integer = Value<T> && std::is_integral_v<NumberOf<T>>;

// A Vec has components. Any other value has none, and stands for each.
template <class T>
struct Components {
  static constexpr int kCount = 0;
  using Type = T;
};
template <class T, int K>
struct Components<Vec<T, K>> {
  static constexpr int kCount = K;
  using Type = T;
};

template <class T>
inline constexpr int kComponents = Components<T>::kCount;
template <class T>
using ComponentOf = typename Components<T>::Type;

template <class T>
concept ValueOrVec = Value<ComponentOf<T>>;

// A T, or for K > 0 a Vec of them.
template <class T, int K>
using WithComponents = std::conditional_t<K == 0, T, Vec<T, K>>;

template <class T>
SERRATE_INLINE const ComponentOf<T>& component(const T& value, [[maybe_unused]] int k) {
  if constexpr (kComponents<T> > 0) {
    return value[k];
  } else {
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used within the caller's expression
  }
}

}  // namespace serrate::detail::formulas
