#pragma once

// The examples' whole jobs on generated data, with plain loops for their reference. They run on the default execution
// space.

#include <cstdint>

#include "testing/call.hpp"

namespace testbed {

// A table, the indices of each user's history, and the queries. The output is the pooled embeddings.
Call attention_job(std::int64_t users, std::int64_t items);

// Each muon's pt, eta, phi and charge, about as in the CMS sample of the dimuon example. The output says which events
// are selected.
Call dimuon_job(std::int64_t events);

}  // namespace testbed
