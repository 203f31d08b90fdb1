#pragma once

// The operands of the sums, which take a complex number as its two parts.

#include <serrate/detail/erase.hpp>

namespace serrate::detail {

template <class T>
struct PartOf {
  using Type = T;
};
template <class Part>
struct PartOf<Kokkos::complex<Part>> {
  using Type = Part;
};

template <class View>
inline constexpr bool holds_complex = is_complex<typename View::non_const_value_type>;

// Stands for the View in the checks of types.
template <class View>
using PartsOf = Kokkos::View<typename PartOf<typename View::non_const_value_type>::Type, Kokkos::HostSpace>;

template <class Terms, class Sum>
constexpr void require_both_complex_or_neither() {
  static_assert(holds_complex<Terms> == holds_complex<Sum>, "serrate: either both Views are complex, or neither");
}

template <class ExecutionSpace, class View>
Tensor input_in_parts(const View& view) {
  static_assert(!holds_complex<View> || !Kokkos::is_view_v<View> || !may_have_rank<View>(kMaxRank),
                "serrate: a View of complex numbers may have at most rank 7");
  require_reach<ExecutionSpace, View>();
  return erase_view_as(view, dtype_of<PartsOf<View>>, holds_complex<View> ? 2 : 1);
}

template <class ExecutionSpace, class View>
Tensor output_in_parts(const View& view) {
  require_writable<View>();
  return input_in_parts<ExecutionSpace>(view);
}

}  // namespace serrate::detail
