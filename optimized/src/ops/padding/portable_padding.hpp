#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/device/launch.hpp"
#include "ops/padding/locators.hpp"

namespace serrate::detail {
namespace scalar {
#include "engine/math/arithmetic.inc"
}  // namespace scalar

// The loop over every element of the dense operands, in the order of the first of them.
inline Loop padded_loop(const PaddingJob& job) {
  Loop loop;
  loop.lead = job.dense_output ? 0 : job.first_located;
  for (int axis = job.depth; axis >= 0; --axis) {
    Steps stride = job.stride[axis];
    stride[kKey] = loop.size;
    loop.add(job.extent[axis], stride);
  }
  for (int d = 0; d < job.columns.rank; ++d) loop.add(job.columns.dim[d].extent, job.columns.dim[d].stride);
  loop.merge();
  return loop;
}

template <class Formula, class Out, class... In>
void portable_write_dense(Exec exec, const PaddingJob& job) {
  constexpr unsigned kValues = 1U << sizeof...(In);
  using Padding = Kernel<Formula, PaddedRowLocator, kValues, Out, In...>;
  launch(exec, job.name, Padding(padded_loop(job), job.operand, {job, Found::absent}));
}

// A bound on the rows under the outermost level's lists, which may be a small slice of the levels below.
inline std::int64_t most_rows(const PaddingJob& job) {
  std::int64_t most = job.level[0].size;
  for (int j = 0; j < job.depth; ++j) {
    const Level& level = job.level[j];
    const std::int64_t total = level.last - level.first;
    most = level.max_length == 0 || most <= total / level.max_length ? most * level.max_length : total;
  }
  return most;
}

// Threads usually follow the values, which balances any lengths. A dense operand in LayoutLeft cannot be read in that
// order with coalesced loads. Unless it is mostly padding, threads follow it instead, in tiles, and others follow the
// values only to write the rows past its extent.
template <class Formula, class Out, class... In>
void portable_write_jagged(Exec exec, const PaddingJob& job) {
  constexpr int kMostPadding = 8;
  constexpr unsigned kJagged = sizeof...(In) == 1 ? 0b1 : 0b11;
  constexpr unsigned kDense = (2U << sizeof...(In)) - 1 - kJagged;
  const Level& leaves = job.leaves();
  const std::int64_t rows = most_rows(job);
  if (rows == 0) return;

  Loop by_padded = padded_loop(job);
  const bool dense_order = by_padded.size > 0 && by_padded.dim[0].stride[kKey] > 1 && job.row[0] == sizeof(Out) &&
                           job.padded_rows() / kMostPadding <= rows;
  bool cut = false;
  for (int j = 0; j < job.depth; ++j) cut |= job.level[j].max_length > job.extent[j + 1];

  Loop by_values = job.columns;
  Steps row = job.row;
  row[kKey] = 1;
  by_values.add(rows, row);
  by_values.merge();
  Operand from_first_row[1 + kMaxInputs];
  std::copy_n(job.operand, job.operands, from_first_row);
  for (int i = 0; i < job.first_located; ++i) from_first_row[i].data += leaves.first * job.row[i];

  if (dense_order) reach(Branch::jagged_dense_order);
  if (!dense_order) by_padded.size = 0;
  if (dense_order && !cut) by_values.size = 0;
  using ByPadded = Kernel<Formula, PaddedRowLocator, kJagged, Out, In...>;
  using ByValues = Kernel<Formula, ValueRowLocator, kDense, Out, In...>;
  launch(exec, job.name,
         Both<ByPadded, ByValues>{{by_padded, job.operand, {job, Found::skipped}},
                                  {by_values, from_first_row, {job, dense_order ? Found::skipped : Found::present}}});
}

}  // namespace serrate::detail
