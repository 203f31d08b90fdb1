#include "properties/common/laws.hpp"

#include <algorithm>
#include <exception>

#include "properties/common/memory_laws.hpp"
#include "properties/common/side_effects.hpp"
#include "properties/common/threads.hpp"

namespace properties {
namespace {

// The reference's verdict is what finds most faults, so the other laws get fewer cases.
constexpr int kOtherLaw = 4;
constexpr int kSideEffectLaw = 8;
constexpr int kRareLaw = 16;
constexpr int kLargeLaw = 40;
constexpr int kCostlyLaw = 64;
constexpr int kHugeLaw = 1000;

std::string unlike(const Integers& actual, const Integers& wanted) {
  const auto [own, other] = std::ranges::mismatch(actual, wanted);
  if (own == actual.end() || other == wanted.end())
    return " has " + std::to_string(actual.size()) + " numbers, expected " + std::to_string(wanted.size());
  return " has " + std::to_string(*own) + " at " + std::to_string(own - actual.begin()) + ", expected " +
         std::to_string(*other);
}

Finding check_refusal(const Call& call, Tally& tally) {
  tally.count_refusal(call);
  GuardedArguments arguments(call);
  return first_on_any_path(call.schedule, [&] {
    return Finding{fault_in_refusal(arguments.memory, [&] { arguments.run(); }, call.error_says)};
  });
}

void spoil(Call& call, Random& random) {
  const Fault fault = call.faults.at(static_cast<std::size_t>(random.below(std::ssize(call.faults))));
  fault(call, random);
  call.must_throw = true;
}

// A second call whose output must be that of the first, or one of the first's inputs.
struct SecondCall {
  std::function<Call(const Call&)> make;
  std::string fed = {};       // its input that is the first call's output
  std::string restored = {};  // the first call's input that it must give
};

Array output_of(const Call& call) {
  const Tuned tuned(current_path(), call.schedule);
  GuardedArguments arguments(call);
  arguments.run();
  return arguments.memory.read().output;
}

std::string second_call_test(const Call& call, const SecondCall& law) {
  const Call second = law.make(call);
  const std::string verdict = law.restored.empty() ? "difference(memory.read(), {.array = first, .any_nan = true})"
                                                   : "difference(memory, " + numbers_source(call[law.restored]) + ")";
  return on_each_path("Array first;\n" +
                      block("", setup_source(call) + call.source(call) + "\nfirst = memory.read().output;", "") +
                      setup_source(second, law.fed) + second.source(second) + "\nEXPECT_EQ(" + verdict + ", \"\");");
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
  call.out->inside.clear();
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

Finding check_agreement(const Call& call, Tally& tally, const Watch& watch) {
  GuardedArguments arguments(call);
  const Expected expected = arguments.expected();
  const std::vector<Returned> returned = call.expect_returned ? call.expect_returned(call) : std::vector<Returned>();
  const bool checks_something = tally.count_elements(call, expected);
  SameBits other_paths;
  return first_on_any_path(call.schedule, [&]() -> Finding {
    const auto run = [&] { tally.run(arguments, checks_something); };
    if (!watch) run();
    if (const std::string seen = watch ? watch(run) : ""; !seen.empty()) return {seen};
    for (std::size_t i = 0; const Returned& wanted : returned) {
      const Integers& actual = arguments.returned.at(i++);
      if (actual != wanted.integers) return {wanted.source + unlike(actual, wanted.integers)};
    }
    const Guarded::Outcome outcome = arguments.memory.read();
    const std::string problem = difference(outcome, expected);
    if (!problem.empty() || expected.ulp == 0) return {problem};
    const std::string other = other_paths.difference(outcome.output);
    return {other.empty() ? "" : "unlike the first path, " + other};
  });
}

Finding check_outcome(const Call& call, Tally& tally) {
  return call.must_throw ? check_refusal(call, tally) : check_agreement(call, tally);
}

void Op::add(const std::string& law, const Gen<Call>& calls) {
  properties.push_back({.law = law, .share = kOtherLaw, .calls = calls});
}

Op op_of(const Record& record, int share, const std::vector<std::string>& forms) {
  Op op{
      .name = record.name, .types = record.types, .share = share, .forms = forms, .takes_lists = record.takes_lists()};
  if (!record.is_brief) {
    op.properties.push_back({.law = "is_split",
                             .share = kHugeLaw / share,
                             .calls = large_typical_calls(record),
                             .check = check_split,
                             .test = nullptr});
  }
  return op;
}

void Op::add_is_split(const Gen<Call>& calls) {
  properties.push_back({.law = "is_split",
                        .share = kHugeLaw,
                        .calls = calls,
                        .check = check_split,
                        .test = nullptr,
                        .size = kMostListsSize});
}

void Op::add_agrees(const Gen<Call>& calls) {
  properties.push_back({.law = "agrees", .share = 1, .calls = calls});
  // Which laws can apply shows in any one call.
  const Call sample = small_cases(calls)(rc::Random()).value();
  if (std::ranges::any_of(sample.inputs, [&](const Argument& input) { return may_share(sample, input); }))
    properties.push_back(
        {.law = "agrees_on_shared_memory", .share = kSideEffectLaw, .calls = changed(calls, share_memory)});
  if (!takes_lists) return;
  properties.push_back({.law = "agrees_on_many_lists", .share = kCostlyLaw, .calls = calls, .size = kManyListsSize});
  properties.push_back({.law = "agrees_on_65537_lists", .share = kHugeLaw, .calls = calls, .size = kMostListsSize});
  if (!sample.results_are_rows && !sample.levels().empty()) add_stays_in_its_lists(calls);
}

void Op::add_stays_in_its_lists(const Gen<Call>& calls) {
  properties.push_back({.law = "stays_in_its_lists",
                        .share = kSideEffectLaw,
                        .calls = changed(calls, hide_other_rows),
                        .size = kTightSize});
}

void Op::add_agrees_at_rank_8(const Gen<Call>& calls) {
  properties.push_back({.law = "agrees_at_rank_8", .share = kRareLaw, .calls = calls});
}

void Op::add_agrees_on_hot_indices(const Gen<Call>& calls) {
  properties.push_back({.law = "agrees_on_hot_indices", .share = kCostlyLaw, .calls = calls, .size = kLargeSize});
  Property threads = second_call_property("ignores_threads_on_hot_indices", calls, {.make = with_other_chunks});
  threads.share = kCostlyLaw;
  threads.size = kLargeSize;
  properties.push_back(threads);
}

void Op::add_refuses(const Gen<Call>& calls) { add("refuses", changed(small_cases(calls), spoil)); }

void Op::add_common_laws(const Gen<Call>& calls) {
  add_agrees(calls);
  add_refuses(calls);
  add("overlaps", changed(small_cases(calls), move_output_into_an_input));
  // Device code has no flags, and one rounding mode.
  if (!on_device() && std::ranges::any_of(types, is_floating)) {
    properties.push_back({.law = "raises_no_flags",
                          .share = kSideEffectLaw,
                          .calls = changed(calls, make_finite),
                          .check = check_flags,
                          .test = flags_test});
    properties.push_back({.law = "ignores_rounding_mode",
                          .share = kLargeLaw,
                          .calls = calls,
                          .check = check_rounding_mode,
                          .test = rounding_mode_test});
  }
}

void Op::add_checks_output(const Gen<Call>& calls) {
  add("refuses_out", changed(small_cases(calls), spoil));
  add("overlaps", changed(small_cases(calls), move_output_into_an_input));
}

void Op::add_bounds_scratch(const Gen<Call>& calls) {
  properties.push_back({.law = "bounds_scratch",
                        .share = kLargeLaw,
                        .calls = calls,
                        .check = check_scratch,
                        .test = scratch_test,
                        .size = kLargeSize});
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
