#include "judge.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "report.hpp"
#include "run.hpp"

namespace serrate::check::detail {
namespace {

Case with_magnitudes(Case given) {
  for (Array* array : given.free_values()) {
    if (!is_floating(array->type)) continue;
    for (Bits& bits : array->bits) bits &= all_bits(array->type) >> 1;
  }
  return given;
}

long double slack_of(const Tolerance& tolerance, long double exact, long double magnitude) {
  if (!std::isfinite(exact)) return 0;
  const long double slack =
      tolerance.absolute + tolerance.relative * std::abs(exact) + tolerance.of_magnitudes * std::abs(magnitude);
  if (std::isnan(slack)) return HUGE_VALL;
  return slack == 0 && tolerance.signed_zeros ? kNoSlack : slack;
}

bool is_unwritten(const Parameter& parameter, const Array& before, const Array& after, std::size_t element) {
  return parameter.role == Role::output && before.bits[element] == after.bits[element];
}

Expected expected_of(const Tolerance& tolerance, const Array& after, const Array* magnitudes) {
  Expected expected{.array = after};
  if (!is_floating(after.type)) return expected;
  expected.any_nan = true;
  expected.exact = values_of(after);
  for (std::size_t i = 0; i < after.bits.size(); ++i) {
    const long double magnitude = magnitudes == nullptr ? 0 : value_of(after.type, magnitudes->bits[i]);
    expected.slack.push_back(slack_of(tolerance, expected.exact[i], magnitude));
  }
  return expected;
}

std::string disagreement(const Parameter& parameter, const Array& before, const Array& actual,
                         const Expected& expected) {
  const std::optional<std::size_t> at = first_difference(actual, expected);
  if (!at) return "";
  const std::string element = element_text(parameter.name, actual.shape, *at);
  const std::string got = number_text(actual.type, actual.bits[*at]);
  const std::string wanted = number_text(actual.type, expected.array.bits[*at]);
  if (is_unwritten(parameter, before, actual, *at))
    return "The kernel did not write " + element + ", where the reference gave " + wanted;
  const std::string start = "The kernel gave " + element + " = " + got;
  if (is_unwritten(parameter, before, expected.array, *at)) return start + ", which the reference did not write";
  const long double slack = expected.slack.empty() ? 0 : expected.slack[*at];
  return start + ", but the reference gave " + wanted +
         (slack > 0 ? ", give or take " + number_text(Type::f32, bits_of(Type::f32, slack)) : "");
}

}  // namespace

std::string Judge::fault_in(const Case& given) {
  const Run reference = run_guarded(subject_, Side::reference, given);
  if (!reference.fault.empty()) return reference.fault;
  const Run kernel = run_guarded(subject_, Side::kernel, given);
  if (!kernel.fault.empty()) return kernel.fault;

  std::optional<Run> on_magnitudes;
  for (std::size_t i = 0; i < subject_.parameters.size(); ++i) {
    const Parameter& parameter = subject_.parameters[i];
    if (!parameter.is_compared()) continue;
    const Array* magnitudes = nullptr;
    if (parameter.tolerance.of_magnitudes > 0) {
      if (!on_magnitudes) on_magnitudes = run_guarded(subject_, Side::reference, with_magnitudes(given));
      if (!on_magnitudes->fault.empty()) return on_magnitudes->fault + ", on the magnitudes of its inputs";
      magnitudes = &on_magnitudes->after[i];
    }
    const Expected expected = expected_of(parameter.tolerance, reference.after[i], magnitudes);
    std::string fault = disagreement(parameter, kernel.before[i], kernel.after[i], expected);
    if (!fault.empty()) return fault;
    evidence_[i].add(reference.before[i], expected);
  }
  return "";
}

void Judge::Evidence::add(const Array& before, const Expected& expected) {
  bool has_zero = false, has_number = false, tells = false;
  for (std::size_t i = 0; i < before.bits.size() && !tells; ++i) {
    const long double magnitude = std::abs(value_of(before.type, expected.array.bits[i]));
    if (expected.array.bits[i] == before.bits[i] || !std::isfinite(magnitude)) continue;
    const long double slack = expected.slack.empty() ? 0 : expected.slack[i];
    has_zero |= magnitude == 0 && slack < 1;
    has_number |= magnitude > 0;
    tells = magnitude > 0 && slack < magnitude;
  }
  with_zeros += has_zero ? 1 : 0;
  with_numbers += has_number ? 1 : 0;
  telling += tells ? 1 : 0;
}

std::string Judge::doubt() const {
  for (std::size_t i = 0; i < evidence_.size(); ++i) {
    const Parameter& parameter = subject_.parameters[i];
    const Evidence& own = evidence_[i];
    if (!parameter.is_compared()) continue;
    if (own.with_numbers == 0 && own.with_zeros == 0)
      return "in no case did the reference write a finite number into " + parameter.name + " that could be compared";
    // A few extreme cases must not vouch for a tolerance that is too wide for all others.
    if (10 * own.telling < own.with_numbers) {
      return "the tolerance of " + parameter.name + " is as large as its values in " +
             std::to_string(own.with_numbers - own.telling) + " of " + std::to_string(own.with_numbers) + " cases";
    }
  }
  return "";
}

}  // namespace serrate::check::detail
