#pragma once

// Counts what the cases reached, so that a run which tested too little fails.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "testing/arguments.hpp"

namespace properties {

using namespace testbed;

class Tally {
 public:
  struct Elements {
    std::int64_t checked = 0;    // a wrong value could have failed
    std::int64_t unbounded = 0;  // any value passes
  };

  // Returns whether any result of the call could fail.
  bool count_elements(const Call& call, const Expected& expected);
  // Runs the call on the current path, and counts it and the branches that it takes. The caller checks its result
  // against the reference.
  void run(GuardedArguments& arguments, bool checks_something);
  void count_refusal(const Call& call);

  std::vector<std::string> missed_types(const std::string& op, const std::vector<Type>& types) const;
  std::vector<std::string> missed_forms(const std::string& op, const std::vector<std::string>& forms) const;
  std::vector<std::string> missed_refusals(const std::string& op, const std::vector<std::string>& forms) const;
  // If too many of its elements were unbounded.
  std::vector<std::string> missed_elements(const std::string& op) const;
  std::vector<std::string> missed_branches() const;

  // op, dtype, path: the cases with some output that the reference checked.
  std::map<std::string, std::map<std::string, std::map<Path, std::int64_t>>> cases;
  std::map<std::string, Elements> elements;  // of each op

 private:
  std::map<Path, Branches> branches_;
  std::set<std::string> checked_forms_, refused_forms_;
};

}  // namespace properties
