#pragma once

#include <serrate/serrate.hpp>

namespace particles {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Vector = serrate::Vec<double, 3>;

inline constexpr double kCutoff = 2.5;

// The Lennard-Jones force on a particle that lies `apart` from another. It takes a Vec of lanes or of plain numbers.
template <class Apart>
KOKKOS_INLINE_FUNCTION auto force_at(const Apart& apart) {
  const auto inverse = 1 / dot(apart, apart);
  const auto sixth = inverse * inverse * inverse;
  return 24 * sixth * (2 * sixth - 1) * inverse * apart;
}

struct Neighbours {
  serrate::Offsets lists;  // one per particle
  Kokkos::View<Index*> particles;
};

// The positions lie in a cube from 0 to `width`. Cells are as wide as the cutoff, with a layer of empty ones around.
inline Neighbours find_neighbours(const Exec& exec, const Kokkos::View<const Vector*>& positions, double width) {
  const auto side = static_cast<Index>(width / kCutoff) + 3;
  const auto count = static_cast<Index>(positions.size());
  const Kokkos::View<Index*> cells("cells", count), around("around", 27 * count);
  Kokkos::parallel_for(
      Kokkos::RangePolicy(exec, 0, count), KOKKOS_LAMBDA(Index i) {
        const auto layer = [](double coordinate) { return static_cast<Index>(coordinate / kCutoff) + 1; };
        cells(i) = (layer(positions(i)[0]) * side + layer(positions(i)[1])) * side + layer(positions(i)[2]);
        for (int k = 0; k < 27; ++k)
          around(27 * i + k) = cells(i) + ((k / 9 - 1) * side + k / 3 % 3 - 1) * side + k % 3 - 1;
      });

  const serrate::Plan by_cell = serrate::group_by_key(exec, cells, side * side * side);
  const Kokkos::View<Index*> members("members", count);
  by_cell.rows(exec, members);

  // This has 27 lists for each particle, so every 27th of its offsets starts a particle's candidates.
  const serrate::Plan nearby = serrate::jagged_select(exec, by_cell.offsets(), around);
  const Kokkos::View<Index*> candidates("candidates", nearby.offsets().total());
  serrate::jagged_apply(exec, nearby, members, candidates);
  const Kokkos::View<const Index*, Kokkos::LayoutStride> starts(
      nearby.offsets().view<Index, Exec::memory_space>().data(), Kokkos::LayoutStride(count + 1, 27));

  const serrate::Plan close = serrate::jagged_filter(
      exec, serrate::Offsets(exec, starts), KOKKOS_LAMBDA(Index i, Index, Index row) {
        const Vector apart = positions(i) - positions(candidates(row));
        return candidates(row) != i && dot(apart, apart) < kCutoff * kCutoff;
      });
  const Neighbours found{close.offsets(), Kokkos::View<Index*>("neighbours", close.offsets().total())};
  serrate::jagged_apply(exec, close, candidates, found.particles);
  return found;
}

inline void sum_forces(const Exec& exec, const Kokkos::View<const Vector*>& positions, const Neighbours& neighbours,
                       const Kokkos::View<Vector*>& forces) {
  using serrate::at;
  const auto others = neighbours.particles;
  serrate::jagged_transform_reduce(
      exec, neighbours.lists,
      SERRATE_LAMBDA(i, position, row) { return force_at(at(positions, i) - at(positions, at(others, row))); }, forces);
}

}  // namespace particles
