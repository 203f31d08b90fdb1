#pragma once

#include <serrate/serrate.hpp>

namespace particles {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;

struct Vector {
  double x = 0, y = 0, z = 0;

  KOKKOS_FUNCTION void operator+=(const Vector& b) { *this = {x + b.x, y + b.y, z + b.z}; }
  KOKKOS_FUNCTION Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  KOKKOS_FUNCTION double squared() const { return x * x + y * y + z * z; }
};

inline constexpr double kCutoff = 2.5;

// The Lennard-Jones force on a particle that lies `apart` from another.
KOKKOS_INLINE_FUNCTION Vector force_at(const Vector& apart) {
  const double inverse = 1 / apart.squared();
  const double sixth = inverse * inverse * inverse;
  const double scale = 24 * sixth * (2 * sixth - 1) * inverse;
  return {scale * apart.x, scale * apart.y, scale * apart.z};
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
        cells(i) = (layer(positions(i).x) * side + layer(positions(i).y)) * side + layer(positions(i).z);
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
        return candidates(row) != i && (positions(i) - positions(candidates(row))).squared() < kCutoff * kCutoff;
      });
  const Neighbours found{close.offsets(), Kokkos::View<Index*>("neighbours", close.offsets().total())};
  serrate::jagged_apply(exec, close, candidates, found.particles);
  return found;
}

inline void sum_forces(const Exec& exec, const Kokkos::View<const Vector*>& positions, const Neighbours& neighbours,
                       const Kokkos::View<Vector*>& forces) {
  const auto others = neighbours.particles;
  serrate::jagged_reduce(
      exec, neighbours.lists,
      KOKKOS_LAMBDA(Index i, Index, Index row, Vector & force) {
        force += force_at(positions(i) - positions(others(row)));
      },
      forces);
}

}  // namespace particles
