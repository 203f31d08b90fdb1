// The entry points that move rows by a plan.

#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/lists/runs.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

// `planned` is on the plan's new side, and `source` on the side that it was made from.
void check_sides(const char* op, const PlanData& plan, const Argument& planned, const Argument& source) {
  check_room(op, plan.lists, planned);
  if (source.tensor.rank == 0) fail(op, source.name, " has rank 0, but must have rows");
  if (source.tensor.extent[0] < plan.source_last) {
    fail(op, "the plan was made from lists that end at row ", plan.source_last, ", but ", source.name, " has ",
         source.tensor.extent[0], " rows");
  }
  check_columns(op, planned, planned.tensor.extent[0], source.tensor);
}

void expand_runs(Exec exec, const char* op, const PlanData& plan, const ListOperand& out) {
  number_rows(
      exec,
      {.name = op, .lists = Lists::of(plan.lists), .out = out, .bases = entries_of(plan.sources), .per_position = 1});
}

RunJob runs_of(const char* op, const PlanData& plan, const Tensor& values, const Tensor& out) {
  RunJob job({.name = op,
              .lists = Lists::of(plan.lists),
              .operand = {by_row(out), by_row(values)},
              .columns = columns_of({&out, &values}, kFollowOutput)},
             RunJob::from_starts);
  job.starts = entries_of(plan.sources);
  job.a.first = plan.source_first;
  job.a.last = plan.source_last;
  return job;
}

}  // namespace

void apply_plan(Exec exec, const PlanData& plan, const Tensor& values, const Tensor& out) {
  const char* op = "jagged_apply";
  check_sides(op, plan, {"out", out}, {"values", values});
  if (plan.source_rows != kAnyRows && values.extent[0] != plan.source_rows) {
    fail(op, "the plan was made for ", plan.source_rows, " rows, but values has ", values.extent[0],
         "; if it follows another plan, apply that to the column first, or else pass a subview of its rows");
  }
  check_memory(op, exec, plan.lists, {"out", out}, {{"values", values}});
  if (!plan.runs || Lists::of(plan.lists).have_one_row_each()) {
    return take_as(exec, op, values, vector_tensor(plan.sources, plan.lists.last), rows_of(out, 0, plan.lists.last),
                   {.bounds = Bounds::clip});
  }
  move_runs(exec, runs_of(op, plan, values, out));
}

void plan_rows(Exec exec, const PlanData& plan, const Tensor& out) {
  const char* op = "Plan::rows";
  check_rank(op, {"out", out}, 1);
  check_room(op, plan.lists, {"out", out});
  check_memory(op, exec, plan.lists, {"out", out}, {});
  check_holds(op, out, plan.source_last - 1);
  if (plan.runs) return expand_runs(exec, op, plan, by_row(out));
  const Tensor sources = vector_tensor(plan.sources, plan.lists.last);
  map(exec, op, out.dtype == DType::i64 ? MapOp::copy : MapOp::cast, rows_of(out, 0, plan.lists.last), {&sources});
}

void add_by_plan(Exec exec, const PlanData& plan, const Tensor& values, const Tensor& out) {
  const char* op = "jagged_index_add";
  check_sides(op, plan, {"values", values}, {"out", out});
  check_rows(op, plan.lists, {"values", values});
  check_memory(op, exec, plan.lists, {"out", out}, {{"values", values}});
  Scratch scratch(exec, op);
  const std::int64_t count = plan.lists.last;
  Tensor rows = vector_tensor(plan.sources, count);
  const bool has_runs = plan.runs && !Lists::of(plan.lists).have_one_row_each();
  if (has_runs && count > 0 && add_runs(exec, runs_of(op, plan, values, out))) return;
  if (has_runs || plan.source_first > 0) {
    auto* own = scratch.take<std::int64_t>(count);
    if (has_runs) expand_runs(exec, op, plan, numbers_at(own));
    const Tensor absolute = has_runs ? vector_tensor(own, count) : rows;
    const Tensor first = scalar_tensor(DType::i64, static_cast<std::uint64_t>(plan.source_first));
    rows = vector_tensor(own, count);
    if (plan.source_first > 0) map(exec, op, MapOp::sub, rows, {&absolute, &first});
  }
  // It may read and write every row that it is given, so it gets only those of the plan's lists.
  index_add_as(exec, op, rows_of(values, 0, count), rows, DType::i64, rows_of(out, plan.source_first, plan.source_last),
               {.bounds = Bounds::clip});
}

void concatenate(Exec exec, const Level& joined, const Level& a_lists, const Tensor& a, const Level& b_lists,
                 const Tensor& b, const Tensor& out) {
  const char* op = "jagged_apply";
  check_rows(op, a_lists, {"a", a});
  check_rows(op, b_lists, {"b", b});
  check_room(op, joined, {"out", out});
  check_columns(op, {"b", b}, b.extent[0], a);
  check_columns(op, {"out", out}, out.extent[0], a);
  for (const Level& level : {joined, a_lists, b_lists})
    check_memory(op, exec, level, {"out", out}, {{"a", a}, {"b", b}});
  RunJob job({.name = op,
              .lists = Lists::of(joined),
              .operand = {by_row(out), by_row(a), by_row(b)},
              .columns = columns_of({&out, &a, &b}, kFollowOutput)},
             RunJob::concatenated);
  job.a = Lists::of(a_lists);
  job.b = Lists::of(b_lists);
  move_runs(exec, job);
}

}  // namespace serrate::detail
