// The entry points that move or number rows.

#include "core/scratch.hpp"
#include "core/tensors.hpp"
#include "elementwise/map.hpp"
#include "indexing/scatter.hpp"
#include "lists/arguments.hpp"
#include "restructure/steps.hpp"

namespace serrate::detail {
namespace {

void move_runs(Exec exec, const RunJob& job) {
  if (job.lists.total() == 0 || job.columns.size == 0) return;
  use_simd(exec) ? host_move_runs(exec, job) : portable_move_runs(exec, job);
}

// `planned` is on the plan's new side, and `source` on the side that it was made from.
void check_sides(const char* op, const PlanData& plan, const Argument& planned, const Argument& source) {
  check_rows(op, plan.lists, planned);
  if (source.tensor.rank == 0) fail(op, source.name, " has rank 0, but must have rows");
  if (source.tensor.extent[0] < plan.source_last) {
    fail(op, "the plan was made from lists that end at row ", plan.source_last, ", but ", source.name, " has ",
         source.tensor.extent[0], " rows");
  }
  check_columns(op, planned, planned.tensor.extent[0], source.tensor);
}

void number(Exec exec, const char* op, const Level& lists, const Tensor& out, bool local) {
  check_rank(op, {"out", out}, 1);
  check_rows(op, lists, {"out", out});
  check_memory(op, exec, lists, {"out", out}, {});
  check_holds(op, out, (local ? lists.max_length : lists.size) - 1);
  number_rows(exec, {op, Lists::of(lists), {}, local ? 0 : 1, 0, local ? 1 : 0, by_row(out)});
}

}  // namespace

void apply_plan(Exec exec, const PlanData& plan, const Tensor& values, const Tensor& out) {
  const char* op = "jagged_apply";
  check_sides(op, plan, {"out", out}, {"values", values});
  check_memory(op, exec, plan.lists, {"out", out}, {{"values", values}});
  if (!plan.runs) {
    return take_as(exec, op, values, vector_tensor(plan.sources, plan.lists.last), rows_of(out, 0, plan.lists.last),
                   {.bounds = Bounds::clip});
  }
  move_runs(exec, {{op, Lists::of(plan.lists), {by_row(out), by_row(values)}, columns_of({&out, &values}, 0)},
                   RunJob::from_starts,
                   entries_of(plan.sources),
                   {.last = plan.source_last}});
}

void add_by_plan(Exec exec, const PlanData& plan, const Tensor& values, const Tensor& out) {
  const char* op = "jagged_index_add";
  check_sides(op, plan, {"values", values}, {"out", out});
  check_memory(op, exec, plan.lists, {"out", out}, {{"values", values}});
  Scratch scratch(exec, op);
  const std::int64_t* rows = plan.sources;
  if (plan.runs) {
    auto* expanded = scratch.take<std::int64_t>(plan.lists.last);
    number_rows(exec, {op, Lists::of(plan.lists), entries_of(plan.sources), 0, 0, 1, numbers_at(expanded)});
    rows = expanded;
  }
  index_add_as(exec, op, rows_of(values, 0, plan.lists.last), vector_tensor(rows, plan.lists.last), out,
               {.bounds = Bounds::clip});
}

void concatenate(Exec exec, const Level& joined, const Level& a_lists, const Tensor& a, const Level& b_lists,
                 const Tensor& b, const Tensor& out) {
  const char* op = "jagged_apply";
  check_rows(op, a_lists, {"a", a});
  check_rows(op, b_lists, {"b", b});
  check_rows(op, joined, {"out", out});
  check_columns(op, {"b", b}, b.extent[0], a);
  check_columns(op, {"out", out}, out.extent[0], a);
  for (const Level& level : {joined, a_lists, b_lists})
    check_memory(op, exec, level, {"out", out}, {{"a", a}, {"b", b}});
  move_runs(exec, {{op, Lists::of(joined), {by_row(out), by_row(a), by_row(b)}, columns_of({&out, &a, &b}, 0)},
                   RunJob::concatenated,
                   {},
                   Lists::of(a_lists),
                   Lists::of(b_lists)});
}

void jagged_broadcast(Exec exec, const Tensor& per_list, const Level& lists, const Tensor& out) {
  const char* op = "jagged_broadcast";
  check_rows(op, lists, {"out", out});
  check_columns(op, {"per_list", per_list}, lists.size, out);
  check_memory(op, exec, lists, {"out", out}, {{"per_list", per_list}});
  move_runs(exec, {{op, Lists::of(lists), {by_row(out), by_row(per_list)}, columns_of({&out, &per_list}, 0)},
                   RunJob::broadcast});
}

void jagged_list_index(Exec exec, const Level& lists, const Tensor& out) {
  number(exec, "jagged_list_index", lists, out, false);
}

void jagged_local_index(Exec exec, const Level& lists, const Tensor& out) {
  number(exec, "jagged_local_index", lists, out, true);
}

void jagged_take(Exec exec, const Tensor& values, const Level& lists, const Tensor& indices, const Level* index_lists,
                 const Tensor& out, std::uint64_t fill) {
  const char* op = "jagged_take";
  check_rows(op, lists, {"values", values});
  check_rank(op, {"indices", indices}, 1);
  check_columns(op, {"out", out}, indices.extent[0], values);
  check_memory(op, exec, lists, {"out", out}, {{"values", values}, {"indices", indices}});
  if (index_lists == nullptr) {
    check_shape(op, {"indices", indices}, {&lists.size, 1});
  } else {
    if (index_lists->size != lists.size)
      fail(op, "there are ", lists.size, " lists, but ", index_lists->size, " of indices");
    check_rows(op, *index_lists, {"indices", indices});
    check_memory(op, exec, *index_lists, {"out", out}, {});
  }
  const std::int64_t first = index_lists != nullptr ? index_lists->first : 0;
  const std::int64_t count = index_lists != nullptr ? index_lists->last - first : lists.size;
  if (count == 0) return;

  Scratch scratch(exec, op);
  const Resolving job{Lists::of(lists), entries_of(rows_of(indices, first, first + count)),
                      scratch.take<std::int64_t>(count), index_lists != nullptr, scratch.take<bool>(count)};
  if (job.has_lists) {
    ListOperand numbers = numbers_at(job.rows);
    numbers.data -= first * numbers.per_row;
    number_rows(exec, {op, Lists::of(*index_lists), {}, 1, 0, 0, numbers});
  }
  const Resolved found = resolve_positions(exec, op, job, count);
  if (found.bad_at >= 0) {
    fail(op, "index ", found.bad_position, " at position ", first + found.bad_at, " of indices is outside list ",
         found.bad_list, ", which has length ", found.bad_length, "; only -1 gives the fill value");
  }

  const Tensor taken = rows_of(out, first, first + count);
  if (lists.last > lists.first) {
    take_as(exec, op, rows_of(values, lists.first, lists.last), vector_tensor(job.rows, count), taken,
            {.bounds = Bounds::clip});
  }
  if (!found.any_missing) return;
  Tensor missing = vector_tensor(job.missing, DType::boolean, count);
  for (; missing.rank < out.rank; ++missing.rank) missing.extent[missing.rank] = 1;
  const Tensor filler = scalar_tensor(out.dtype, fill);
  map(exec, op, MapOp::where, taken, {&missing, &filler, &taken});
}

}  // namespace serrate::detail
