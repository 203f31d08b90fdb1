#include "properties/common/report.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <sstream>

#include "testing/arguments.hpp"

namespace properties {
namespace {

std::string joined(std::size_t count, const std::function<std::string(std::size_t)>& item) {
  std::string text = "{";
  for (std::size_t i = 0; i < count; ++i) text += (i > 0 ? ", " : "") + item(i);
  return text + "}";
}

std::string with_digits(long double value, int digits) {
  std::ostringstream text;
  text.precision(digits);
  text << value;
  return text.str();
}

bool is_small_whole_number(long double value) { return value == std::trunc(value) && std::abs(value) < 1e9; }

// A literal of exactly this value.
std::string exact_source(long double value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  if (value == 0 && std::signbit(value)) return "-0.0";
  std::string text = with_digits(value, std::numeric_limits<long double>::max_digits10);
  if (is_small_whole_number(value)) return text;
  return text + (text.find_first_of(".e") == std::string::npos ? ".0L" : "L");
}

// The shortest literal that gives these bits.
std::string number_source(Type type, Bits bits) {
  const long double value = value_of(type, bits);
  if (std::isnan(value) && bits != bits_of(type, NAN))
    return (std::ostringstream() << "RawBits{0x" << std::hex << bits << "}").str();
  if (is_floating(type) && std::isfinite(value) && !is_small_whole_number(value)) {
    for (int digits = 1; digits <= std::numeric_limits<double>::max_digits10; ++digits) {
      const std::string text = with_digits(value, digits);
      if (bits_of(type, std::strtod(text.c_str(), nullptr)) == bits) return text;
    }
  }
  return exact_source(value);
}

std::string element_source(const Call& call, const Argument& argument) {
  const Type type = argument.array.type;
  if (call.moves_structs && type == Type::u64 && argument.role == Role::values) return "TwoWords";
  std::string name = name_of(type);
  if (is_short_float(type)) return "serrate::" + name;
  return is_floating(type) || type == Type::boolean ? name : "std::" + name + "_t";
}

// A View or a DynRankView, as in the property.
std::string data_source(const Call& call, const Argument& argument) {
  const std::size_t rank = argument.array.shape.size();
  const bool is_fixed = argument.has_fixed_rank || argument.role == Role::offsets || rank == 8;
  return "<" + element_source(call, argument) + std::string(is_fixed ? rank : 0, '*') + ">";
}

bool is_plain(const Layout& layout) { return layout.strides.empty() && layout.offset == 0 && !layout.hidden; }

std::string layout_source(const Layout& layout) {
  if (is_plain(layout)) return "{}";
  const std::string start = "{.strides = " + text_of(layout.strides) + ", .offset = " + std::to_string(layout.offset);
  if (!layout.hidden) return start + "}";
  const auto [before, after, flush] = *layout.hidden;
  return start + ", .hidden = HiddenRows{" + std::to_string(before) + ", " + std::to_string(after) +
         ", HiddenRows::Flush::" + (flush == HiddenRows::Flush::first_element ? "first" : "last") + "_element}}";
}

std::string input_source(const Call& call, const Argument& input, bool is_fed) {
  const Array array = input.in_memory();
  if (input.is_scalar) {
    return "const auto " + input.name + " = scalar<" + element_source(call, input) + ">(" +
           number_source(array.type, array.bits[0]) + ");\n";
  }
  const std::string contents = text_of(array.shape) + ", " + numbers_source(array);
  std::string view = is_fed ? "input_from" + data_source(call, input) + "(memory, first"
                     : input.inside.empty()
                         ? "input" + data_source(call, input) + "(memory, " + contents
                         : "input_inside" + data_source(call, input) + "(memory, " + input.inside + ", " + contents;
  const bool holds_output = call.out && call.out->inside == input.name;
  const std::int64_t spare_bytes = call.spare_bytes(input);
  if (spare_bytes > 0 || !is_plain(input.layout)) view += ", " + layout_source(input.layout);
  if (spare_bytes > 0) view += ", " + std::to_string(spare_bytes);
  view += ")";
  if (input.role != Role::offsets) return "const auto " + input.name + " = " + view + ";\n";
  if (input.origin == Origin::made)
    return "const auto " + input.name + " = serrate::Offsets(exec, " + view + ").rebased(exec);\n";
  if (input.origin == Origin::wrapped_too_early)
    return "const auto " + input.name + " = wrapped_too_early(exec, " + view + ");\n";
  if (!holds_output) return "const serrate::Offsets " + input.name + "(exec, " + view + ");\n";
  return "const auto entries = " + view + ";\nconst serrate::Offsets " + input.name + "(exec, entries);\n";
}

std::string output_source(const Call& call) {
  const Argument& out = *call.out;
  const std::string layout = is_plain(out.layout) ? "" : ", " + layout_source(out.layout);
  const std::string shape = text_of(out.array.shape);
  if (!call.out->inside.empty()) {
    const std::string input = call.argument(call.out->inside).role == Role::offsets ? "entries" : call.out->inside;
    return "const auto out = output_inside" + data_source(call, out) + "(memory, " + input + ", " + shape + layout +
           ");\n";
  }
  const std::string numbers = out.array.bits.empty() && layout.empty() ? "" : ", " + numbers_source(out.array);
  return "const auto out = output" + data_source(call, out) + "(memory, " + shape + numbers + layout + ");\n";
}

std::string memory_source(const Call& call) {
  const Schedule schedule = call.schedule;
  std::string text;
  if (schedule.chunks != 0 || schedule.stream) {
    text = "const Tuned tuned(current_path(), {.chunks = " + std::to_string(schedule.chunks) +
           (schedule.stream ? ", .stream = true" : "") + (schedule.in_turn ? ", .in_turn = true" : "") + "});\n";
  }
  return text + "GuardedIn memory(exec);\n";
}

std::string arguments_source(const Call& call, const std::string& fed) {
  std::string text;
  for (const Argument& input : call.inputs) text += input_source(call, input, input.name == fed);
  return call.out ? text + output_source(call) : text;
}

bool is_bounded(const Expected& expected, std::size_t i) {
  return expected.ulp > 0 || (!expected.slack.empty() && expected.slack[i] >= 0);
}

std::string difference_source(const Expected& expected) {
  const Array& array = expected.array;
  bool has_nan = false;
  bool has_bound = false;
  const std::string numbers = joined(array.bits.size(), [&](std::size_t i) {
    has_nan |= std::isnan(value_of(array.type, array.bits[i]));
    has_bound |= is_bounded(expected, i);
    return is_bounded(expected, i) ? exact_source(expected.exact[i]) : number_source(array.type, array.bits[i]);
  });
  std::vector<std::string> fields;
  if (expected.any_nan && has_nan) fields.emplace_back(".any_nan = true");
  if (expected.ulp > 0) {
    fields.push_back(".ulp = " + with_digits(expected.ulp, 6));
  } else if (has_bound) {
    const auto slack = [&](std::size_t i) { return exact_source(expected.slack[i]); };
    fields.push_back(".slack = " + joined(expected.slack.size(), slack));
  }
  const std::string tolerance = joined(fields.size(), [&](std::size_t i) { return fields[i]; });
  return "EXPECT_EQ(difference(memory, " + numbers + (fields.empty() ? "" : ", " + tolerance) + "), \"\");\n";
}

std::string abridged(Integers numbers) {
  constexpr std::size_t kMost = 24;
  if (numbers.size() <= kMost) return text_of(numbers);
  const std::string rest =
      " and " + std::to_string(numbers.size() - kMost) + " more, up to " + std::to_string(numbers.back());
  numbers.resize(kMost);
  return text_of(numbers) + rest;
}

std::string place_of(const Argument& argument) {
  const Layout& layout = argument.layout;
  const std::string place = layout.hidden ? "after " + std::to_string(layout.hidden->before) + " hidden rows"
                                          : "at element " + std::to_string(layout.offset);
  return place + (argument.inside.empty() ? "" : " in the memory of " + argument.inside);
}

std::string line_of(const Argument& argument) {
  const Array& array = argument.array;
  const std::string start = "  " + argument.name + ": " + name_of(array.type);
  if (argument.is_scalar) return start + " " + text_of(array.type, array.bits[0]) + "\n";
  if (argument.role == Role::offsets) {
    constexpr const char* kOrigins[] = {"", ", made by Serrate", ", wrapped too early"};
    return start + " offsets " + abridged(integers_of(argument.in_memory())) +
           kOrigins[static_cast<int>(argument.origin)] + "\n";
  }
  return start + ", shape " + text_of(array.shape) + ", strides " + text_of(strides_of(array.shape, argument.layout)) +
         ", " + place_of(argument) + "\n";
}

}  // namespace

std::string describe(const Call& call) {
  std::string text;
  for (const Argument* argument : call.arguments()) text += line_of(*argument);
  return text;
}

std::string setup_source(const Call& call, const std::string& fed) {
  return memory_source(call) + arguments_source(call, fed);
}

std::string numbers_source(const Array& array) {
  // A fault that needs a large case seldom needs its values, and a long literal would overflow the test's stack.
  constexpr std::size_t kLong = 32;
  if (array.bits.size() >= kLong && std::ranges::count(array.bits, array.bits[0]) == std::ssize(array.bits))
    return "Numbers(" + std::to_string(array.bits.size()) + ", " + number_source(array.type, array.bits[0]) + ")";
  return joined(array.bits.size(), [&](std::size_t i) { return number_source(array.type, array.bits[i]); });
}

std::string block(const std::string& opening, const std::string& lines, const std::string& closing) {
  std::string text = opening + "{\n";
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);) text += "  " + line + "\n";
  return text + "}" + closing + "\n";
}

