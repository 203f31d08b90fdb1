#include "bench/cub/arguments.hpp"

#include <Kokkos_Random.hpp>

namespace bench::beside_cub {
namespace {

using Pool = Kokkos::Random_XorShift64_Pool<Exec>;

template <class T>
View<T*> drawn(const Pool& pool, Index count, T low, T high) {
  const View<T*> view("drawn", count);
  Kokkos::fill_random(view, pool, low, high);
  return view;
}

}  // namespace

Arguments::Arguments(const Problem& problem)
    : columns(problem.columns),
      is_layout_left(problem.is_layout_left),
      lengths("lengths", problem.lengths.size()),
      size(std::ssize(problem.lengths)) {
  Kokkos::deep_copy(lengths, View<const Index*, Kokkos::HostSpace>(problem.lengths.data(), size));
  lists = serrate::Offsets::from_lengths(Exec(), lengths);
  rows = lists.total();

  const Pool pool(1);
  const auto floats = [&](Index count) { return owned.emplace_back(drawn(pool, count, -1.F, 1.F)); };
  const auto layout = [&](Index count) {
    const auto down = static_cast<std::size_t>(count), across = static_cast<std::size_t>(columns);
    return is_layout_left ? Kokkos::LayoutStride(down, 1, across, down) : Kokkos::LayoutStride(down, across, across, 1);
  };
  const auto matrix = [&](Index count) { return Matrix<float>(floats(count * columns).data(), layout(count)); };
  values = matrix(rows);
  second = matrix(rows);
  per_row = matrix(rows);
  per_list = matrix(size);
  weights = floats(rows);
  one_per_row = floats(rows);
  indices = drawn<Index>(pool, rows, 0, rows);
  keys = drawn<Index>(pool, rows, 0, kBins);
  zeros = View<Index*>("zeros", rows);
  mask = View<bool*>("mask", rows);
  serrate::less(Exec(), weights, 0.F, mask);
  best_rows = View<Index*>("best", size * columns);
  best = Matrix<Index>(best_rows.data(), layout(size));
  counts = View<Index*>("counts", kBins);
  entries = View<Index*>("entries", size + 1);
  positions = View<std::int32_t*>("positions", rows);
}

}  // namespace bench::beside_cub
