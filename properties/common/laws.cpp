#include "properties/common/laws.hpp"

#include <algorithm>
#include <exception>

#include "properties/common/side_effects.hpp"

namespace properties {
namespace {

// The reference's verdict is what finds most faults, so the other laws get fewer cases.
constexpr int kOtherLaw = 4;
constexpr int kSideEffectLaw = 8;
constexpr int kRareLaw = 16;
constexpr int kCostlyLaw = 64;

Finding check_agreement(const Call& call, Tally& tally) {
  Arguments arguments(call);
  const Expected expected = call.out ? call.expect(call, arguments.memory.initial_output()) : Expected{};
  SameBits other_paths;
  return first_on_any_path(call.schedule, [&]() -> Finding {
    tally.run(arguments);
    for (std::size_t i = 0; const Returned& wanted : call.expected_returned) {
      const Integers& actual = arguments.returned.at(i++);
      if (actual != wanted.integers)
        return {wanted.source + " is " + text_of(actual) + ", expected " + text_of(wanted.integers)};
    }
    const Guarded::Outcome outcome = arguments.memory.read();
    const std::string problem = difference(outcome, expected);
    if (!problem.empty() || expected.ulp == 0) return {problem};
    const std::string unlike = other_paths.difference(outcome.output);
    return {unlike.empty() ? "" : "unlike the first path, " + unlike};
  });
}

Finding check_refusal(const Call& call, Tally& tally) {
  tally.count_refusal(call);
  Arguments arguments(call);
  return first_on_any_path(call.schedule,
                           [&] { return Finding{fault_in_refusal(arguments.memory, [&] { arguments.run(); })}; });
}

void spoil(Call& call, Random& random) {
  const Fault fault = call.faults.at(static_cast<std::size_t>(random.below(std::ssize(call.faults))));
  fault(call, random);
  call.must_throw = true;
}

// How often the argument covers each byte of its memory.
std::vector<int> coverage_of(const Argument& argument, std::int64_t bytes) {
  std::vector<int> times(static_cast<std::size_t>(bytes));
  const int size = size_of(argument.array.type);
  for (const std::int64_t place : places_of(argument.array.shape, argument.layout)) {
    for (int i = 0; i < size; ++i) ++times[static_cast<std::size_t>(place * size + i)];
  }
  return times;
}

// Moves the output into an input's memory, with small arbitrary strides, and finds by brute force what must happen.
void move_output_into_an_input(Call& call, Random& random) {
  std::vector<Argument*> choices;
  for (Argument& input : call.inputs) {
    const std::size_t weight = input.role == Role::offsets ? 1 : 4;
    if (!input.is_scalar && !input.is_unseen && input.origin == Origin::wrapped)
      choices.insert(choices.end(), weight, &input);
  }
  if (choices.empty()) return;
  Argument& input = *choices[static_cast<std::size_t>(random.below(std::ssize(choices)))];
  Argument& out = *call.out;
  call.out_inside = input.name;
  const std::int64_t spread = 1 + random.below(4);
  for (Argument* argument : {&input, &out}) {
    argument->layout = {.strides = strides_of(argument->array.shape, argument->layout), .offset = random.below(6)};
    for (std::int64_t& stride : argument->layout.strides) stride *= spread;
  }
  Shape& strides = out.layout.strides;
  if (!strides.empty() && random.below(2) == 0) {
    const auto axis = static_cast<std::size_t>(random.below(std::ssize(strides)));
    strides[axis] = random.below(24);
  }
  if (random.below(4) == 0) out.layout.offset += random.below(1 + spread * count(input.array.shape));

  const bool is_allowed = std::ranges::count(call.may_be_out, input.name) > 0 && input.array.shape == out.array.shape &&
                          size_of(input.array.type) == size_of(out.array.type) &&
                          places_of(input.array.shape, input.layout) == places_of(out.array.shape, out.layout);
  const std::int64_t bytes = std::max(bytes_reached(input.array, input.layout), bytes_reached(out.array, out.layout));
  const std::vector<int> written = coverage_of(out, bytes);
  const std::vector<int> read = coverage_of(input, bytes);
  for (std::size_t byte = 0; byte < written.size(); ++byte)
    call.must_throw |= written[byte] > 1 || (written[byte] > 0 && read[byte] > 0 && !is_allowed);
}

// A second call whose output must be that of the first, or one of the first's inputs.
struct SecondCall {
  std::function<Call(const Call&)> make;
  std::string fed = {};       // its input that is the first call's output
  std::string restored = {};  // the first call's input that it must give
};

Array output_of(const Call& call) {
  const Tuned tuned(current_path(), call.schedule);
  Arguments arguments(call);
  arguments.run();
  return arguments.memory.read().output;
}

std::string second_call_test(const Call& call, const SecondCall& law) {
  const Call second = law.make(call);
  const std::string verdict = law.restored.empty() ? "difference(memory.read(), {.array = first, .any_nan = true})"
                                                   : "difference(memory, " + numbers_source(call[law.restored]) + ")";
  return on_each_path("Array first;\n" +
                      block("", setup_source(call) + call.source + "\nfirst = memory.read().output;", "") +
                      setup_source(second, law.fed) + second.source + "\nEXPECT_EQ(" + verdict + ", \"\");");
}

Finding check_second_call(const Call& call, const SecondCall& law) {
  Call second = law.make(call);
  return first_on_any_path({}, [&]() -> Finding {
    const Array first = output_of(call);
    if (!law.fed.empty()) second.argument(law.fed).array = first;
    const Expected expected =
        law.restored.empty() ? Expected{.array = first, .any_nan = true} : Expected{.array = call[law.restored]};
    const std::string problem = difference(output_of(second), expected);
    return {problem.empty() ? "" : "in the second call, " + problem};
  });
}

Property second_call_property(const std::string& name, const Gen<Call>& calls, const SecondCall& law) {
  return {.law = name,
          .share = kOtherLaw,
          .calls = calls,
          .check = [law](const Call& call, Tally& /*tally*/) { return check_second_call(call, law); },
          .test = [law](const Call& call) { return second_call_test(call, law); }};
}

Call in_plain_layout(Call call) {
  for (Argument& input : call.inputs) input.layout = {};
  call.out->layout = {};
  call.out_inside.clear();
  call.schedule = {.chunks = 1};
  return call;
}

Call with_other_chunks(Call call) {
  call.schedule.chunks = call.schedule.chunks > 1 ? 1 : 5;
  return call;
}

}  // namespace

Finding first_on_any_path(Schedule schedule, const std::function<Finding()>& check) {
  for (const Path& path : paths()) {
    const Tuned tuned(path, schedule);
    Finding finding;
    try {
      finding = check();
    } catch (const std::exception& error) {
      finding.problem = std::string("the call threw: ") + error.what();
    }
    if (finding.problem.empty()) continue;
    finding.problem.insert(0, "on the " + path + " path, ");
    return finding;
  }
  return {};
}

Finding check_outcome(const Call& call, Tally& tally) {
  return call.must_throw ? check_refusal(call, tally) : check_agreement(call, tally);
}

void Op::add(const std::string& law, const Gen<Call>& calls) {
  properties.push_back({.law = law, .share = kOtherLaw, .calls = calls});
}

void Op::add_agrees(const Gen<Call>& calls) { properties.push_back({.law = "agrees", .share = 1, .calls = calls}); }

void Op::add_agrees_at_rank_8(const Gen<Call>& calls) {
  properties.push_back({.law = "agrees_at_rank_8", .share = kRareLaw, .calls = calls});
}

void Op::add_agrees_on_hot_indices(const Gen<Call>& calls) {
  properties.push_back(
      {.law = "agrees_on_hot_indices", .share = kCostlyLaw, .calls = calls, .needs_large_cases = true});
  Property threads = second_call_property("ignores_threads_on_hot_indices", calls, {.make = with_other_chunks});
  threads.share = kCostlyLaw;
  threads.needs_large_cases = true;
  properties.push_back(threads);
}

void Op::add_refuses(const Gen<Call>& calls) { add("refuses", changed(small_cases(calls), spoil)); }

void Op::add_common_laws(const Gen<Call>& calls) {
  add_agrees(calls);
  add_refuses(calls);
  add("overlaps", changed(small_cases(calls), move_output_into_an_input));
  // Device code has no flags.
  if (!on_device() && std::ranges::any_of(types, is_floating)) {
    properties.push_back({.law = "raises_no_flags",
                          .share = kSideEffectLaw,
                          .calls = changed(calls, make_finite),
                          .check = check_flags,
                          .test = flags_test});
  }
}

void Op::add_checks_output(const Gen<Call>& calls) {
  add("refuses_out", changed(small_cases(calls), spoil));
  add("overlaps", changed(small_cases(calls), move_output_into_an_input));
}

void Op::add_bounds_scratch(const Gen<Call>& calls) {
  properties.push_back({.law = "bounds_scratch",
                        .share = kRareLaw,
                        .calls = calls,
                        .check = check_scratch,
                        .test = scratch_test,
                        .needs_large_cases = true});
}

void Op::add_ignores_layout(const Gen<Call>& calls) {
  properties.push_back(second_call_property("ignores_layout", calls, {.make = in_plain_layout}));
}

void Op::add_ignores_threads(const Gen<Call>& calls) {
  properties.push_back(second_call_property("ignores_threads", calls, {.make = with_other_chunks}));
}

void Op::add_is_idempotent(const Gen<Call>& calls, const std::string& input) {
  properties.push_back(
      second_call_property("is_idempotent", calls, {.make = [](const Call& call) { return call; }, .fed = input}));
}

void Op::add_round_trips(const Gen<Call>& calls, const std::string& fed, const std::string& restored) {
  const auto inverse = [](const Call& call) { return call.inverse(call); };
  properties.push_back(second_call_property("round_trips", calls, {.make = inverse, .fed = fed, .restored = restored}));
}

}  // namespace properties
