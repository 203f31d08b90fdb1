// Arithmetic with one value or row per list.

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/indexing/indexing.hpp"
#include "ops/indexing/per_list.hpp"

namespace serrate::detail {
namespace {

void check_operand(const char* name, const Argument& operand, std::int64_t rows, const Tensor& out) {
  const Tensor& given = operand.tensor;
  if (given.rank == 0) fail(name, operand.name, " has rank 0, but must have rows");
  if (given.extent[0] != rows) fail(name, operand.name, " has ", given.extent[0], " rows, but must have ", rows);
  // NumPy would line the other axes up from the back.
  if (given.rank > 1 && given.rank < out.rank) {
    fail(name, operand.name, " has shape ", shape_of(given), ", but must have rank 1 or that of out, of shape ",
         shape_of(out), "; give it an extent of 1 on each axis that it is broadcast along");
  }
  for (int axis = 1; axis < given.rank; ++axis) {
    if (axis >= out.rank || (given.extent[axis] != out.extent[axis] && given.extent[axis] != 1))
      fail(name, "axis ", axis, " of ", operand.name, ", of shape ", shape_of(given),
           ", does not broadcast to out, of shape ", shape_of(out));
  }
}

// With the rank of `out`, and no stride where it broadcasts.
Tensor spread_over(const Tensor& operand, const Tensor& out) {
  Tensor spread = as_column(operand, out.rank);
  for (int axis = 1; axis < out.rank; ++axis) spread.stride[axis] *= spread.extent[axis] == 1 ? 0 : 1;
  return spread;
}

}  // namespace

void combine_checked(Exec exec, const char* name, Binary op, const Tensor& values, const Level& lists,
                     const Tensor& per_list, const Tensor& out) {
  if (lists.first == lists.last || element_count(out) == 0) return;
  const Tensor a = spread_over(values, out), b = spread_over(per_list, out);
  const PerListJob job{{.name = name,
                        .lists = Lists::of(lists),
                        .operand = {by_row(out), by_row(a), by_list(b)},
                        .columns = columns_of({&out, &a, &b}, kFollowOutput)},
                       op};
  if (use_simd(exec)) return host_per_list(exec, job);
  portable_per_list(exec, job);
}

void combine_per_list(Exec exec, const char* name, Binary op, const Tensor& values, const Level& lists,
                      const Tensor& per_list, const Tensor& out) {
  check_room(name, lists, {"out", out});
  check_operand(name, {"values", values}, out.extent[0], out);
  check_rows(name, lists, {"values", values});
  check_operand(name, {"per_list", per_list}, lists.size, out);
  check_memory(name, exec, lists, {"out", out}, {updatable("values", values), {"per_list", per_list}});
  combine_checked(exec, name, op, values, lists, per_list, out);
}

}  // namespace serrate::detail
