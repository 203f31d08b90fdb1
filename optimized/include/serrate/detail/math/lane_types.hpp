#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

// What a formula may write in place of lanes. It is converted to the element type first.
template <class T>
concept Literal = std::is_arithmetic_v<T>;

template <class V>
constexpr bool kIsFloat = std::is_same_v<typename V::Element, float>;

// The unsigned lanes that are as wide as the floating lanes V.
template <class V>
using BitsOf = typename V::template Of<std::conditional_t<kIsFloat<V>, std::uint32_t, std::uint64_t>>;

template <class V>
constexpr int kFractionBits = kIsFloat<V> ? 23 : 52;

// Device code may read these, but may not call the functions that give them.
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

}  // namespace serrate::detail
