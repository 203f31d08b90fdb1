#pragma once

#include <string>
#include <vector>

#include <serrate/check/compare.hpp>

#include "case.hpp"

namespace serrate::check::detail {

// Holds a kernel to its reference, case by case, and keeps count of what the comparisons were worth.
class Judge {
 public:
  explicit Judge(const Subject& subject) : subject_(subject), evidence_(subject.parameters.size()) {}

  // What went wrong, or nothing.
  std::string fault_in(const Case& given);
  // Why the cases so far prove nothing about some output, or nothing.
  std::string doubt() const;

 private:
  // Numbers of cases, by what the reference wrote into one output.
  struct Evidence {
    void add(const Array& before, const Expected& expected);

    int with_zeros = 0;    // a zero, in whose place a 1 would have failed
    int with_numbers = 0;  // any other finite number
    int telling = 0;       // such a number, in whose place a 0 would have failed
  };

  const Subject& subject_;
  std::vector<Evidence> evidence_;
};

}  // namespace serrate::check::detail
