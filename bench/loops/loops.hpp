#pragma once

// The loops that a good Kokkos programmer writes after one look at a profile: a parallel_for over lists or rows, typed
// elements, a constant for up to 4 columns, the inner loop along memory, and no branch on random data where a select
// will do. They check indices and allocate as Serrate's call does.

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
