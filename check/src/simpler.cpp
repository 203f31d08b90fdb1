#include <serrate/check/simpler.hpp>

#include <algorithm>
#include <cmath>

namespace serrate::check {
namespace {

using To = Simplification::To;

Bits simplified(Type type, Bits bits, To to) {
  if (bits == 0 || to == To::zero) return 0;
  if (to == To::one) return bits_of(type, 1);
  const long double value = value_of(type, bits);
  return bits_of(type, std::isnan(value) ? NAN : std::trunc(value));
}

void add_simplifications(const Array& array, std::size_t place, std::vector<Simplification>& all) {
  constexpr std::size_t kMostParts = 256;
  const std::size_t size = array.bits.size();
  for (std::size_t length = size; length > 0 && length * kMostParts >= size; length /= 2) {
    for (std::size_t begin = 0; begin < size; begin += length) {
      const std::size_t end = std::min(begin + length, size);
      for (const To to : {To::zero, To::one, To::whole_number}) {
        const auto changes = [&](Bits bits) { return simplified(array.type, bits, to) != bits; };
        if (std::any_of(array.bits.data() + begin, array.bits.data() + end, changes))
          all.push_back({.array = place, .begin = begin, .end = end, .to = to});
      }
    }
  }
}

}  // namespace

void Simplification::apply(const std::vector<Array*>& arrays) const {
  Array& changed = *arrays.at(array);
  for (std::size_t i = begin; i < end; ++i) changed.bits[i] = simplified(changed.type, changed.bits[i], to);
}

std::vector<Simplification> simplifications(const std::vector<Array*>& arrays) {
  std::vector<Simplification> all;
  for (std::size_t place = 0; place < arrays.size(); ++place) add_simplifications(*arrays[place], place, all);
  return all;
}

}  // namespace serrate::check
