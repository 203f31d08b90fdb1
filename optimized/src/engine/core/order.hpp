#pragma once

// Integer keys that order the arithmetic types as a sort does.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "engine/core/convert.hpp"
#include "engine/core/integers.hpp"

namespace serrate::detail {

template <class A>
using KeyOf = std::conditional_t<sizeof(A) == 4, std::int32_t, std::int64_t>;

// Keys rise as the elements are to be ordered. Both zeros have one key, and so have all NaNs.
template <class A>
SERRATE_INLINE KeyOf<A> sort_key(A element, bool descending) {
  auto key = bit_cast<KeyOf<A>>(element);
  if constexpr (std::is_floating_point_v<A>) {
    const KeyOf<A> magnitude = key & kHighest<KeyOf<A>>;
    key = element != element ? kHighest<KeyOf<A>> : key < 0 ? -magnitude : magnitude;
  }
  return descending ? ~key : key;
}

// The ascending key that order_key_at gives a NaN.
inline constexpr std::int64_t kNaNKey = kHighest<std::int64_t>;

template <class T>
SERRATE_INLINE std::int64_t order_key_as(const std::byte* element, bool descending) {
  const auto key = sort_key(static_cast<Computed<T>>(*reinterpret_cast<const T*>(element)), false);
  const std::int64_t wide = key == kHighest<KeyOf<Computed<T>>> ? kNaNKey : key;
  return descending ? ~wide : wide;
}

// For kernels that serve every dtype.
SERRATE_INLINE std::int64_t order_key_at(const std::byte* element, DType dtype, bool descending) {
  if (dtype == DType::f32) return order_key_as<float>(element, descending);
  if (dtype == DType::f64) return order_key_as<double>(element, descending);
  if (dtype == DType::f16) return order_key_as<half>(element, descending);
  if (dtype == DType::bf16) return order_key_as<bfloat16>(element, descending);
  if (dtype == DType::i32) return order_key_as<std::int32_t>(element, descending);
  if (dtype == DType::i64) return order_key_as<std::int64_t>(element, descending);
  const std::int64_t key = dtype == DType::u64
                               ? bit_cast<std::int64_t>(*reinterpret_cast<const std::uint64_t*>(element) ^ 1ULL << 63)
                               : Integers{.data = element, .stride = 0, .dtype = dtype}[0];
  return descending ? ~key : key;
}

}  // namespace serrate::detail
