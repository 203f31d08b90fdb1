#pragma once

// Element values from a seed. They are the same on every platform, which the standard distributions are not.

#include <cstdint>
#include <string>

#include <serrate/check/array.hpp>

namespace serrate::check {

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

// A seed of its own for each name.
std::uint64_t seed_of(std::uint64_t seed, const std::string& stream);

// Uniform in [low, high].
Bits typical_value(Type type, Random& random, double low, double high);
// That, or a raw bit pattern, a tie, or one of the type's special values and their neighbours.
Bits mixed_value(Type type, Random& random, double low, double high);

Array typical_values(Type type, const Shape& shape, Random& random, double low, double high);
Array mixed_values(Type type, const Shape& shape, Random& random, double low, double high);
Array permutation(Type type, std::int64_t size, Random& random);

}  // namespace serrate::check
