#pragma once

// From the arguments of a per-list op to its job.

#include <cstdint>
#include <initializer_list>

#include <serrate/detail/ops.hpp>

#include "engine/core/check.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

// So that the size of their entries fits in 64 bits.
inline constexpr std::int64_t kMostLists = INT64_MAX / 16;

// The execution space can reach the offsets, and they are unchanged.
void check_reach(const char* op, Exec exec, const Level& lists);
// On the host: their ends, or if they ask for it all entries, agree with the totals.
void check_unchanged(const char* op, Exec exec, const Level& lists);
void check_count(const char* op, const char* name, std::int64_t count);
void check_rank(const char* op, const Argument& argument, int rank);
// An output has a row for each element of the lists.
void check_room(const char* op, const Level& lists, const Argument& argument);
// So has an input. If the lists know their rows, it has just those.
void check_rows(const char* op, const Level& lists, const Argument& argument);
// The argument has that many rows, and the other extents of `like`.
void check_columns(const char* op, const Argument& argument, std::int64_t rows, const Tensor& like);
// An output of indices can hold that one.
void check_holds(const char* op, const Tensor& out, std::int64_t largest);
// check_memory, with the offsets as one more input, which the execution space must reach.
void check_memory(const char* op, Exec exec, const Level& lists, const Argument& output,
                  std::initializer_list<Argument> inputs);

inline ListOperand by_row(const Tensor& tensor) {
  return {.data = tensor.data, .dtype = tensor.dtype, .per_row = byte_stride(tensor, 0), .per_list = 0};
}
inline ListOperand by_list(const Tensor& tensor) {
  return {.data = tensor.data, .dtype = tensor.dtype, .per_row = 0, .per_list = byte_stride(tensor, 0)};
}

// The loop over the axes after the first, which the tensors share. The output comes first.
Loop columns_of(std::initializer_list<const Tensor*> tensors, int lead);

// A dense axis as lists that lie end to end in operands 0 and 1. One of the other dimensions serves as the lists if it
// continues the axis in both, and the rest are the columns.
ListJob lists_along(const char* op, const Tensor& out, const Tensor& x, const Dim& axis, const Loop& others);

// The operands whose memory order a loop may follow.
inline constexpr int kFollowOutput = 0, kFollowInput = 1;

}  // namespace serrate::detail
