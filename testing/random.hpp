#pragma once

// Element values from a seed. They are the same on every platform, which the standard distributions are not.

#include <cstdint>

#include "testing/array.hpp"

namespace testbed {

// Vigna's SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }
  std::int64_t below(std::int64_t limit) {
    return static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(limit));
  }
  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53; }

 private:
  std::uint64_t state_;
};

// Uniform in [low, high].
Bits typical_value(Type type, Random& random, double low, double high);
// That, or a raw bit pattern, a tie, or one of the type's special values and their neighbours.
Bits mixed_value(Type type, Random& random, double low, double high);

Array typical_values(Type type, const Shape& shape, Random& random, double low, double high);
Array mixed_values(Type type, const Shape& shape, Random& random, double low, double high);
Array permutation(Type type, std::int64_t size, Random& random);

// Typical values from a pool, as rounding each of many millions to half would take longer than a benchmark.
Array pooled_values(Type type, const Shape& shape, Random& random, double low, double high);

// List lengths: in [0, limit); Poisson; and log-normal with median 70 and a sigma of 1.2.
Shape uniform_lengths(std::int64_t lists, std::int64_t limit);
Shape poisson_lengths(std::int64_t lists, double mean);
Shape heavy_tailed_lengths(std::int64_t lists);

}  // namespace testbed
