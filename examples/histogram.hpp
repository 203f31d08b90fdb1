#pragma once

#include <cstdint>
#include <numeric>
#include <utility>

#include <serrate/serrate.hpp>

// Equal bins from `low` to `high`. The outer ones also take what lies beyond them.
struct Binning {
  static constexpr int kBins = 20;
  float low, high;
};

struct Histogram {
  std::int64_t bins[Binning::kBins] = {};
  double sum = 0;

  std::int64_t count() const { return std::reduce(bins, bins + Binning::kBins); }
};

// Of the formula value(i) for i from 0 to `count`. It leaves out each NaN.
template <class Formula>
Histogram histogram_of(const Kokkos::DefaultExecutionSpace& exec, std::size_t count, Binning binning,
                       const Formula& value) {
  using serrate::where;
  constexpr int kBins = Binning::kBins;
  const float low = binning.low, per_unit = kBins / (binning.high - low);
  const Kokkos::View<std::uint8_t*> bins(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "bins"), count);
  serrate::transform(
      exec,
      SERRATE_LAMBDA(i) {
        const auto place = (serrate::as<float>(value(i)) - low) * per_unit;
        return serrate::as<int>(where(place == place, serrate::clamp(place, 0, kBins - 1), kBins));
      },
      bins);
  const Kokkos::View<std::int64_t*> counts(Kokkos::view_alloc(exec, "counts"), kBins + 1);
  serrate::bincount(exec, bins, counts);

  Histogram histogram;
  Kokkos::deep_copy(Kokkos::View<std::int64_t*, Kokkos::HostSpace>(histogram.bins, kBins),
                    Kokkos::subview(counts, std::pair(0, kBins)));
  serrate::transform_reduce(
      exec, count, SERRATE_LAMBDA(i) { return where(value(i) == value(i), value(i), 0); }, histogram.sum);
  return histogram;
}
