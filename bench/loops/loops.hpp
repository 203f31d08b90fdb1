#pragma once

// The loops that a competent Kokkos user writes in five minutes: a parallel_for over lists or rows, typed elements, a
// constant for up to 4 columns, and the inner loop along memory. They check indices and allocate as Serrate's call
// does.

#include "bench/operands.hpp"

namespace bench {

using HandLoop = void (*)(const Operands&);

// Null for the examples' whole jobs, and on a device for the loops that only a host can run.
HandLoop hand_loop(const Call& call);

namespace loops {

HandLoop elementwise(const Call& call);
HandLoop indexing(const Call& call);
HandLoop padding(const Call& call);
HandLoop reduce(const Call& call);
HandLoop scan(const Call& call);
HandLoop products(const Call& call);
HandLoop sort(const Call& call);
HandLoop selection(const Call& call);
HandLoop statistics(const Call& call);
HandLoop per_list(const Call& call);
HandLoop training(const Call& call);

}  // namespace loops
}  // namespace bench
