#pragma once

#include <cstdint>

#include <serrate/detail/tensor.hpp>

#include "core/loop.hpp"
#include "elementwise/map.hpp"

namespace serrate::detail {

// An elementwise op between jagged and dense operands. The output and perhaps one input are on one side. The inputs
// from `first_located` on are on the other side: where they have no element, they count as their scalar.
struct Jagged {
  const char* name;
  MapOp op;
  DType dtype;
  bool dense_output;
  int operands, first_located;
  Operand operand[1 + kMaxInputs];

  int depth;
  const Level* level;
  std::int64_t extent[kMaxDepth + 1];  // B, L1..LJ
  Steps stride[kMaxDepth + 1];         // along those axes; 0 for the jagged operands
  Steps row;                           // 0 for the dense operands
  Loop columns;                        // the trailing dimensions

  const Level& leaves() const { return level[depth - 1]; }

  std::int64_t padded_rows() const {
    std::int64_t rows = 1;
    for (int axis = 0; axis <= depth; ++axis) rows *= extent[axis];
    return rows;
  }
};

// The last of `count` entries from `low` on that is at most `value`. The first of them must be.
SERRATE_INLINE std::int64_t last_at_most(const Entries& entries, std::int64_t low, std::int64_t count,
                                         std::int64_t value) {
  while (count > 1) {
    const std::int64_t skipped = count / 2;
    low += entries[low + skipped] <= value ? skipped : 0;
    count -= skipped;
  }
  return low;
}

// The same, in time that grows with the distance of the answer from `low`.
SERRATE_INLINE std::int64_t last_at_most_near(const Entries& entries, std::int64_t low, std::int64_t count,
                                              std::int64_t value) {
  std::int64_t step = 1;
  for (; step < count && entries[low + step] <= value; step *= 2) {
    low += step;
    count -= step;
  }
  return last_at_most(entries, low, step < count ? step : count, value);
}

void host_jagged(Exec exec, const Jagged& job);
void portable_jagged_conversion(Exec exec, const Jagged& job);
void portable_jagged_arithmetic(Exec exec, const Jagged& job);

inline void portable_jagged(Exec exec, const Jagged& job) {
  job.op == MapOp::copy ? portable_jagged_conversion(exec, job) : portable_jagged_arithmetic(exec, job);
}

}  // namespace serrate::detail
