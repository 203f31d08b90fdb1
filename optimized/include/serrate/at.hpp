#pragma once

// How a formula reads a View. These also take plain indices, so any Kokkos kernel may call them.

#include <cstdint>
#include <utility>

#include <serrate/detail/strided.hpp>
#include <serrate/detail/wide/target.hpp>
#include <serrate/vec.hpp>

#if SERRATE_HAS_LANES
#include <serrate/detail/wide/operators.hpp>
#include <serrate/detail/wide/reads.hpp>
#endif

namespace serrate {
namespace detail::formulas {

template <class View, class... Index>
SERRATE_HOST_DEVICE constexpr bool is_readable() {
  static_assert(has_dtype<StoredIn<View>>, "serrate: at reads Views of numbers, or of Vecs");
  constexpr bool are_integers = (Integer<Index> && ...);
  static_assert(are_integers, "serrate: an index must be an integer; convert it with serrate::as<int>");
  static_assert(kPicksAValue<View, sizeof...(Index)>,
                "serrate: at takes an index for each axis, or leaves out the last if the type fixes its extent");
  return has_dtype<StoredIn<View>> && are_integers && kPicksAValue<View, sizeof...(Index)>;
}

template <class View, int... k, class... Index>
SERRATE_INLINE auto read_one(const View& view, std::integer_sequence<int, k...> /*components*/, Index... index) {
  using Number = NumberOf<StoredIn<View>>;
  using Element = ElementOf<View>;
  if constexpr (sizeof...(k) == 0) {
    return static_cast<Number>(static_cast<Element>(view(index...)));
  } else if constexpr (kComponents<Element> > 0) {
    const Element element = view(index...);
    return Vec{static_cast<Number>(element[k])...};
  } else {
    return Vec{static_cast<Number>(static_cast<Element>(view(index..., k)))...};
  }
}

}  // namespace detail::formulas

/// view(index...), for any layout. With one index fewer, a View<T*[K]> gives a Vec of K. A 16-bit float is read as
/// float, and a small integer as int. With Kokkos's bounds checks on, every lane is checked.
template <detail::AnyView View, class... Index>
SERRATE_INLINE auto at(const View& view, const Index&... index) {
  namespace formulas = detail::formulas;
  if constexpr (!formulas::is_readable<View, Index...>()) {
    return 0;
#if SERRATE_HAS_LANES
  } else if constexpr (formulas::AnyWide<Index...>) {
    return formulas::Reader<View, formulas::Unguarded, Index...>::read(view, {}, index...);
#endif
  } else {
    return formulas::read_one(view, std::make_integer_sequence<int, formulas::kComponentsAt<View, sizeof...(Index)>>(),
                              static_cast<std::int64_t>(index)...);
  }
}

/// at(view, index...) where the test is true. Elsewhere it gives 0 and reads nothing, so the index may be anything.
template <detail::formulas::Value Test, detail::AnyView View, class... Index>
SERRATE_INLINE auto at_if(const Test& test, const View& view, const Index&... index) {
  namespace formulas = detail::formulas;
  if constexpr (!formulas::is_readable<View, Index...>()) {
    return 0;
#if SERRATE_HAS_LANES
  } else if constexpr (formulas::AnyWide<Test, Index...>) {
    return formulas::Reader<View, Test, Index...>::read(view, test, index...);
#endif
  } else {
    using Read = decltype(serrate::at(view, index...));
    return test ? serrate::at(view, index...) : Read();
  }
}

}  // namespace serrate
