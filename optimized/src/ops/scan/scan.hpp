#pragma once

// The ops whose every row depends on its whole list: cumulative sums and the softmax family.

#include <serrate/detail/ops.hpp>

#include "engine/lists/lists.hpp"

namespace serrate::detail {

// Operand 1 is the values. For the softmax gradient it is the softmax, and operand 2 its gradient.
struct ScanJob : ListJob {
  Scan op;
};

// scan_lists, as a step of another op.
void scan_as(Exec exec, const char* name, Scan op, const Tensor& values, const Level& lists, const Tensor& out);

void host_scan(Exec exec, const ScanJob& job);
void portable_scan(Exec exec, const ScanJob& job);

}  // namespace serrate::detail
