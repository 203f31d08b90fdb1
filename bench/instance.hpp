#pragma once

#include <cstdint>
#include <deque>

#include "bench/checked.hpp"
#include "bench/placed.hpp"
#include "bench/workloads.hpp"

namespace bench {

struct Scale {
  std::int64_t times = 1;        // for every workload
  std::int64_t large_bytes = 0;  // what a large workload moves; 0 for four times the last cache, or 1 GB on a device
};

// A workload at its full size in the execution space's memory.
class Instance {
 public:
  Instance(const Workload& workload, Scale scale);

  // Throws unless `run` turns the inputs into the reference's output.
  void check(const std::string& who, const Run& run, bool is_plain_loop = false);
  // Puts the inputs back, and poisons the output.
  void reset() const;
  // After a reset and one run.
  std::vector<std::byte> output_of(const Run& run);

  const Call call;
  const Op& op;
  const std::int64_t repeats;
  const std::int64_t bytes;
  // On a device, successive calls cycle through several, so that a large case does not sit in the cache.
  std::deque<Placed> copies;

 private:
  Checked base_;  // one repeat
};

// About the most memory that checking and timing the workload takes. It builds the workload at a scale of 1 only.
double memory_needed(const Workload& workload, Scale scale);

}  // namespace bench
