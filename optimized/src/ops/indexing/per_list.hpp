#pragma once

#include <optional>

#include <serrate/detail/ops.hpp>

#include "engine/lists/lists.hpp"

namespace serrate::detail {

// Operand 1 has a row for each row, and operand 2 one for each list. Their columns may have a stride of 0.
struct PerListJob : ListJob {
  std::optional<Binary> op;  // without one, the host copies operand 2 and has no operand 1
};

void host_per_list(Exec exec, const PerListJob& job);
void portable_per_list(Exec exec, const PerListJob& job);

}  // namespace serrate::detail
