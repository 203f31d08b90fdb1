#pragma once

// Counts what the cases reached, so that a run which tested too little fails.

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "properties/harness/ops.hpp"

namespace properties {

class Tally {
 public:
  Tally();
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally();

  // The kernels' branches count only while this is on, which is while the reference checks their results.
  static void pause();

  // op, dtype, path: the cases with some output that the reference checked.
  std::map<std::string, std::map<std::string, std::map<std::string, std::int64_t>>> cases;

  std::vector<std::string> missed_cases(const std::vector<const harness::Op*>& ops) const;
  std::vector<std::string> missed_branches() const;

 private:
  std::map<serrate::detail::Path, std::array<std::atomic<bool>, 256>> branches_;
};

}  // namespace properties
