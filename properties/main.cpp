// Runs the properties with one seed and one thread count. ci/test sweeps over many.

#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <regex>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "properties/derive.hpp"
#include "properties/tally.hpp"

namespace properties {
namespace {

struct Options {
  RuntimeOptions runtime;
  std::string program;
  std::uint64_t seed = 1;
  int cases = 2000;
  std::string op = ".*";
  std::string law = ".*";
  std::string report;
  bool fail_fast = false;
};

// What is running, for the report of a crash.
struct Running {
  const Options* options;
  const Property* property;
  const Case* current;
} running;

std::string failure_text(const Options& options, const Property& property, const Case& failed,
                         const std::string& problem) {
  std::ostringstream text;
  text << "FAILED " << property.op << "." << property.law << " with seed " << options.seed << ": " << problem << "\n"
       << describe(failed.call) << "Replay:\n  " << options.program << " --seed " << options.seed << " --cases "
       << options.cases << " --threads " << threads() << " --space " << options.runtime.space << " --op " << property.op
       << " --law " << property.law << "\nTo keep it, paste this into regression/found_cases.cpp:\nTEST(Found, "
       << property.op << "_" << property.law << "_" << options.seed
       << ") {\n  const Call call = " << literal(failed.call) << ";\n  EXPECT_EQ(" << failed.check_name
       << "(call), \"\");\n}\n";
  return text.str();
}

// Allocating here is not safe, but the process is lost anyway. The first line needs no allocation.
extern "C" void report_crash(int signal) {
  std::signal(signal, SIG_DFL);
  if (running.current != nullptr) {
    std::fprintf(stderr, "Signal %d in %s.%s with seed %llu\n", signal, running.property->op.c_str(),
                 running.property->law.c_str(), static_cast<unsigned long long>(running.options->seed));
    const std::string problem = std::string("it crashed on the ") + name_of(serrate::detail::tuning().path) + " path";
    std::fputs(failure_text(*running.options, *running.property, *running.current, problem).c_str(), stderr);
  }
  std::raise(signal);
}

// Each property has a stream of its own, so a filter does not change its cases.
std::uint64_t seed_for(const Property& property, std::uint64_t seed) {
  for (const char letter : property.op + "." + property.law)
    seed = Random(seed).bits() + static_cast<unsigned char>(letter);
  return seed;
}

nlohmann::json run(const Options& options, const Property& property) {
  const auto start = std::chrono::steady_clock::now();
  // The reference's verdict is what finds faults, so the other laws get fewer cases. So do ops that share their
  // kernels.
  const int share = (property.law == "agrees" ? 1 : 4) * property.share;
  const int wanted = (options.cases + share - 1) / share;
  std::string failure;
  const int passed = search(seed_for(property, options.seed), wanted, [&](const Recipe& recipe) {
    const Case current = property.derive(recipe);
    running = {&options, &property, &current};
    std::string problem;
    try {
      problem = current.check(current.call);
    } catch (const std::exception& error) {
      problem = std::string("it threw: ") + error.what();
    }
    running = {};
    Tally::pause();
    if (!problem.empty()) failure = failure_text(options, property, current, problem);
    return problem;
  });
  if (failure.empty() && passed < wanted)
    failure = "FAILED " + property.op + "." + property.law + ": a case could not be derived\n";
  std::cout << failure << std::flush;
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  return {{"op", property.op},
          {"law", property.law},
          {"cases", passed},
          {"seconds", seconds.count()},
          {"failure", failure}};
}

int run(const Options& options) {
  const Runtime runtime(options.runtime);
  const std::regex op_filter(options.op);
  const std::regex law_filter(options.law);
  std::vector<const Op*> chosen;
  for (const Op& op : ops()) {
    if (std::regex_match(op.name, op_filter)) chosen.push_back(&op);
  }
  add_families();
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) std::signal(signal, report_crash);

  Tally tally;
  nlohmann::json results = nlohmann::json::array();
  std::int64_t cases = 0;
  int failures = 0;
  for (const Property& property : registry()) {
    if (!std::regex_match(property.op, op_filter) || !std::regex_match(property.law, law_filter)) continue;
    results.push_back(run(options, property));
    cases += results.back()["cases"].get<int>();
    failures += results.back()["failure"].get<std::string>().empty() ? 0 : 1;
    if (failures > 0 && options.fail_fast) break;
  }
  if (results.empty())
    throw std::invalid_argument("no property matches --op '" + options.op + "' and --law '" + options.law + "'");

  std::vector<std::string> missed;
  if (failures == 0 && std::regex_match("agrees", law_filter)) {
    missed = tally.missed_cases(chosen);
    if (chosen.size() == ops().size()) std::ranges::copy(tally.missed_branches(), std::back_inserter(missed));
  }
  for (const std::string& gap : missed) std::cout << "INCOMPLETE: " << gap << "\n";
  std::cout << results.size() << " properties, " << cases << " cases, " << failures << " failed (seed " << options.seed
            << ", " << space_name() << ", " << threads() << " host threads)\n";
  if (!options.report.empty()) {
    std::ofstream file(options.report);
    file << nlohmann::json{{"properties", results}, {"cases", tally.cases}, {"missed", missed}} << '\n' << std::flush;
    if (!file) throw std::runtime_error("cannot write " + options.report);
  }
  return failures == 0 && missed.empty() ? 0 : 1;
}

}  // namespace
}  // namespace properties

int main(int argc, char** argv) try {
  properties::Options options;
  options.program = argv[0];
  CLI::App app("Checks Serrate's ops against the reference on random cases.");
  options.runtime.add_to(app);
  app.add_option("--seed", options.seed)->capture_default_str();
  app.add_option("--cases", options.cases, "Cases per op against the reference; fewer for ops that share their kernels")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--op", options.op, "Regular expression for the whole name of an op");
  app.add_option("--law", options.law, "The same for a law, such as agrees, refuses or overlaps");
  app.add_option("--report", options.report, "Write the results as JSON");
  app.add_flag("--fail-fast", options.fail_fast, "Stop at the first property that fails");
  CLI11_PARSE(app, argc, argv);
  return properties::run(options);
} catch (const std::exception& error) {
  std::cerr << "serrate_properties: " << error.what() << "\n";
  return 2;
}
