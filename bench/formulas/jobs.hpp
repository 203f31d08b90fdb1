#pragma once

// The jobs on which formulas race plain loops: their data, and a table of the code that does them.

#include <cstdint>

#include <Kokkos_Core.hpp>

#include <serrate/half.hpp>
#include <serrate/offsets.hpp>

namespace bench::formulas {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Kokkos::View;

// The same lists for a loop and for Serrate.
template <class Entry>
struct Lists {
  View<Entry*> offsets;
  serrate::Offsets lists;
};

template <class T>
struct Particles : Lists<int> {
  View<int*> others;
  View<T* [3]> x, out;
  T cutoff_squared, screening;
};

struct Matrix : Lists<int> {
  View<int*> columns;
  View<double*> values, x, out;
};

struct Events : Lists<int> {
  View<float*> pt, eta, phi, out;
};

template <class T>
struct Columns {
  View<T*> a, b, c, out;
};

// The second group of jobs has other layouts and types, and heavy-tailed lengths.

struct Fluid : Lists<std::size_t> {
  View<std::uint32_t*> others;
  View<double* [3], Kokkos::LayoutLeft> x;
  View<double*> mass, out;
};

struct Graph : Lists<Index> {
  View<Index*> targets;
  View<float*> weights, scores, out;
};

struct Histories : Lists<unsigned> {
  View<serrate::half*> ratings;
  View<float*, Kokkos::LayoutStride> times;  // one column of four
  View<float*> now, out;
};

struct Tracks : Lists<unsigned> {
  View<double* [2], Kokkos::LayoutRight> places;  // latitude and longitude
  View<double*> out;
};

struct Clusters {
  Lists<Index> a, b;
  View<float* [3], Kokkos::LayoutLeft> in_a, in_b;
  View<float*> out;
};

struct Predictions {
  View<const std::int8_t*> labels;
  View<float*, Kokkos::LayoutStride> logits;  // one column of four
  View<double*> out;
};

// A shaken lattice of 32^3, with about 50 neighbours each. The cutoff is that share of the lists' radius.
template <class T>
Particles<T> lattice(double share);
// 400,000 entries in a band of about 1,000.
Matrix banded_matrix(int per_row, bool is_even);
// Lists of Poisson lengths. About half of the elements pass the cuts of `momentum`.
Events events(Index lists, int mean);
template <class T>
Columns<T> columns(Index size, double low, double high);

// Lengths are log-normal with a sigma of 1.2, and have these medians.
Fluid fluid();          // 35
Graph graph();          // 5
Histories histories();  // 14
Tracks tracks();        // 70
Clusters clusters();    // 3 and 7
Predictions predictions();

// Each job sets its data's `out`.
struct Kernels {
  template <class Data>
  using Of = void (*)(const Data&);

  Of<Particles<double>> lennard_jones_double, yukawa_double;
  Of<Particles<float>> lennard_jones_float, yukawa_float;
  Of<Matrix> sparse_product;
  Of<Events> momentum, squares, pair_masses;
  Of<Columns<float>> gaussian;
  Of<Columns<double>> black_scholes;

  Of<Fluid> density;
  Of<Graph> best_edge;
  Of<Histories> decay;
  Of<Tracks> track_lengths;
  Of<Clusters> least_distance;
  Of<Predictions> log_loss;
};

inline constexpr double kRate = 0.02, kVolatility = 0.3;

// loops.cpp and formulas.cpp are each compiled twice.
Kernels loops();
Kernels loops_with_fast_math();
Kernels formulas();
Kernels formulas_without_march();

}  // namespace bench::formulas
