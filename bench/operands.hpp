#pragma once

// A Call's arguments as the library's compiled entry points take them. The benchmarks enter there, since the public
// templates would have to be compiled for every type and rank that a workload may have.

#include <cstddef>
#include <functional>
#include <vector>

#include <serrate/detail/plan.hpp>
#include <serrate/detail/tensor.hpp>

#include "bench/call.hpp"
#include "testing/guarded.hpp"

namespace bench {

namespace library = serrate::detail;

struct Operands {
  const Call& call;
  std::vector<library::Tensor> in = {};
  library::Tensor out = {};
  library::Levels lists = {};
  mutable std::vector<Memory> made = {};  // by the last run

  void add_level(const library::Tensor& offsets);
  // Frees what the last run made.
  library::Allocate allocator() const;
};

// Serrate or a contender.
using Run = std::function<void(const Operands&)>;

// Lists that the library has just made, as an Offsets would give them back to it.
library::Level in_this_space(library::Level level);

library::Tensor tensor_of(const Region& region);
Region region_of(const library::Tensor& tensor);
// Of int64 entries.
Region region_of(const library::Level& level);
std::size_t bytes_of(const library::Tensor& tensor);

// Lays the call out in `memory`. The result refers to both.
Operands operands_in(Guarded& memory, const Call& call);

}  // namespace bench