std::string on_each_path(const std::string& lines) {
  return block("for_each_path([&](const auto& exec) ", lines, ");");
}

std::string outcome_test(const Call& call) {
  if (call.must_throw) {
    return on_each_path(memory_source(call) +
                        block("const auto call = [&] ", arguments_source(call, "") + call.source(call), ";") +
                        "EXPECT_EQ(fault_in_refusal(memory, call" +
                        (call.error_says.empty() ? "" : ", \"" + call.error_says + "\"") + "), \"\");\n");
  }
  std::string lines = setup_source(call) + call.source(call) + "\n";
  for (const Returned& wanted : call.expect_returned ? call.expect_returned(call) : std::vector<Returned>())
    lines += "EXPECT_EQ(" + wanted.source + ", (Integers" + text_of(wanted.integers) + "));\n";
  const Expected expected = GuardedArguments(call).expected();
  lines += difference_source(expected);
  if (expected.ulp == 0) return on_each_path(lines);
  return "SameBits paths;\n" + on_each_path(lines + "EXPECT_EQ(paths.difference(memory.read().output), \"\");\n");
}

std::string crash_test(const Call& call) {
  if (call.must_throw) return outcome_test(call);
  return on_each_path(setup_source(call) + call.source(call) + "\nEXPECT_FALSE(memory.read().others_changed);");
}

}  // namespace properties
