#include "properties/common/suite.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <map>
#include <regex>
#include <sstream>
#include <stdexcept>

#include "properties/common/laws.hpp"
#include "properties/common/report.hpp"
#include "properties/common/search.hpp"

namespace properties {
namespace {

const std::vector<Op>& all_ops() {
  static const std::vector<Op> all = [] {
    std::vector<Op> joined;
    for (const auto family :
         {elementwise_ops, indexing_ops, offsets_ops, padding_ops, reduce_ops, scan_ops, products_ops, sort_ops,
          selection_ops, grouping_ops, keyed_ops, per_list_ops, statistics_ops, training_ops, patterns_ops,
          formulas_ops, formula_values_ops, complex_ops}) {
      for (Op& op : family()) joined.push_back(std::move(op));
    }
    for (const Record& record : records()) {
      if (std::ranges::count(joined, record.name, &Op::name) == 0) joined.push_back(plain_op(record));
    }
    return joined;
  }();
  return all;
}

struct Chosen {
  const Op* op;
  const Property* property;

  std::string name() const { return op->name + "." + property->law; }
  // Each property has a stream of its own, so a filter does not change its cases.
  std::uint64_t seed(const Options& options) const { return seed_of(options.seed, name()); }
};

std::vector<Chosen> chosen_by(const Options& options) {
  const std::regex op_filter(options.op);
  const std::regex law_filter(options.law);
  std::vector<Chosen> chosen;
  for (const Op& op : all_ops()) {
    for (const Property& property : op.properties) {
      if (std::regex_match(op.name, op_filter) && std::regex_match(property.law, law_filter))
        chosen.push_back({.op = &op, .property = &property});
    }
  }
  if (chosen.empty())
    throw std::invalid_argument("no property matches --op '" + options.op + "' and --law '" + options.law + "'");
  return chosen;
}

std::string test_text(const Options& options, const Chosen& chosen, const std::string& body) {
  const std::string name = chosen.op->name + "_" + chosen.property->law + "_" + std::to_string(options.seed);
  return block("TEST(Found, " + name + ") ", body, "");
}

// A test that would fill the screen goes into a file beside the program.
std::string how_to_keep(const Options& options, const Chosen& chosen, const std::string& body) {
  constexpr std::size_t kLongestPrinted = 4000;
  const std::string test = test_text(options, chosen, body);
  const std::string file = options.program + "." + chosen.name() + "." + std::to_string(options.seed) + ".cpp";
  if (test.size() > kLongestPrinted && std::ofstream(file) << test << std::flush)
    return "To keep it, paste " + file + " into regression/found_cases.cpp.\n";
  return "To keep it, paste this into regression/found_cases.cpp:\n" + test;
}

std::string failure_text(const Options& options, const Chosen& chosen, const Call& call, const std::string& problem,
                         const std::string& test) {
  std::ostringstream text;
  text << "FAILED " << chosen.name() << " with seed " << options.seed << ": " << problem << "\n"
       << describe(call) << "Replay:\n  " << options.program << " --seed " << options.seed << " --cases "
       << options.cases << " --threads " << threads() << " --space " << options.runtime.space << " --op "
       << chosen.op->name << " --law " << chosen.property->law << (options.until_complete ? " --until-complete" : "")
       << (options.on_plain_threads ? " --plain-threads" : "") << "\n"
       << (test.empty() ? "" : how_to_keep(options, chosen, test));
  return text.str();
}

// What is running, for the report of a crash.
struct Running {
  const Options* options;
  const Chosen* chosen;
} running;

// Allocating here is not safe, but the process is lost anyway. The first line needs no allocation.
extern "C" void report_crash(int signal) {
  std::signal(signal, SIG_DFL);
  if (running.chosen != nullptr) {
    std::fprintf(stderr, "Signal %d in %s.%s with seed %llu\n", signal, running.chosen->op->name.c_str(),
                 running.chosen->property->law.c_str(), static_cast<unsigned long long>(running.options->seed));
  }
  // ThreadSanitizer aborts while it holds the lock of its heap.
  if (running.chosen != nullptr && running_call != nullptr && !running.options->on_plain_threads) {
    const std::string problem = "it crashed on the " + current_path() + " path";
    std::fputs(
        failure_text(*running.options, *running.chosen, *running_call, problem, crash_test(*running_call)).c_str(),
        stderr);
  }
  std::raise(signal);
}

// The types and forms of an op that this property should have tried by now.
std::vector<std::string> gaps_of(const Chosen& chosen, const Tally& tally) {
  const Op& op = *chosen.op;
  if (chosen.property->law == "refuses") return tally.missed_refusals(op.name, op.forms);
  if (chosen.property->law != "agrees") return {};
  std::vector<std::string> missed = tally.missed_types(op.name, op.types);
  std::ranges::move(tally.missed_forms(op.name, op.forms), std::back_inserter(missed));
  return missed;
}

Result run_one(const Options& options, const Chosen& chosen, Tally& tally) {
  const auto start = std::chrono::steady_clock::now();
  const Property& property = *chosen.property;
  const int share = chosen.op->share * property.share;
  Result result{.op = chosen.op->name, .law = property.law};
  std::optional<Call> smallest;
  Finding finding;
  const auto holds = [&](const Call& call) {
    Finding found = property.check(call, tally);
    if (found.problem.empty()) return true;
    smallest = call;
    finding = std::move(found);
    return false;
  };
  running = {.options = &options, .chosen = &chosen};
  try {
    const Gen<Call> calls = rc::gen::resize(property.size, property.calls);
    constexpr int kMostCases = 10'000;
    std::uint64_t seed = chosen.seed(options);
    do {
      result.cases += search(calls, seed++, (options.cases - 1) / share + 1, holds);
    } while (options.until_complete && !smallest && result.cases < kMostCases && !gaps_of(chosen, tally).empty());
    if (smallest) {
      const auto& test = finding.test ? finding.test : property.test;
      result.failure = failure_text(options, chosen, *smallest, finding.problem, test ? test(*smallest) : "");
    }
  } catch (const std::exception& error) {
    result.failure = "FAILED " + chosen.name() + " with seed " + std::to_string(options.seed) +
                     ": a case could not be made or judged: " + error.what() + "\n";
  }
  running = {};
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

std::vector<std::string> gaps_in(const std::vector<Chosen>& chosen, const Tally& tally) {
  std::vector<std::string> missed;
  const auto add = [&](const std::vector<std::string>& more) { missed.insert(missed.end(), more.begin(), more.end()); };
  std::size_t ops_checked = 0;
  for (const Chosen& each : chosen) {
    add(gaps_of(each, tally));
    if (each.property->law != "agrees") continue;
    add(tally.missed_elements(each.op->name));
    ++ops_checked;
  }
  if (ops_checked == all_ops().size()) add(tally.missed_branches());
  return missed;
}

}  // namespace

int Results::failures() const {
  return static_cast<int>(
      std::ranges::count_if(properties, [](const Result& result) { return !result.failure.empty(); }));
}

Results run(const Options& options) {
  const std::vector<Chosen> chosen = chosen_by(options);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) std::signal(signal, report_crash);
  Tally tally;
  Results results;
  std::int64_t cases = 0;
  for (const Chosen& each : chosen) {
    if (options.shows_progress)
      std::cout << results.properties.size() + 1 << '/' << chosen.size() << ' ' << each.name() << '\n' << std::flush;
    const Result& result = results.properties.emplace_back(run_one(options, each, tally));
    std::cout << result.failure << std::flush;
    cases += result.cases;
    if (options.fail_fast && !result.failure.empty()) break;
  }
  results.cases = tally.cases;
  results.elements = tally.elements;
  // A run for a race detector is too short to reach everything.
  if (results.failures() == 0 && !options.on_plain_threads) results.missed = gaps_in(chosen, tally);
  for (const std::string& gap : results.missed) std::cout << "INCOMPLETE: " << gap << "\n";
  std::cout << results.properties.size() << " properties, " << cases << " cases, " << results.failures()
            << " failed (seed " << options.seed << ", " << space_name() << ", " << threads() << " host threads)\n";
  return results;
}

std::string list(const Options& options) {
  std::string text;
  for (const Chosen& each : chosen_by(options)) text += each.op->name + " " + each.property->law + "\n";
  return text;
}

std::string tests(const Options& options) {
  std::string text = "#include <gtest/gtest.h>\n\n#include \"testing/literal.hpp\"\n\nusing namespace testbed;\n";
  std::map<std::string, int> seen;
  for (const Chosen& each : chosen_by(options)) {
    const Property& property = *each.property;
    // These two show an op's own source. The other laws add the same lines for every op, so a sample of each serves.
    constexpr int kOneIn = 5;
    if (property.law != "agrees" && property.law != "refuses" && seen[property.law]++ % kOneIn != 0) continue;
    if (!property.test || property.size > kTightSize) continue;
    const Call call = small_cases(property.calls)(rc::Random(each.seed(options))).value();
    text += "\n" + test_text(options, each, property.test(call));
  }
  return text;
}

}  // namespace properties
