#pragma once

// The examples' whole jobs as Calls on generated data, with plain loops for their reference.

#include "properties/harness/call.hpp"

namespace harness {

// The output is the pooled embeddings.
Call attention_call(std::int64_t users, std::int64_t items);
// The output says which events are selected. The data are about as in the CMS sample of the dimuon example.
Call dimuon_call(std::int64_t events);

}  // namespace harness
