#pragma once

#include <cstdint>

#include <Kokkos_Core.hpp>

// Equal bins from `low` to `high`. The outer ones also take what lies beyond them.
struct Binning {
  static constexpr int kBins = 20;
  float low, high;
};

struct Histogram {
  std::int64_t bins[Binning::kBins + 1] = {};  // and then one for NaN, which stands for no value
  double sum = 0;

  KOKKOS_FUNCTION void fill(float value, Binning binning) {
    const float place = (value - binning.low) * (Binning::kBins / (binning.high - binning.low));
    const float from_first = place < 0 ? 0 : place;
    const float to_last = from_first > Binning::kBins - 1 ? Binning::kBins - 1 : from_first;
    const int bin = static_cast<int>(to_last < Binning::kBins ? to_last : Binning::kBins);
    // Choosing by an index, as a branch would be mispredicted.
    const float terms[] = {value, 0};
    sum += terms[bin / Binning::kBins];
    ++bins[bin];
  }

  KOKKOS_FUNCTION Histogram& operator+=(const Histogram& other) {
    for (int bin = 0; bin <= Binning::kBins; ++bin) bins[bin] += other.bins[bin];
    sum += other.sum;
    return *this;
  }

  std::int64_t count() const {
    std::int64_t values = 0;
    for (int bin = 0; bin < Binning::kBins; ++bin) values += bins[bin];
    return values;
  }
};

template <>
struct Kokkos::reduction_identity<Histogram> {
  KOKKOS_FUNCTION static Histogram sum() { return {}; }
};

inline Histogram histogram_of(const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<const float*>& values,
                              Binning binning) {
  Histogram histogram;
  Kokkos::parallel_reduce(
      "histogram", Kokkos::RangePolicy(exec, 0, values.size()),
      KOKKOS_LAMBDA(std::int64_t i, Histogram& own) { own.fill(values(i), binning); }, histogram);
  return histogram;
}
