#include "testing/random.hpp"

#include <cmath>
#include <numbers>

namespace testbed {
namespace {

template <class Draw>
Shape drawn_lengths(std::int64_t lists, Draw draw) {
  Random random(7);
  Shape lengths(static_cast<std::size_t>(lists));
  for (std::int64_t& length : lengths) length = draw(random);
  return lengths;
}

}  // namespace

Array pooled_values(Type type, const Shape& shape, Random& random, double low, double high) {
  constexpr std::int64_t kPool = 1 << 17;
  if (count(shape) <= kPool) return typical_values(type, shape, random, low, high);
  const Array pool = typical_values(type, {kPool}, random, low, high);
  Array array = filled(type, shape);
  for (Bits& bits : array.bits) bits = pool.bits[random.bits() % kPool];
  return array;
}

Shape uniform_lengths(std::int64_t lists, std::int64_t limit) {
  return drawn_lengths(lists, [=](Random& random) { return random.below(limit); });
}

Shape poisson_lengths(std::int64_t lists, double mean) {
  return drawn_lengths(lists, [least = std::exp(-mean)](Random& random) {
    std::int64_t n = 0;
    for (double product = random.between(0, 1); product > least; product *= random.between(0, 1)) ++n;
    return n;
  });
}

Shape heavy_tailed_lengths(std::int64_t lists) {
  return drawn_lengths(lists, [](Random& random) {
    const double radius = std::sqrt(-2 * std::log(1 - random.between(0, 1)));
    return std::llround(70 * std::exp(1.2 * radius * std::cos(random.between(0, 2 * std::numbers::pi))));
  });
}

}  // namespace testbed
