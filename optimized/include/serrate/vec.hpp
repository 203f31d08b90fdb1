#pragma once

#include <type_traits>
#include <utility>

#include <Kokkos_Core.hpp>

#include <serrate/detail/formula_values.hpp>

namespace serrate {

/// K values of one type, such as a force. Arithmetic is by component, and a number stands for each. `Vec{x, y, z}` has
/// the type of their sum, and `Vec<double, 3>{}` is zero.
template <class T, int K>
class Vec {
 public:
  static_assert(K > 0, "serrate: a Vec has at least one component");

  Vec() = default;

  template <detail::formulas::Value... U>
    requires(sizeof...(U) == K)
  SERRATE_INLINE constexpr explicit(K == 1) Vec(const U&... values) : components_{static_cast<T>(values)...} {}

  SERRATE_INLINE constexpr T& operator[](int k) { return components_[k]; }
  SERRATE_INLINE constexpr const T& operator[](int k) const { return components_[k]; }

 private:
  T components_[K];
};

// nvcc cannot fold in a deduction guide.
namespace detail::formulas {
template <class... U>
struct SumOf {
  using Type = decltype((+std::declval<const U&>() + ...));
};
}  // namespace detail::formulas

template <detail::formulas::Value... U>
Vec(const U&... values) -> Vec<typename detail::formulas::SumOf<U...>::Type, sizeof...(U)>;

namespace detail::formulas {

template <class... T>
inline constexpr int kMostComponents = std::max({kComponents<T>...});

template <class... T>
concept AnyVec = (ValueOrVec<T> && ...) && kMostComponents<T...> > 0;

template <class Op, int... k, class... A>
SERRATE_INLINE auto apply_to_components(std::integer_sequence<int, k...> /*components*/, const A&... operands) {
  return Vec{Op::apply(k, operands...)...};
}

// The Vec of Op::apply(k, operands...).
template <class Op, class... A>
SERRATE_INLINE auto by_component(const A&... operands) {
  constexpr int K = kMostComponents<A...>;
  static_assert(((kComponents<A> == 0 || kComponents<A> == K) && ...), "serrate: the Vecs differ in length");
  return apply_to_components<Op>(std::make_integer_sequence<int, K>(), operands...);
}

#define SERRATE_ROW(Name, op)                                         \
  struct Name {                                                       \
    template <class A, class B>                                       \
    static SERRATE_INLINE auto apply(int k, const A& a, const B& b) { \
      return component(a, k) op component(b, k);                      \
    }                                                                 \
  };
SERRATE_ROW(ComponentSum, +)
SERRATE_ROW(ComponentDifference, -)
SERRATE_ROW(ComponentProduct, *)
SERRATE_ROW(ComponentQuotient, /)
#undef SERRATE_ROW

template <int k, class A, class B>
SERRATE_INLINE auto dot_up_to(const A& a, const B& b) {
  if constexpr (k == 0) {
    return a[0] * b[0];
  } else {
    return dot_up_to<k - 1>(a, b) + a[k] * b[k];
  }
}

}  // namespace detail::formulas

#define SERRATE_ROW(Name, op)                                            \
  template <class A, class B>                                            \
    requires detail::formulas::AnyVec<A, B>                              \
  SERRATE_INLINE auto operator op(const A& a, const B& b) {              \
    return detail::formulas::by_component<detail::formulas::Name>(a, b); \
  }                                                                      \
  template <class T, int K, detail::formulas::ValueOrVec B>              \
  SERRATE_INLINE Vec<T, K>& operator op##=(Vec<T, K>& a, const B & b) {  \
    const auto result = a op b;                                          \
    SERRATE_UNROLL                                                       \
    for (int k = 0; k < K; ++k) a[k] = static_cast<T>(result[k]);        \
    return a;                                                            \
  }
SERRATE_ROW(ComponentSum, +)
SERRATE_ROW(ComponentDifference, -)
SERRATE_ROW(ComponentProduct, *)
SERRATE_ROW(ComponentQuotient, /)
#undef SERRATE_ROW

template <class T, int K>
SERRATE_INLINE auto operator-(const Vec<T, K>& a) {
  return a * -1;
}

/// The sum of the components' products.
template <class A, class B, int K>
SERRATE_INLINE auto dot(const Vec<A, K>& a, const Vec<B, K>& b) {
  return detail::formulas::dot_up_to<K - 1>(a, b);
}

/// The cross product.
template <class A, class B>
SERRATE_INLINE auto cross(const Vec<A, 3>& a, const Vec<B, 3>& b) {
  return Vec{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace serrate

/// For Kokkos::Sum.
template <class T, int K>
struct Kokkos::reduction_identity<serrate::Vec<T, K>> {
  KOKKOS_FORCEINLINE_FUNCTION static constexpr serrate::Vec<T, K> sum() { return {}; }
};
