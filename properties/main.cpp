// Runs the properties with one seed and one thread count. ci/test sweeps over many.

#include <fstream>
#include <iostream>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "properties/common/suite.hpp"
#include "testing/launches.hpp"

namespace {

void write_report(const std::string& name, const properties::Results& results) {
  nlohmann::json each = nlohmann::json::array();
  for (const properties::Result& result : results.properties) {
    each.push_back({{"op", result.op},
                    {"law", result.law},
                    {"cases", result.cases},
                    {"seconds", result.seconds},
                    {"failure", result.failure}});
  }
  nlohmann::json elements;
  for (const auto& [op, own] : results.elements)
    elements[op] = {{"checked", own.checked}, {"unbounded", own.unbounded}};
  std::ofstream file(name);
  file << nlohmann::json{{"properties", each},
                         {"cases", results.cases},
                         {"elements", elements},
                         {"missed", results.missed}}
       << '\n'
       << std::flush;
  if (!file) throw std::runtime_error("cannot write " + name);
}

}  // namespace

int main(int argc, char** argv) try {
  properties::Options options;
  options.program = argv[0];
  std::string report;
  bool lists = false;
  bool prints_tests = false;
  CLI::App app("Checks Serrate's ops against the reference on random cases.");
  options.runtime.add_to(app);
  app.add_option("--seed", options.seed)->capture_default_str();
  app.add_option("--cases", options.cases, "Cases per op against the reference; fewer for ops that share their kernels")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--op", options.op, "Regular expression for the whole name of an op");
  app.add_option("--law", options.law, "The same for a law, such as agrees, refuses or overlaps");
  app.add_option("--report", report, "Write the results as JSON");
  app.add_flag("--fail-fast", options.fail_fast, "Stop at the first property that fails");
  app.add_flag("--until-complete", options.until_complete,
               "Draw more cases while a type or form of an op has had none");
  app.add_flag("--progress", options.shows_progress, "Print each property as it starts");
  app.add_flag("--plain-threads", options.on_plain_threads,
               "Run the chunks of a call on threads that a race detector can follow");
  app.add_flag("--list", lists, "Print each chosen property's op and law, and run nothing");
  app.add_flag("--print-tests", prints_tests, "Print small cases of each chosen op and law as tests, and run nothing");
  CLI11_PARSE(app, argc, argv);

  const testbed::Runtime runtime(options.runtime);
  if (options.on_plain_threads) testbed::launch_on_plain_threads();
  if (lists || prints_tests) {
    std::cout << (lists ? properties::list(options) : properties::tests(options));
    return 0;
  }
  const properties::Results results = properties::run(options);
  if (!report.empty()) write_report(report, results);
  return results.passed() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "serrate_properties: " << error.what() << "\n";
  return 2;
}
