#pragma once

// A call's arguments as the hand loops take them: in the order of the inputs, and with the Offsets apart.

#include <cstddef>
#include <functional>
#include <vector>

#include <serrate/detail/plan.hpp>
#include <serrate/detail/tensor.hpp>

#include "testing/arguments.hpp"

namespace bench {

using namespace testbed;
namespace library = serrate::detail;

struct Operands {
  explicit Operands(const Arguments& arguments);

  const Call& call;
  std::vector<library::Tensor> in;
  library::Tensor out;
  library::Levels lists = {};
  mutable std::vector<Memory> made;  // by the last run

  // Frees what the last run made.
  library::Allocate allocator() const;
};

using HandLoop = void (*)(const Operands&);

// Empty if the loop is.
Run as_run(const std::function<void(const Operands&)>& loop);

}  // namespace bench
