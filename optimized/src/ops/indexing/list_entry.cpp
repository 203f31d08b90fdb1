// The entry points that index within lists.

#include <algorithm>

#include "engine/core/branches.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/lists/runs.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/indexing/indexing.hpp"
#include "ops/indexing/per_list.hpp"
#include "ops/indexing/positions.hpp"

namespace serrate::detail {
namespace {

enum class Numbered : std::uint8_t { by_list, by_position };

// As integers, every bit arrives. Neighbouring small elements go as one of 32 bits where they are aligned for it.
void copy_to_each_row(Exec exec, ListJob job) {
  int size = size_of(job.operand[0].dtype);
  Dim& run = job.columns.dim[0];
  std::uintptr_t alignment = run.extent * size;
  for (const int i : {0, 2}) {
    const ListOperand& of = job.operand[i];
    alignment |= reinterpret_cast<std::uintptr_t>(of.data) | of.per_row | of.per_list | (run.stride[i] != size);
    for (int d = 1; d < job.columns.rank; ++d) alignment |= job.columns.dim[d].stride[i];
  }
  if (size < 4 && alignment % 4 == 0) {
    job.columns.size /= 4 / size;
    run = {run.extent * size / 4, {4, 0, 4}};
    size = 4;
  }
  job.operand[0].dtype = size == 1 ? DType::i8 : size == 2 ? DType::i16 : size == 4 ? DType::i32 : DType::i64;
  host_per_list(exec, {job, std::nullopt});
}

void number(Exec exec, const char* op, const Level& lists, const Tensor& out, Numbered by) {
  const bool local = by == Numbered::by_position;
  check_rank(op, {"out", out}, 1);
  check_room(op, lists, {"out", out});
  check_memory(op, exec, lists, {"out", out}, {});
  check_holds(op, out, (local ? lists.max_length : lists.size) - 1);
  if (Lists::of(lists).have_one_row_each()) {
    // Their numbers are the positions in one list of all the rows.
    reach(Branch::lists_of_one_row);
    return number_rows(exec, {.name = op,
                              .lists = Lists::even(1, lists.size),
                              .out = by_row(rows_of(out, lists.first, lists.last)),
                              .per_position = local ? 0 : 1});
  }
  number_rows(exec, {.name = op,
                     .lists = Lists::of(lists),
                     .out = by_row(out),
                     .per_list = local ? 0 : 1,
                     .per_position = local ? 1 : 0});
}

}  // namespace

void jagged_broadcast(Exec exec, const Tensor& per_list, const Level& lists, const Tensor& out) {
  const char* op = "jagged_broadcast";
  check_room(op, lists, {"out", out});
  check_columns(op, {"per_list", per_list}, lists.size, out);
  check_memory(op, exec, lists, {"out", out}, {{"per_list", per_list}});
  if (lists.first == lists.last || element_count(out) == 0) return;
  if (use_simd(exec)) {
    return copy_to_each_row(exec, {.name = op,
                                   .lists = Lists::of(lists),
                                   .operand = {by_row(out), {}, by_list(per_list)},
                                   .columns = columns_of({&out, &per_list, &per_list}, kFollowOutput)});
  }
  const ListJob job{.name = op,
                    .lists = Lists::of(lists),
                    .operand = {by_row(out), by_row(per_list)},
                    .columns = columns_of({&out, &per_list}, kFollowOutput)};
  portable_move_runs(exec, RunJob(job, RunJob::broadcast));
}

void jagged_reverse(Exec exec, const Tensor& values, const Level& lists, const Tensor& out) {
  const char* op = "jagged_reverse";
  check_rows(op, lists, {"values", values});
  check_shape(op, {"out", out}, shape_of(values));
  check_memory(op, exec, lists, {"out", out}, {{"values", values}});
  if (lists.max_length <= 1) {
    const Tensor same = rows_of(values, lists.first, lists.last);
    return map(exec, op, MapOp::copy, rows_of(out, lists.first, lists.last), {&same});
  }
  RunJob job({.name = op,
              .lists = Lists::of(lists),
              .operand = {by_row(out), by_row(values)},
              .columns = columns_of({&out, &values}, kFollowOutput)},
             RunJob::reversed);
  job.starts = entries_of(rows_of(entries_tensor(lists), 1, lists.size + 1));
  job.a.last = lists.last;
  move_runs(exec, job);
}

void jagged_list_index(Exec exec, const Level& lists, const Tensor& out) {
  number(exec, "jagged_list_index", lists, out, Numbered::by_list);
}

void jagged_local_index(Exec exec, const Level& lists, const Tensor& out) {
  number(exec, "jagged_local_index", lists, out, Numbered::by_position);
}

void jagged_take(Exec exec, const Tensor& values, const Level& lists, const Tensor& given, const Level* index_lists,
                 const Tensor& out, std::uint64_t fill) {
  const char* op = "jagged_take";
  check_rows(op, lists, {"values", values});
  check_rank(op, {"indices", given}, 1);
  check_columns(op, {"out", out}, given.extent[0], values);
  check_memory(op, exec, lists, {"out", out}, {{"values", values}, {"indices", given}});
  if (index_lists == nullptr) {
    check_shape(op, {"indices", given}, {&lists.size, 1});
  } else {
    if (index_lists->size != lists.size)
      fail(op, "there are ", lists.size, " lists, but ", index_lists->size, " of indices");
    check_rows(op, *index_lists, {"indices", given});
    check_memory(op, exec, *index_lists, {"out", out}, {});
  }
  const std::int64_t first = index_lists != nullptr ? index_lists->first : 0;
  const std::int64_t count = index_lists != nullptr ? index_lists->last - first : lists.size;
  if (count == 0) return;
  const WideIndices wide(exec, op, {"indices", given}, nullptr, {first, first + count});
  const Tensor& indices = *wide;
  if (index_lists == nullptr && use_simd(exec)) {
    const ListJob operands{.name = op,
                           .lists = Lists::of(lists),
                           .operand = {by_list(out), by_row(values)},
                           .columns = columns_of({&out, &values}, kFollowOutput)};
    if (host_take_one_per_list(exec, {operands, entries_of(indices), fill})) return;
  }

  Scratch scratch(exec, op);
  const Resolving job{.lists = Lists::of(lists),
                      .positions = entries_of(rows_of(indices, first, first + count)),
                      .rows = scratch.take<std::int64_t>(count),
                      .has_lists = index_lists != nullptr,
                      .missing = scratch.take<bool>(count)};
  if (job.has_lists) {
    ListOperand numbers = numbers_at(job.rows);
    numbers.data -= first * numbers.per_row;
    number_rows(exec, {.name = op, .lists = Lists::of(*index_lists), .out = numbers, .per_list = 1});
  }
  const Resolved found = resolve_positions(exec, op, job, count);
  if (found.bad_at >= 0) {
    fail(op, "index ", text_of_entry(found.bad_position, is_unsigned(indices.dtype)), " at position ",
         first + found.bad_at, " of indices is outside list ", found.bad_list, ", which has length ", found.bad_length,
         "; only -1 gives the fill value");
  }

  const Tensor taken = rows_of(out, first, first + count);
  if (lists.last > lists.first) {
    take_as(exec, op, rows_of(values, lists.first, lists.last), vector_tensor(job.rows, count), taken,
            {.bounds = Bounds::clip});
  }
  if (!found.any_missing) return;
  const Tensor missing = as_column(vector_tensor(job.missing, DType::boolean, count), out.rank);
  const Tensor filler = scalar_tensor(out.dtype, fill);
  map(exec, op, MapOp::where, taken, {&missing, &filler, &taken});
}

}  // namespace serrate::detail
