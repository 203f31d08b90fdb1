#pragma once

// The workloads that hold a user's own code or types. Each stands beside the loop that the user would write instead,
// and both are compiled with the same flags. ops.cpp says what they take and give.

#include <cstdint>
#include <map>
#include <string>

#include "bench/operands.hpp"

namespace bench::typed {

struct Contenders {
  HandLoop serrate;           // null where the op's record makes the call
  HandLoop by_hand;           // null if there is no such loop for the default execution space
  bool is_comparable = true;  // the loop gives its result in the same form
};

// By op. Each is in the file of its name.
std::map<std::string, Contenders> patterns(), building();

// The inputs are the columns of the jets, muons and electrons, and then met and met_phi. The lists are theirs. The
// output is the bins and the sum of each histogram.
Contenders adl_query(int number);
inline constexpr std::int64_t kAdlResults = 42;
void adl_query_in_double(int number, const Operands& operands);

}  // namespace bench::typed
