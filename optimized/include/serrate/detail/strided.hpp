#pragma once

// A View as a pointer to numbers and its strides. A View of Vecs has their components as one more axis.

#include <cstdint>
#include <type_traits>
#include <utility>

#include <serrate/detail/formula_values.hpp>
#include <serrate/detail/moved.hpp>

namespace serrate::detail::formulas {

template <class View>
using StoredIn = ComponentOf<ElementOf<View>>;

// The components of what kIndices indices pick from a View, or 0 for a number.
template <class View, int kIndices>
constexpr int components_at() {
  if constexpr (Kokkos::is_view_v<View>) {
    if constexpr (View::rank() == kIndices + 1 && View::rank_dynamic() <= kIndices)
      return static_cast<int>(View::static_extent(kIndices));
  }
  return kComponents<ElementOf<View>>;
}

template <class View, int kIndices>
inline constexpr int kComponentsAt = components_at<View, kIndices>();

template <class View, int kIndices>
inline constexpr bool kPicksAValue =
    may_have_rank<View>(kIndices) || (kComponents<ElementOf<View>> == 0 && kComponentsAt<View, kIndices> > 0);

// Whether the type alone says that neighbours along the axis are neighbours in memory.
template <class View>
constexpr bool is_contiguous_axis(int axis) {
  if constexpr (Kokkos::is_view_v<View>) {
    constexpr int kRank = View::rank();
    if (kComponents<ElementOf<View>> > 0) return axis == kRank;
    using Layout = typename View::array_layout;
    return (std::is_same_v<Layout, Kokkos::LayoutLeft> && axis == 0) ||
           (std::is_same_v<Layout, Kokkos::LayoutRight> && axis == kRank - 1);
  }
  return false;
}

// In numbers.
template <int kAxis, class View>
inline std::int64_t stride_of(const View& view) {
  constexpr int kPerElement = kComponents<ElementOf<View>> > 0 ? kComponents<ElementOf<View>> : 1;
  if constexpr (is_contiguous_axis<View>(kAxis)) {
    return 1;
  } else {
    return kPerElement > 1 && kAxis == view.rank() ? 1 : static_cast<std::int64_t>(view.stride(kAxis)) * kPerElement;
  }
}

template <class View>
inline auto* numbers_of(const View& view) {
  return reinterpret_cast<StoredIn<View>*>(const_cast<ElementOf<View>*>(view.data()));
}

}  // namespace serrate::detail::formulas
