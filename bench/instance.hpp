#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "bench/ops.hpp"
#include "bench/workloads.hpp"

namespace bench {

struct Scale {
  std::int64_t times = 1;        // for every workload
  std::int64_t large_bytes = 0;  // what a large workload moves; 0 for four times the last cache, or 1 GB on a device
};

// A plain loop adds a list's terms one by one, so its error may grow past Serrate's bound.
enum class Adds : std::uint8_t { in_blocks, one_by_one };

// A workload at its full size in the execution space's memory.
class Instance {
 public:
  Instance(const Workload& workload, Scale scale);

  // Throws unless `run` turns the inputs into the reference's output.
  void check(const char* who, const std::function<void(const Operands&)>& run, Adds adds = Adds::in_blocks);
  // Puts the inputs back, and poisons the output.
  void reset() const;

  // On a device, successive calls cycle through copies, so that a large case does not sit in the cache.
  const Operands& next() { return copies_[turn_ = turn_ + 1 == copies_.size() ? 0 : turn_ + 1]; }
  const Operands& first() const { return copies_[0]; }
  std::size_t copies() const { return copies_.size(); }

  const Call call;
  const Op& op;
  const std::int64_t repeats;
  const std::int64_t bytes;

 private:
  library::Tensor repeated(library::Tensor tensor, bool repeats_too);
  Operands make_copy();

  Guarded base_memory_;
  Operands base_;                     // one repeat, which the reference checks
  std::optional<Expected> expected_;  // of that, from the first check on
  std::vector<Memory> memory_;
  std::vector<Operands> copies_;
  std::size_t turn_ = 0;
};

// About the most memory that checking and timing the workload takes. It builds the workload at a scale of 1 only.
double memory_needed(const Workload& workload, Scale scale);

}  // namespace bench
