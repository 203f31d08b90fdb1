#pragma once

// Counts what the cases reached, so that a run which tested too little fails.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "properties/common/call.hpp"

namespace properties {

class Tally {
 public:
  // Runs the call on the current path, and counts it and the branches that it takes. The caller checks its result
  // against the reference.
  void run(Arguments& arguments);
  void count_refusal(const Call& call);

  std::vector<std::string> missed_types(const std::string& op, const std::vector<Type>& types) const;
  std::vector<std::string> missed_forms(const std::string& op, const std::vector<std::string>& forms) const;
  std::vector<std::string> missed_refusals(const std::string& op, const std::vector<std::string>& forms) const;
  std::vector<std::string> missed_branches() const;

  // op, dtype, path: the cases with some output that the reference checked.
  std::map<std::string, std::map<std::string, std::map<Path, std::int64_t>>> cases;

 private:
  std::map<Path, Branches> branches_;
  std::set<std::string> checked_forms_, refused_forms_;
};

}  // namespace properties
