#pragma once

#include <cstdint>

#include <serrate/detail/search.hpp>
#include <serrate/detail/tensor.hpp>
#include <serrate/options.hpp>

#include "engine/core/loop.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace serrate::detail {

// An elementwise op between jagged and dense operands. The output and perhaps one input are on one side. The inputs
// from `first_located` on are on the other side: where they have no element, they count as their scalar.
struct PaddingJob {
  const char* name;
  MapOp op;
  DType dtype;
  bool dense_output;
  int operands, first_located;
  Operand operand[1 + kMaxInputs];

  PadOptions options;  // never with Keep::all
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

inline bool is_shifted(PadOptions options) { return options.side != Side::right || options.keep != Keep::head; }

// The position in a list of its first padded row. It is negative for padding on the left.
SERRATE_INLINE std::int64_t shift_of(PadOptions options, std::int64_t length, std::int64_t padded) {
  return (length > padded ? options.keep == Keep::tail : options.side == Side::left) ? length - padded : 0;
}

struct LongList {
  std::int64_t list = -1, length = 0;
};

// The first list of that level that the outer ones reach, and that is longer than `most`. It blocks.
LongList first_longer_than(Exec exec, const char* op, const Levels& lists, int level, std::int64_t most);

void host_padding(Exec exec, const PaddingJob& job);
void portable_padding_conversion(Exec exec, const PaddingJob& job);
void portable_padding_arithmetic(Exec exec, const PaddingJob& job);

inline void portable_padding(Exec exec, const PaddingJob& job) {
  if (job.op == MapOp::copy) return portable_padding_conversion(exec, job);
  portable_padding_arithmetic(exec, job);
}

}  // namespace serrate::detail
