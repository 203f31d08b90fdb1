#pragma once

#include <vector>

#include "bench/operands.hpp"

namespace bench::survey {

// A call of call_of in the execution space's memory.
class Placed {
 public:
  explicit Placed(Call call);
  Placed(const Placed&) = delete;
  Placed& operator=(const Placed&) = delete;

  const Call& call() const { return call_; }
  const Operands& operands() const { return operands_; }
  void reset_output() const;

 private:
  library::Tensor place(const Argument& argument);

  Call call_;
  std::vector<Memory> memory_;
  Operands operands_{call_};
};

}  // namespace bench::survey
