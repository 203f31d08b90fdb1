#include <serrate/check/random.hpp>

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace serrate::check {
namespace {

Bits special_value(Type type, Random& random) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kCentres[] = {0,       0,        0.5,       1,      1,      2,      kInfinity, kInfinity,
                                 0x1p-14, 0x1p-126, 0x1p-1022, 0x1p10, 0x1p23, 0x1p31, 0x1p52,    0x1p63};
  const Bits sign = random.below(2) == 0 ? 0 : all_bits(type) / 2 + 1;
  const Bits centre = is_floating(type) ? bits_of(type, kCentres[random.below(std::ssize(kCentres))]) : 0;
  return ((centre ^ sign) + static_cast<Bits>(random.below(2) * (random.below(5) - 2))) & all_bits(type);
}

template <class Draw>
Array drawn(Type type, const Shape& shape, Draw draw) {
  Array array{type, shape, std::vector<Bits>(static_cast<std::size_t>(count(shape)))};
  for (Bits& bits : array.bits) bits = draw();
  return array;
}

}  // namespace

std::uint64_t seed_of(std::uint64_t seed, const std::string& stream) {
  for (const char letter : stream) seed = Random(seed).bits() + static_cast<unsigned char>(letter);
  return seed;
}

Bits typical_value(Type type, Random& random, double low, double high) {
  const double value = random.between(low, high);
  if (type == Type::f64) return std::bit_cast<Bits>(value);
  if (type == Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return bits_of(type, value) & all_bits(type);
}

Bits mixed_value(Type type, Random& random, double low, double high) {
  switch (random.below(6)) {
  case 0: return random.bits() & all_bits(type);
  case 1: return special_value(type, random);
  case 2: return bits_of(type, std::floor(random.between(2 * low, 2 * high)) / 2) & all_bits(type);
  default: return typical_value(type, random, low, high);
  }
}

Array typical_values(Type type, const Shape& shape, Random& random, double low, double high) {
  return drawn(type, shape, [&] { return typical_value(type, random, low, high); });
}

Array mixed_values(Type type, const Shape& shape, Random& random, double low, double high) {
  return drawn(type, shape, [&] { return mixed_value(type, random, low, high); });
}

Array permutation(Type type, std::int64_t size, Random& random) {
  Array array{type, {size}, std::vector<Bits>(static_cast<std::size_t>(size))};
  std::iota(array.bits.begin(), array.bits.end(), 0);
  for (; size > 1; --size)
    std::swap(array.bits[static_cast<std::size_t>(size - 1)], array.bits[static_cast<std::size_t>(random.below(size))]);
  return array;
}

}  // namespace serrate::check
