#pragma once

// One run of the properties that the options choose.

#include <cstdint>
#include <string>
#include <vector>

#include "properties/common/tally.hpp"
#include "testing/runtime.hpp"

namespace properties {

struct Options {
  testbed::RuntimeOptions runtime;
  std::string program;  // for the command that replays a failure
  std::uint64_t seed = 1;
  int cases = 2000;
  std::string op = ".*";
  std::string law = ".*";
  bool fail_fast = false;
  bool until_complete = false;  // draws more cases while a type or form of an op has had none
  bool on_plain_threads = false;
  bool shows_progress = false;
};

struct Result {
  std::string op, law;
  int cases = 0;  // that passed
  double seconds = 0;
  std::string failure = {};
};

struct Results {
  std::vector<Result> properties;
  decltype(Tally::cases) cases;
  decltype(Tally::elements) elements;
  std::vector<std::string> missed;

  int failures() const;
  bool passed() const { return failures() == 0 && missed.empty(); }
};

// Prints each failure as it is found, and then a summary. All three throw if the options choose no property.
Results run(const Options& options);
// A line per property.
std::string list(const Options& options);
// A source file with the tests that each op and each law would print for a small case.
std::string tests(const Options& options);

}  // namespace properties
