#pragma once

// The workloads that hold a user's own code or types. Each stands beside the
// loop that the user would write instead, and both are compiled with the same flags.

#include <cstdint>

#include "bench/operands.hpp"

namespace bench::typed {

struct Contenders {
  void (*serrate)(const Operands&);
  void (*by_hand)(const Operands&);  // null if there is no such loop for the default execution space
  bool is_comparable = true;         // the loop gives its result in the same form
};

Contenders force_sum();       // positions [B, 3] and each row's neighbour, to forces [B, 3]
Contenders sparse_product();  // values [N], their columns and a vector, to [B]
Contenders running_max();     // a jagged_scan of [N]
Contenders scale_rows();      // a jagged_for_each, which multiplies [N] by one factor per list
Contenders keep_positive();   // a jagged_filter by a test, and jagged_apply

Contenders force_formula();    // force_sum, by jagged_transform_reduce
Contenders scaling_formula();  // scale_rows, by jagged_transform
Contenders roots();            // a transform of [N], to the roots of their magnitudes
Contenders sum_squares();      // a transform_reduce of [N], to a double [1]

// The option `length` is the number of keys that there may be. The library's records have the other side of these
// loops.
HandLoop group_by_hand_on_host();
HandLoop unique_by_hand_on_host();
void bincount_by_hand(const Operands& p);
void weighted_bincount_by_hand(const Operands& p);

Contenders transpose();  // to the new entries
Contenders from_runs();  // to the lengths
Contenders rebased();    // to the lengths

// The inputs are the columns of the jets, muons and electrons, and then met and met_phi. The lists are theirs. The
// output is the bins and the sum of each histogram.
Contenders adl_query(int number);
inline constexpr std::int64_t kAdlResults = 42;
void adl_query_in_double(int number, const Operands& operands);

}  // namespace bench::typed
