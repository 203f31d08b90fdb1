#pragma once

// Kokkos's reducers and the user's, in the one form that the loops call.

#include <type_traits>

#include <serrate/detail/macros.hpp>

namespace serrate::detail::patterns {

template <class T>
struct Summing {
  using value_type = T;

  SERRATE_INLINE void init(T& sum) const { sum = T{}; }
  SERRATE_INLINE void join(T& earlier, const T& later) const { earlier += later; }
};

// Kokkos's reducers are made from the place of their result, which `init` and `join` never touch.
template <class Reducer>
Reducer reducer_of_type() {
  if constexpr (std::is_default_constructible_v<Reducer>) {
    return Reducer();
  } else {
    static typename Reducer::value_type unused;
    return Reducer(unused);
  }
}

// A user's reducer need not declare its members const.
template <class Reducer>
struct AsConst {
  using value_type = typename Reducer::value_type;

  SERRATE_INLINE void init(value_type& value) const { Reducer().init(value); }
  SERRATE_INLINE void join(value_type& earlier, const value_type& later) const { Reducer().join(earlier, later); }
};

template <class Reducer>
auto const_reducer() {
  using Value = typename Reducer::value_type;
  static_assert(std::is_trivially_destructible_v<Value> && alignof(Value) <= 64,
                "serrate: a reducer's value_type must be a plain value, aligned to at most 64 bytes");
  if constexpr (requires(const Reducer& reducer, Value& value) { reducer.init(value), reducer.join(value, value); }) {
    return reducer_of_type<Reducer>();
  } else {
    return AsConst<Reducer>();
  }
}

// The reducer that the user named, or else the sum of T.
template <class Named, class T>
using NamedOrSum = std::conditional_t<std::is_void_v<Named>, Summing<T>, Named>;

}  // namespace serrate::detail::patterns
