#include "bench/formulas/jobs.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "examples/columns.hpp"
#include "testing/random.hpp"

namespace bench::formulas {
namespace {

using testbed::Random;
using testbed::Shape;

template <class T, class Draw>
View<T*> drawn(Index size, const Draw& draw) {
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(draw());
  return to_view("drawn", values);
}

template <class T>
View<T*> uniform(Index size, Random& random, double low, double high) {
  return drawn<T>(size, [&] { return random.between(low, high); });
}

template <class T>
Lists<T> lists_of(const Shape& lengths) {
  std::vector<T> entries(lengths.size() + 1);
  std::inclusive_scan(lengths.begin(), lengths.end(), entries.begin() + 1);
  const View<T*> offsets = to_view("offsets", entries);
  return {offsets, serrate::Offsets(Exec(), offsets)};
}

Index total_of(const Shape& lengths) { return std::reduce(lengths.begin(), lengths.end()); }

// With about that median. None is empty, as an extreme of nothing is infinite.
Shape heavy_tailed(Index lists, Index median, Index skipped = 0) {
  Shape lengths = testbed::heavy_tailed_lengths(skipped + lists);
  lengths.erase(lengths.begin(), lengths.begin() + skipped);
  for (Index& length : lengths) length = 1 + length * (median - 1) / 70;
  return lengths;
}

// For each row another list, at most `reach` after its own.
template <class T>
View<T*> nearby(const Shape& lengths, Index reach, Random& random) {
  std::vector<T> others;
  for (Index list = 0; list < std::ssize(lengths); ++list) {
    for (Index i = 0; i < lengths[list]; ++i)
      others.push_back(static_cast<T>((list + 1 + random.below(reach)) % std::ssize(lengths)));
  }
  return to_view("others", others);
}

template <class Table>
Table uniform_table(Index rows, Random& random, double low, double high) {
  const Table table("table", rows);
  std::generate_n(table.data(), table.size(),
                  [&] { return static_cast<typename Table::value_type>(random.between(low, high)); });
  return table;
}

View<float*, Kokkos::LayoutStride> one_column(Index rows, Random& random, double low, double high) {
  return Kokkos::subview(uniform_table<View<float* [4], Kokkos::LayoutRight>>(rows, random, low, high), Kokkos::ALL, 1);
}

}  // namespace

template <class T>
Particles<T> lattice(double share) {
  constexpr int kSide = 32, kCount = kSide * kSide * kSide;
  constexpr double kSpacing = 1.18, kRadius = 2.8;
  const auto site_of = [](int i) { return std::array{i % kSide, i / kSide % kSide, i / kSide / kSide}; };
  Random random(1);
  const View<T* [3]> positions("x", kCount);
  const auto x = Kokkos::create_mirror_view(positions);
  for (int i = 0; i < kCount; ++i) {
    for (int axis = 0; axis < 3; ++axis)
      x(i, axis) = static_cast<T>(kSpacing * (site_of(i)[axis] + random.between(-0.2, 0.2)));
  }
  Kokkos::deep_copy(positions, x);

  // A neighbour is at most two sites away. A step over an edge of the lattice lands far off.
  Shape lengths(kCount);
  std::vector<int> others;
  for (int i = 0; i < kCount; ++i) {
    for (int step = 0; step < 125; ++step) {
      const int j = i + (step % 5 - 2) + kSide * (step / 5 % 5 - 2) + kSide * kSide * (step / 25 - 2);
      if (j < 0 || j >= kCount || j == i) continue;
      if (std::hypot(x(i, 0) - x(j, 0), x(i, 1) - x(j, 1), x(i, 2) - x(j, 2)) >= kRadius) continue;
      others.push_back(j);
      ++lengths[i];
    }
  }
  return {lists_of<int>(lengths),
          to_view("others", others),
          positions,
          View<T* [3]>("out", kCount),
          static_cast<T>(share * kRadius * share * kRadius),
          static_cast<T>(1.3)};
}
template Particles<float> lattice(double share);
template Particles<double> lattice(double share);

Matrix banded_matrix(int per_row, bool is_even) {
  const Index rows = 400'000 / per_row;
  const Shape lengths = is_even ? Shape(rows, per_row) : testbed::poisson_lengths(rows, per_row);
  Random random(1);
  std::vector<int> columns;
  for (Index row = 0; row < rows; ++row) {
    for (Index i = 0, column = row; i < lengths[row]; ++i)
      columns.push_back(static_cast<int>((column += 1 + random.below(2000 / per_row)) % rows));
  }
  return {lists_of<int>(lengths), to_view("columns", columns), uniform<double>(total_of(lengths), random, -1, 1),
          uniform<double>(rows, random, -1, 1), View<double*>("out", rows)};
}

Events events(Index lists, int mean) {
  const Shape lengths = testbed::poisson_lengths(lists, mean);
  const Index rows = total_of(lengths);
  Random random(1);
  return {lists_of<int>(lengths), drawn<float>(rows, [&] { return 5 - 30 * std::log(random.between(1e-9, 1)); }),
          uniform<float>(rows, random, -3, 3), uniform<float>(rows, random, -std::numbers::pi, std::numbers::pi),
          View<float*>("out", lists)};
}

template <class T>
Columns<T> columns(Index size, double low, double high) {
  Random random(1);
  return {uniform<T>(size, random, low, high), uniform<T>(size, random, low, high), uniform<T>(size, random, 0.25, 5),
          View<T*>("out", size)};
}
template Columns<float> columns(Index size, double low, double high);
template Columns<double> columns(Index size, double low, double high);

Fluid fluid() {
  constexpr Index kCount = 15'000;
  const Shape lengths = heavy_tailed(kCount, 35);
  Random random(1);
  return {lists_of<std::size_t>(lengths), nearby<std::uint32_t>(lengths, 500, random),
          uniform_table<decltype(Fluid::x)>(kCount, random, 0, 2), uniform<double>(kCount, random, 1, 2),
          View<double*>("out", kCount)};
}

Graph graph() {
  constexpr Index kCount = 100'000;
  const Shape lengths = heavy_tailed(kCount, 5);
  Random random(1);
  return {lists_of<Index>(lengths), nearby<Index>(lengths, kCount, random),
          uniform<float>(total_of(lengths), random, 0, 1), uniform<float>(kCount, random, -1, 1),
          View<float*>("out", kCount)};
}

Histories histories() {
  constexpr Index kCount = 30'000;
  const Shape lengths = heavy_tailed(kCount, 14);
  const Index rows = total_of(lengths);
  Random random(1);
  return {lists_of<unsigned>(lengths),
          drawn<serrate::half>(rows, [&] { return static_cast<float>(random.between(1, 5)); }),
          one_column(rows, random, 0, 300), uniform<float>(kCount, random, 300, 365), View<float*>("out", rows)};
}

Tracks tracks() {
  constexpr Index kCount = 2000;
  const Shape lengths = heavy_tailed(kCount, 70);
  Random random(1);
  return {lists_of<unsigned>(lengths), uniform_table<decltype(Tracks::places)>(total_of(lengths), random, 0.8, 0.81),
          View<double*>("out", kCount)};
}

Clusters clusters() {
  constexpr Index kCount = 20'000;
  const Shape a = heavy_tailed(kCount, 3), b = heavy_tailed(kCount, 7, kCount);
  Random random(1);
  using Points = decltype(Clusters::in_a);
  return {lists_of<Index>(a), lists_of<Index>(b), uniform_table<Points>(total_of(a), random, 0, 1),
          uniform_table<Points>(total_of(b), random, 0, 1), View<float*>("out", kCount)};
}

Predictions predictions() {
  constexpr Index kCount = 300'000;
  Random random(1);
  return {drawn<std::int8_t>(kCount, [&] { return 2 * random.below(2) - 1; }), one_column(kCount, random, -4, 4),
          View<double*>("out", 1)};
}

}  // namespace bench::formulas
