#pragma once

#include <optional>

#include "bench/operands.hpp"

namespace bench {

// A call in guarded memory, beside what its op's record expects of it.
class Checked : public GuardedArguments {
 public:
  using GuardedArguments::GuardedArguments;

  // Throws unless the contender gives that. A plain loop may exceed Serrate's error bound.
  void check(const std::string& who, const Run& contender, bool is_plain_loop);
  // After a check: whether there is only one right result.
  bool is_exact() const;

 private:
  std::optional<Expected> expected_;
};

}  // namespace bench
