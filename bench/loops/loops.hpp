#pragma once

// The loops that a good Kokkos programmer writes after one look at a profile: a parallel_for over lists or rows, typed
// elements, a constant for up to 4 columns, the inner loop along memory, and no branch on random data where a select
// will do. They check indices and allocate as Serrate's call does.

#include <map>
#include <string>

#include "bench/ops.hpp"

namespace bench {

// Whether the op has one on some execution space.
bool has_hand_loop(const Op& op);
// Empty for the examples' whole jobs, and on a device for the loops that only a host can run.
Run hand_loop(const Call& call);

namespace loops {

// For each op, what chooses its loop by a call's types and shapes.
using Choose = HandLoop (*)(const Call&);
using Loops = std::map<std::string, Choose>;

// Each is in the file of its name.
Loops elementwise(), indexing(), padding(), reduce(), scan(), products(), sort(), selection(), statistics(), per_list(),
    training();

// The same again for each op's per-list form.
Loops with_jagged_forms(const Loops& dense);

template <HandLoop kLoop>
HandLoop always(const Call& /*call*/) {
  return kLoop;
}

template <Choose kChoose>
HandLoop on_host(const Call& call) {
  return on_device() ? nullptr : kChoose(call);
}

}  // namespace loops
}  // namespace bench
