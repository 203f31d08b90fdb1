#pragma once

#include <bit>
#include <cstdint>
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

// Device code may read these, but may not call the functions that give them. Under -ffast-math Clang warns of those.
constexpr double kInfinity = std::bit_cast<double>(0x7ff0000000000000);
constexpr double kNaN = std::bit_cast<double>(0x7ff8000000000000);

}  // namespace serrate::detail
