#pragma once

// Formulas for the properties of the four calls. The results of some show each tuple that was visited, and in what
// order. The others are as users write them.

#include <cstdint>

#include <serrate/formulas.hpp>

#include "testing/views.hpp"

namespace testbed {

// mixed_bits of functors.hpp, on lanes.
template <class Mixed, class Index, class... Rest>
KOKKOS_INLINE_FUNCTION auto mix_in(const Mixed& bits, const Index& index, const Rest&... rest) {
  const auto mixed = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + serrate::as<std::uint64_t>(index);
  if constexpr (sizeof...(Rest) == 0) {
    return mixed;
  } else {
    return mix_in(mixed, rest...);
  }
}

struct MixIndices {
  template <class... Indices>
  KOKKOS_INLINE_FUNCTION auto operator()(const Indices&... indices) const {
    return mix_in(std::uint64_t{1}, indices...);
  }
};

// The scale and the shift of a map, as Composing makes them.
struct MapOfIndices {
  template <class... Indices>
  KOKKOS_INLINE_FUNCTION auto operator()(const Indices&... indices) const {
    const auto bits = MixIndices()(indices...);
    return serrate::Vec{bits | 1, bits >> 7};
  }
};

struct ComposingVecs {
  using value_type = serrate::Vec<std::uint64_t, 2>;

  KOKKOS_INLINE_FUNCTION static void init(value_type& map) { map = {1, 0}; }
  KOKKOS_INLINE_FUNCTION static void join(value_type& earlier, const value_type& later) {
    earlier = {earlier[0] * later[0], earlier[1] * later[0] + later[1]};
  }
};

// The same memory as a View whose type says how it is laid out.
template <class Data, class Layout, class Strided>
auto laid_out_as(const Strided& view) {
  using View = Kokkos::View<Data, Layout, typename Strided::memory_space>;
  return View(reinterpret_cast<typename View::pointer_type>(view.data()), view.extent(0));
}

template <class Reducer, class Exec, class Values, class Out>
void join_values(const Exec& exec, const serrate::Offsets& lists, const Values& values, const Out& out) {
  serrate::jagged_transform_reduce<Reducer>(
      exec, lists, SERRATE_LAMBDA(list, position, row) { return serrate::at(values, row); }, out);
}

template <class Exec, class Values, class Indices, class Out>
void sum_products(const Exec& exec, const serrate::Offsets& lists, const Values& values, const Values& table,
                  const Indices& indices, const Out& out) {
  using serrate::at;
  serrate::jagged_transform_reduce(
      "products", exec, lists,
      SERRATE_LAMBDA(list, position, row) { return at(values, row) * at(table, at(indices, row)); }, out);
}

// The torque on each list from its elements, with a cut.
template <class Exec, class Points, class Out>
void sum_torques(const Exec& exec, const serrate::Offsets& lists, const Points& given_arms, const Points& given_forces,
                 const Out& out) {
  const auto arms = laid_out_as<const double* [3], Kokkos::LayoutRight>(given_arms);
  const auto forces = laid_out_as<const serrate::Vec<double, 3>*, Kokkos::LayoutRight>(given_forces);
  serrate::jagged_transform_reduce(
      exec, lists,
      SERRATE_LAMBDA(list, position, row) {
        const auto arm = serrate::at(arms, list);
        const auto force = serrate::at(forces, row);
        auto torque = cross(arm, force);
        torque -= -force / 2;
        return serrate::where(dot(arm, force) > 0 || norm(force) == 0, torque, 0);
      },
      out);
}

// out(0) is the sum over all lists.
template <class Exec, class Out>
void total_of_lists(const Exec& exec, const serrate::Offsets& lists, const Out& out) {
  std::uint64_t total = 7;
  serrate::jagged_transform_reduce(exec, lists, MixIndices(), total);
  store(total, out);
}

// out(0) is the sum of the mixed bits of each list and its result.
template <class Exec, class Out>
void total_of_finishes(const Exec& exec, const serrate::Offsets& lists, const Out& out) {
  std::uint64_t total = 7;
  serrate::jagged_transform_reduce(
      exec, lists, MixIndices(),
      KOKKOS_LAMBDA(std::int64_t list, std::uint64_t result, std::uint64_t& sum) { sum += MixIndices()(list, result); },
      total);
  store(total, out);
}

// `values` may be `out`.
template <class Exec, class Values>
void scale_and_shift(const Exec& exec, const serrate::Offsets& lists, const Values& values, const Values& scales,
                     const Values& out) {
  using serrate::at;
  serrate::jagged_transform(
      "scale", exec, lists,
      SERRATE_LAMBDA(list, position, row) { return at(values, row) * at(scales, list) + position; }, out);
}

// `values` has two more rows than `out`.
template <class Exec, class Values>
void second_differences(const Exec& exec, const Values& values, const Values& out) {
  using serrate::at;
  const auto x = laid_out_as<const std::uint32_t*, Kokkos::LayoutRight>(values);
  serrate::transform(
      "stencil", exec, SERRATE_LAMBDA(i) { return at(x, i) - 2 * at(x, 1 + i) + at(x, i + 3 - 1); }, out);
}

// out(0) and out(1) are the composed map.
template <class Exec, class Out>
void compose_range(const Exec& exec, std::int64_t count, const Out& out) {
  ComposingVecs::value_type map;
  serrate::transform_reduce<ComposingVecs>(exec, count, MapOfIndices(), map);
  store(map, out);
}

template <class Exec, class Values>
void sum_squares(const Exec& exec, const Values& values, const Values& out) {
  using serrate::at;
  float total = 7;
  serrate::transform_reduce(
      "squares", exec, values.extent(0), SERRATE_LAMBDA(i) { return at(values, i) * at(values, i); }, total);
  store(total, out);
}

}  // namespace testbed
