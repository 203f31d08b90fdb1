#pragma once

// What the users' own code of typed.hpp must give.

#include "testing/call.hpp"

namespace bench::typed {

using Expecting = testbed::Expected(const testbed::Call& call, const testbed::Array& out);

Expecting expect_forces, expect_sparse_product, expect_running_max, expect_scaled_rows, expect_roots,
    expect_sum_of_squares, expect_positive, expect_transposed, expect_run_lengths;
testbed::Expected expect_histograms(int query, const testbed::Call& call);

}  // namespace bench::typed
