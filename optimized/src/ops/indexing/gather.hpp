#pragma once

#include <cstdint>

#include "engine/core/loop.hpp"
#include "ops/indexing/indexing.hpp"

namespace serrate::detail {

// A loop over the output of take or take_along_axis. The operands are out and x, and the key is the byte offset of
// the element's index.
struct Gather {
  const char* name;
  Operand operand[2];
  Entries indices;  // in steps of one byte
  Axis axis;
  Loop loop;
};

inline constexpr int kIndices = kKey;

struct BadIndex {
  std::int64_t position;  // in row-major order, or -1 if all indices are good
  std::int64_t index;
};

// [0, extent), and the padding index if there is one.
struct IndexRange {
  std::int64_t extent;
  bool has_padding = false;
  std::int64_t padding = 0;
};

// Loops over indices have two operands: the byte offset, and the row-major position. The host's quick test may doubt
// a uint32 above the range of int32.
bool host_indices_fit(Exec exec, const char* op, Entries indices, const Loop& loop, IndexRange range);
BadIndex first_bad_index(Exec exec, const char* op, Entries indices, const Loop& loop, IndexRange range);

void host_gather(Exec exec, const Gather& gather);
void portable_gather(Exec exec, const Gather& gather);

}  // namespace serrate::detail
