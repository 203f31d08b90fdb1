#pragma once

// The examples' whole jobs on generated data, with plain loops for their reference.

#include <cstdint>
#include <vector>

#include "testing/compare.hpp"
#include "testing/guarded.hpp"

namespace testbed {

struct JobData {
  std::vector<Array> inputs;
  Integers lists;
  Array out;  // without bits
};

// The same in the default execution space's memory.
struct JobRegions {
  std::vector<Region> inputs;
  Region lists;
  std::int64_t rows, longest;  // of the lists, which start at 0
  Region out;
};

// The inputs are the table, the ids of each user's history, and the queries. The output is the pooled embeddings.
JobData attention_data(std::int64_t users, std::int64_t items);
void run_attention(const JobRegions& job);
Expected expect_attention(const JobData& job);

// The inputs are each muon's pt, eta, phi and charge, about as in the CMS sample of the dimuon example. The output says
// which events are selected.
JobData dimuon_data(std::int64_t events);
void run_dimuon(const JobRegions& job);
Expected expect_dimuon(const JobData& job);

}  // namespace testbed
