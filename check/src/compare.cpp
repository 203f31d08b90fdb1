#include <serrate/check/compare.hpp>

#include <cmath>
#include <sstream>

namespace serrate::check {
namespace {

bool is_within(Type type, Bits bits, long double exact, long double slack) {
  if (std::isinf(slack)) return true;
  const long double value = value_of(type, bits);
  if (std::isinf(exact)) return value == exact;
  return slack >= 0 && value >= value_of(type, bits_of(type, exact - slack)) &&
         value <= value_of(type, bits_of(type, exact + slack));
}

bool passes(Bits bits, const Expected& expected, std::size_t i) {
  const Type type = expected.array.type;
  const Bits wanted = expected.array.bits[i];
  if (bits == wanted) return true;
  if (expected.any_nan && std::isnan(value_of(type, bits)) && std::isnan(value_of(type, wanted))) return true;
  if (!expected.slack.empty()) return is_within(type, bits, expected.exact.at(i), expected.slack.at(i));
  return expected.ulp > 0 && ulp_error(type, bits, expected.exact.at(i)) <= expected.ulp;
}

}  // namespace

std::optional<std::size_t> first_difference(const Array& actual, const Expected& expected) {
  for (std::size_t i = 0; i < actual.bits.size(); ++i) {
    if (!passes(actual.bits[i], expected, i)) return i;
  }
  return std::nullopt;
}

std::string difference(const Array& actual, const Expected& expected) {
  const Array& wanted = expected.array;
  const Type type = actual.type;
  if (type != wanted.type || actual.shape != wanted.shape || actual.bits.size() != wanted.bits.size()) {
    return std::string("the output is ") + name_of(type) + " " + text_of(actual.shape) + ", expected " +
           name_of(wanted.type) + " " + text_of(wanted.shape) + " with " + std::to_string(wanted.bits.size()) +
           " elements";
  }
  const std::optional<std::size_t> first = first_difference(actual, expected);
  if (!first) return "";
  const std::size_t i = *first;
  std::ostringstream text;
  text << "element " << text_of(index_of(static_cast<std::int64_t>(i), actual.shape)) << " is "
       << text_of(type, actual.bits[i]) << ", expected " << text_of(type, wanted.bits[i]);
  if (expected.ulp > 0) text << ": " << ulp_error(type, actual.bits[i], expected.exact[i]) << " ULP off";
  if (!expected.slack.empty() && expected.slack[i] > 0) text << ", give or take " << expected.slack[i];
  return text.str();
}

std::string difference(const GuardedMemory::Outcome& outcome, const Expected& expected) {
  const std::string problem = difference(outcome.output, expected);
  return problem.empty() && outcome.others_changed ? "a byte outside the output changed" : problem;
}

std::string SameBits::difference(const Array& output) {
  if (first_) return check::difference(output, *first_);
  first_ = {.array = output, .any_nan = true};
  return "";
}

}  // namespace serrate::check
