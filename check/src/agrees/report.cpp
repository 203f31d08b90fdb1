#include "report.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace serrate::check::detail {
namespace {

std::string values_text(const Array& array) {
  if (array.shape.empty()) return number_text(array.type, array.bits[0]);
  // A fault that needs a large case seldom needs its values, and the seed replays them.
  constexpr std::size_t kAtEachEnd = 20;
  const std::size_t size = array.bits.size();
  std::string text = "{";
  for (std::size_t i = 0; i < size; ++i) {
    if (i == kAtEachEnd && size > 3 * kAtEachEnd) {
      text += ", ... " + std::to_string(size - 2 * kAtEachEnd) + " more ...";
      i = size - kAtEachEnd;
    }
    text += (i == 0 ? "" : ", ") + number_text(array.type, array.bits[i]);
  }
  return text + "}";
}

std::string argument_text(const Parameter& parameter, const Argument& argument) {
  const Shape& shape = argument.array.shape;
  const bool is_output = parameter.role == Role::output;
  std::string text = parameter.name + (is_output ? " is an output" : " = " + values_text(argument.as_held()));
  if (shape.size() > 1 || (is_output && !shape.empty())) text += " of shape " + text_of(shape);
  if (!argument.layout.strides.empty()) text += ", with strides " + text_of(argument.layout.strides);
  if (argument.layout.offset != 0)
    text += ", from element " + std::to_string(argument.layout.offset) + " of an aligned buffer";
  return text;
}

bool has_non_finite_values(const Argument& argument) {
  return std::ranges::any_of(values_of(argument.array), [](long double value) { return !std::isfinite(value); });
}

}  // namespace

std::string number_text(Type type, Bits bits) {
  const long double value = value_of(type, bits);
  if (std::isnan(value)) return "nan";
  if (is_unsigned(type)) return std::to_string(bits);
  if (!is_floating(type)) return std::to_string(static_cast<std::int64_t>(value));
  char text[32];
  const auto written = type == Type::f64 ? std::to_chars(text, std::end(text), static_cast<double>(value))
                                         : std::to_chars(text, std::end(text), static_cast<float>(value));
  return {text, written.ptr};
}

std::string element_text(const std::string& name, const Shape& shape, std::size_t position) {
  if (shape.empty()) return name;
  const std::string index = text_of(index_of(static_cast<std::int64_t>(position), shape));
  return name + "(" + index.substr(1, index.size() - 2) + ")";
}

std::string case_text(const std::vector<Parameter>& parameters, const Case& given) {
  std::string text;
  for (const auto& [name, value] : given.extents)
    text += (text.empty() ? ", with " : ", ") + name + " = " + std::to_string(value);
  text += ":\n";
  for (std::size_t i = 0; i < parameters.size(); ++i)
    text += "  " + argument_text(parameters[i], given.arguments[i]) + "\n";
  if (std::ranges::any_of(given.arguments, has_non_finite_values))
    text += "If an input is never NaN or infinite, give it {.special = check::Special::none}.\n";
  return text;
}

std::string replay_text(const Settings& settings) {
  return "To replay it, run this test with SERRATE_CHECK_SEED=" + std::to_string(settings.seed) +
         " SERRATE_CHECK_CASES=" + std::to_string(settings.cases) + "\n";
}

}  // namespace serrate::check::detail
