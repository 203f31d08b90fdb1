#include "domain.hpp"

#include <algorithm>
#include <cmath>

namespace serrate::check::detail {
namespace {

// Products of such values underflow, which few kernels are meant for.
bool is_tiny(const Domain& domain, Type type, Bits bits) {
  if (!is_floating(type) || domain.special == Special::any_bits || domain.low > 0 || domain.high < 0) return false;
  const long double magnitude = std::abs(value_of(type, bits));
  return magnitude > 0 && magnitude < 0x1p-20 * std::max(-domain.low, domain.high);
}

// Weighing the ends cannot overflow, as their difference can.
double between_ends(const Domain& domain, Type type, Random& random) {
  const double weight = random.between(0, 1);
  const double value = (1 - weight) * domain.low + weight * domain.high;
  return std::clamp(is_floating(type) ? value : std::round(value), domain.low, domain.high);
}

// What stands in for a value outside the domain. The styles that mix in special values get the domain's own.
double substitute(const Domain& domain, Type type, Values::Style style, Random random) {
  if (style == Values::Style::zeros) return std::clamp(0.0, domain.low, domain.high);
  if (style < Values::Style::few) return between_ends(domain, type, random);
  const double special[] = {domain.low, domain.high, NAN, NAN, HUGE_VAL, -HUGE_VAL};
  return special[random.below(is_floating(type) && domain.special != Special::none ? std::ssize(special) : 2)];
}

}  // namespace

long double largest_of(Type type) {
  if (is_floating(type)) return value_of(type, bits_of(type, HUGE_VAL) - 1);
  return value_of(type, all_bits(type) >> (is_unsigned(type) || type == Type::boolean ? 0 : 1));
}

Domain cut_to(Type type, Domain domain) {
  // Rounded to double, the largest 64-bit integers would leave their type.
  auto largest = static_cast<double>(largest_of(type));
  if (largest > largest_of(type)) largest = std::nextafter(largest, 0);
  double least = is_floating(type) ? -largest : static_cast<double>(-largest_of(type) - 1);
  if (is_unsigned(type) || type == Type::boolean) least = 0;
  domain.low = std::max(domain.low, least);
  domain.high = std::min(domain.high, largest);
  const auto rounded = [&](double end) { return static_cast<double>(value_of(type, bits_of(type, end))); };
  domain.low = is_floating(type) ? rounded(domain.low) : std::ceil(domain.low);
  domain.high = is_floating(type) ? rounded(domain.high) : std::floor(domain.high);
  return domain;
}

bool allows(const Domain& domain, Type type, Bits bits) {
  if (domain.special == Special::any_bits) return true;
  const long double value = value_of(type, bits);
  return std::isfinite(value) ? domain.low <= value && value <= domain.high : domain.special == Special::non_finite;
}

Array values_within(const Domain& domain, const Values& values, const std::string& stream, Type type,
                    const Shape& shape) {
  // Values::array doubles the ends, and rounds towards zero for an integer type.
  const double reach = is_floating(type) ? 0x1p1020 : 0x1p61, spill = is_floating(type) ? 0 : 0.99;
  const Range range{.low = std::clamp(domain.low - (domain.low < 0 ? spill : 0), -reach, reach),
                    .high = std::clamp(domain.high + (domain.high > 0 ? spill : 0), -reach, reach)};
  Array array = values.array(stream, type, shape, range);
  for (std::int64_t element = 0; Bits & bits : array.bits) {
    if (!allows(domain, type, bits) || is_tiny(domain, type, bits))
      bits = bits_of(type, substitute(domain, type, values.style, values.at("", element)));
    ++element;
  }
  return array;
}

}  // namespace serrate::check::detail
