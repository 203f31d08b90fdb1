#pragma once

#include <cstdint>

#include <Kokkos_Core.hpp>

// Equal bins from `low` to `high`. The outer ones also take what lies beyond them.
struct Binning {
  static constexpr int kBins = 20;
  float low, high;
};

struct Histogram {
  std::int64_t bins[Binning::kBins] = {};
  double sum = 0;

  // It chooses by an index, as a branch on `passes` would be mispredicted.
  KOKKOS_FUNCTION void fill(float value, Binning binning, bool passes = true) {
    const float from_low = value > binning.low ? value : binning.low;
    const float inside = from_low < binning.high ? from_low : binning.high;
    const auto bin = static_cast<int>((inside - binning.low) * (Binning::kBins / (binning.high - binning.low)));
    bins[bin < Binning::kBins ? bin : Binning::kBins - 1] += static_cast<int>(passes);
    const float terms[] = {0, value};
    sum += terms[static_cast<int>(passes)];
  }

  KOKKOS_FUNCTION Histogram& operator+=(const Histogram& other) {
    for (int bin = 0; bin < Binning::kBins; ++bin) bins[bin] += other.bins[bin];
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

// Of the values that pass, or without a mask of all.
inline Histogram histogram_of(const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<const float*>& values,
                              Binning binning, const Kokkos::View<const bool*>& passes = {}) {
  Histogram histogram;
  Kokkos::parallel_reduce(
      "histogram", Kokkos::RangePolicy(exec, 0, values.size()),
      KOKKOS_LAMBDA(std::int64_t i, Histogram& own) {
        own.fill(values(i), binning, passes.data() == nullptr || passes(i));
      },
      histogram);
  return histogram;
}
