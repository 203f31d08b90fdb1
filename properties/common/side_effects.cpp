#include "properties/common/side_effects.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "testing/tensors.hpp"

namespace properties {
namespace {

constexpr std::int64_t kScratchOfAnyCall = 64 << 10;

bool is_finite(const Array& array, std::size_t i) { return std::isfinite(value_of(array.type, array.bits[i])); }

// An infinite slack says that a partial sum may overflow.
bool is_finite(const Expected& expected, std::size_t i) {
  return is_finite(expected.array, i) && (expected.slack.empty() || std::isfinite(expected.slack[i]));
}

bool all_are_finite(const Expected& expected) {
  for (std::size_t i = 0; i < expected.array.bits.size(); ++i) {
    if (!is_finite(expected, i)) return false;
  }
  return true;
}

Expected expected_of(const Call& call) {
  const Array& out = call.out->array;
  return call.expect(call, out.bits.empty() ? filled(out.type, out.shape) : out);
}

std::string names_of(int flags) {
  std::string names;
  if ((flags & FE_INVALID) != 0) names += " invalid";
  if ((flags & FE_DIVBYZERO) != 0) names += " divide-by-zero";
  if ((flags & FE_OVERFLOW) != 0) names += " overflow";
  return names;
}

// A sum of products of such numbers may overflow.
bool has_huge_numbers(const Argument& input) {
  return largest_finite(input.array) > std::cbrt(Precision(input.array.type).overflows_from);
}

// With the entries of the Offsets that Serrate makes for the call.
std::int64_t most_memory_of(const Call& call) {
  std::int64_t most = call.most_scratch + kScratchOfAnyCall;
  for (const Argument& input : call.inputs) most += input.origin == Origin::made ? 8 * count(input.array.shape) : 0;
  if (call.repeats_on_overflow && std::ranges::any_of(call.inputs, has_huge_numbers)) most += call.bytes();
  return most;
}

}  // namespace

void make_finite(Call& call, Random& /*random*/) {
  constexpr long double kInEveryDomain = 0.5;
  std::vector<Array*> arrays;
  for (Argument& input : call.inputs) {
    if (is_floating(input.array.type)) arrays.push_back(&input.array);
  }
  if (is_floating(call.out->array.type)) arrays.push_back(&call.out->array);
  for (Array* array : arrays) {
    for (std::size_t i = 0; i < array->bits.size(); ++i) {
      if (!is_finite(*array, i)) array->bits[i] = bits_of(array->type, kInEveryDomain);
    }
  }
  if (call.may_be_out.empty()) return;
  const Expected expected = expected_of(call);
  for (Array* array : arrays) {
    if (array->shape != expected.array.shape) continue;
    for (std::size_t i = 0; i < array->bits.size(); ++i) {
      if (!is_finite(expected, i)) array->bits[i] = bits_of(array->type, kInEveryDomain);
    }
  }
}

Finding check_flags(const Call& call, Tally& /*tally*/) {
  GuardedArguments arguments(call);
  return first_on_any_path(call.schedule, [&]() -> Finding {
    const int flags = floating_point_flags_of([&] { arguments.run(); });
    if (flags == 0 || !all_are_finite(expected_of(call))) return {};
    return {"finite inputs with finite results raised" + names_of(flags)};
  });
}

std::string flags_test(const Call& call) {
  return on_each_path(setup_source(call) + block("const auto call = [&] ", call.source(call), ";") +
                      "EXPECT_EQ(floating_point_flags_of(call), 0);");
}

Finding check_rounding_mode(const Call& call, Tally& /*tally*/) {
  GuardedArguments arguments(call);
  return first_on_any_path(call.schedule, [&]() -> Finding {
    arguments.run();
    const Array usual = arguments.memory.read().output;
    arguments.run(call.run, [](BoundCall bound) { while_rounding_upwards(bound); });
    return {difference(arguments.memory.read(), {.array = usual, .any_nan = true})};
  });
}

std::string rounding_mode_test(const Call& call) {
  return on_each_path(
      setup_source(call) + block("const auto call = [&] ", call.source(call), ";") +
      "call();\nconst Array usual = memory.read().output;\nmemory.reset();\nwhile_rounding_upwards(call);\n"
      "EXPECT_EQ(difference(memory.read(), {.array = usual, .any_nan = true}), \"\");");
}

Finding check_scratch(const Call& call, Tally& tally) {
  const std::int64_t most = most_memory_of(call);
  return check_agreement(call, tally, [most](const std::function<void()>& run) -> std::string {
    const std::int64_t peak = peak_memory_of(run);
    return peak <= most ? ""
                        : "the call holds " + std::to_string(peak) + " bytes, but may hold " + std::to_string(most);
  });
}

std::string scratch_test(const Call& call) {
  return outcome_test(call) +
         on_each_path(setup_source(call) + block("const auto call = [&] ", call.source(call), ";") +
                      "EXPECT_LE(peak_memory_of(call), " + std::to_string(most_memory_of(call)) + ");");
}

}  // namespace properties
