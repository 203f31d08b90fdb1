// The properties trust the reference. This holds the reference, and the library on every path, to NumPy's results.

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "regression/pinned_values.hpp"
#include "regression/pins/cases.hpp"
#include "testing/arguments.hpp"
#include "testing/record.hpp"

namespace regression {
namespace {

using namespace testbed;

std::string difference_in_returned(const std::vector<Integers>& actual, const std::vector<Integers>& expected) {
  if (actual == expected) return "";
  const auto text = [](const std::vector<Integers>& all) {
    std::string joined;
    for (const Integers& integers : all) joined += " " + text_of(integers);
    return all.empty() ? " nothing" : joined;
  };
  return "it returns" + text(actual) + " and not" + text(expected);
}

// Only the reference's result counts, and not the slack that the record allows around it.
std::string fault_in_reference(const NumpyCase& pinned) {
  const Call& call = pinned.call;
  if (call.expect && !call.out) return "the case has no output";
  if (call.out) {
    const std::string problem = difference(call.expect(call, call.out->array).array, pinned.out);
    if (!problem.empty()) return problem;
  }
  std::vector<Integers> returned;
  if (call.expect_returned) {
    for (const Returned& one : call.expect_returned(call)) returned.push_back(one.integers);
  }
  return difference_in_returned(returned, pinned.returned);
}

std::string fault_in_library(const NumpyCase& pinned) {
  GuardedArguments arguments(pinned.call);
  for (const Path& path : paths()) {
    const Tuned tuned(path);
    arguments.run();
    std::string problem = difference(arguments.memory.read(), pinned.out);
    if (problem.empty()) problem = difference_in_returned(arguments.returned, pinned.returned);
    if (!problem.empty()) return problem.insert(0, "on the " + path + " path, ");
  }
  return "";
}

std::vector<std::string> faults_in(const std::vector<NumpyCase>& cases) {
  std::vector<std::string> faults;
  for (const NumpyCase& pinned : cases) {
    for (const auto& [who, fault_in] :
         {std::pair("the reference", &fault_in_reference), std::pair("the library", &fault_in_library)}) {
      try {
        const std::string problem = fault_in(pinned);
        if (!problem.empty()) faults.push_back(pinned.label + ": " + who + " differs from NumPy: " + problem);
      } catch (const std::exception& error) {
        faults.push_back(pinned.label + ": " + who + " throws: " + error.what());
      }
    }
  }
  for (const Record& record : records()) {
    const auto is_its_case = [&](const NumpyCase& pinned) { return pinned.call.op == record.name; };
    if (std::ranges::none_of(cases, is_its_case) && std::ranges::count(pinned_values(), record.name, &Pinned::op) == 0)
      faults.push_back(record.name + " has a record but no pin. Define it with NumPy in regression/pins/.");
  }
  return faults;
}

}  // namespace
}  // namespace regression

int main(int argc, char** argv) try {
  testbed::RuntimeOptions options;
  CLI::App app("Holds the reference and the library to NumPy. Pipe `python3 -m regression.pins` into it.");
  options.add_to(app);
  CLI11_PARSE(app, argc, argv);
  const testbed::Runtime runtime(options);
  const std::vector<regression::NumpyCase> cases = regression::read_cases(std::cin);
  const std::vector<std::string> faults = regression::faults_in(cases);
  for (const std::string& fault : faults) std::cout << fault << '\n';
  std::cout << cases.size() << " cases from NumPy, " << faults.size() << " faults\n";
  return faults.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "serrate_pins: " << error.what() << '\n';
  return 2;
}
