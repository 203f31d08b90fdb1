#include <serrate/check/values.hpp>

#include <algorithm>

namespace serrate::check {
namespace {

Random random_at(std::uint64_t stream_seed, std::int64_t place) {
  return Random(Random(stream_seed + static_cast<std::uint64_t>(place)).bits());
}

// Each element is draw(random, place in the stream).
template <class Draw>
Array drawn(const Values& values, const std::string& stream, Type type, const Shape& shape, Draw draw) {
  const std::uint64_t stream_seed = seed_of(values.seed, stream);
  Array array = filled(type, shape);
  for (std::int64_t i = 0; Bits & bits : array.bits) {
    const std::int64_t place = values.first + i;
    Random random = random_at(stream_seed, place);
    bits = draw(random, place);
    if (++i == values.period) i = 0;
  }
  return array;
}

// How many of the numbers in [0, extent) the type holds.
std::int64_t reachable(Type type, std::int64_t extent) {
  return static_cast<std::int64_t>(std::min<Bits>(all_bits(type) >> (is_unsigned(type) ? 0 : 1), extent - 1)) + 1;
}

}  // namespace

Random Values::at(const std::string& stream, std::int64_t element) const {
  return random_at(seed_of(seed, stream), first + element % period);
}

Array Values::array(const std::string& stream, Type type, const Shape& shape, Range range) const {
  Random once(seed_of(seed, stream));
  const long double unit = once.below(2) == 0 ? 1 : -1;
  const Array few = style == Style::ties ? array_of(type, {4}, {0, -0.0L, 0, type == Type::boolean ? 1 : unit})
                                         : mixed_values(type, {4}, once, range.low, range.high);
  const double rarity = 1 + static_cast<double>(count(shape)) / 8;
  return drawn(*this, stream, type, shape, [&](Random& random, std::int64_t place) -> Bits {
    switch (style) {
    case Style::zeros: break;
    case Style::counting: return bits_of(type, static_cast<int>((place + 1) % (type == Type::boolean ? 2 : 101)));
    case Style::rarely_special:
      if (random.between(0, rarity) >= 1) return typical_value(type, random, range.low, range.high);
      [[fallthrough]];
    case Style::ties:
    case Style::few: return few.bits[static_cast<std::size_t>(random.below(4))];
    case Style::typical: return typical_value(type, random, range.low, range.high);
    case Style::mixed: return mixed_value(type, random, range.low, range.high);
    }
    return 0;
  });
}

Array Values::mixed(const std::string& stream, Type type, const Shape& shape, Range range) const {
  Values mixture = *this;
  if (style != Style::zeros) mixture.style = Style::mixed;
  return mixture.array(stream, type, shape, range);
}

Array Values::mask(const std::string& stream, Type type, const Shape& shape) const {
  if (style == Style::zeros) return filled(type, shape, 1);
  constexpr double kDensities[] = {0.5, 0.5, 0, 0.001, 0.04, 0.9, 0.999, 1};
  const double density = kDensities[Random(seed_of(seed, stream)).below(std::ssize(kDensities))];
  return drawn(*this, stream, type, shape, [&](Random& random, std::int64_t /*place*/) -> Bits {
    if (random.between(0, 1) >= density) return 0;
    return type == Type::u8 ? 1 + random.below(255) : 1;
  });
}

Array Values::indices(Type type, const Shape& shape, std::int64_t extent, Bounds bounds) const {
  if (style == Style::zeros || extent == 0) return filled(type, shape);
  const double far = 3 * static_cast<double>(extent);
  return drawn(*this, "indices", type, shape, [&](Random& random, std::int64_t /*place*/) {
    const std::int64_t reach = reachable(type, extent);
    const bool in_range = bounds == Bounds::check || bounds == Bounds::trusted;
    if (style == Style::counting || in_range) return static_cast<Bits>(random.below(reach));
    if (style == Style::typical) return static_cast<Bits>(random.below(2 * reach) - reach) & all_bits(type);
    return mixed_value(type, random, -far, far);
  });
}

Array Values::keys(Type type, std::int64_t size, std::int64_t count) const {
  if (style == Style::zeros || count == 0) return filled(type, {size});
  const std::int64_t reach = reachable(type, count);
  return drawn(*this, "keys", type, {size}, [&](Random& random, std::int64_t place) -> Bits {
    if (style == Style::counting) return place / 3 % reach;
    // One key is far more common than the others.
    return style == Style::mixed && random.below(4) > 0 ? reach - 1 : random.below(reach);
  });
}

}  // namespace serrate::check
