#pragma once

// The arguments of all jobs on one problem, in the default execution space.

#include <cstdint>
#include <vector>

#include <serrate/serrate.hpp>

#include "bench/cub/jobs.hpp"

namespace bench::beside_cub {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Kokkos::View;
template <class T>
using Matrix = View<T**, Kokkos::LayoutStride>;

inline constexpr Index kBins = 4096;

struct Arguments {
  explicit Arguments(const Problem& problem);

  Index columns;
  bool is_layout_left;
  View<Index*> lengths;
  serrate::Offsets lists;
  Index size, rows;

  std::vector<View<float*>> owned;                  // by the matrices
  Matrix<float> values, second, per_row, per_list;  // between -1 and 1
  View<float*> weights, one_per_row;
  View<Index*> indices, keys, zeros;  // below `rows`, below kBins, and all 0
  View<bool*> mask;
  View<Index*> best_rows, counts, entries;
  Matrix<Index> best;
  View<std::int32_t*> positions;
  serrate::Plan plan;
  serrate::Offsets made;
};

// The memory of a matrix, which has no gaps.
inline View<float*> flat(const Matrix<float>& matrix) { return View<float*>(matrix.data(), matrix.size()); }

}  // namespace bench::beside_cub
