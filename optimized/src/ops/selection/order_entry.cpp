// The plans that sort or group rows.

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/offsets/levels.hpp"
#include "ops/selection/selection.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

PlanData top_k_plan(Exec exec, const Tensor& values, const Level& lists, std::int64_t k, TopKOptions options,
                    const Allocate& allocate) {
  const char* op = "jagged_top_k";
  check_reach(op, exec, lists);
  check_count(op, "k", k);
  check_rank(op, {"values", values}, 1);
  check_rows(op, lists, {"values", values});
  check_size(op, {"values", values});
  const Measure head{.kind = Measure::window, .a = Lists::of(lists), .length = k};
  const Level kept = measured_level(exec, op, head, lists.size, allocate(lists.size + 1));
  std::int64_t* sources = allocate(kept.last);
  sort(exec, {.name = op,
              .lists = Lists::of(lists),
              .values = by_row(values),
              .descending = options.largest,
              .result = Sorting::rows,
              .kept = Lists::of(kept),
              .out = numbers_at(sources)});
  return when_ready(exec, op, plan_of_rows(kept, sources, head.a));
}

PlanData group_plan(Exec exec, const Level* lists, const Tensor& keys, std::int64_t count, const Allocate& allocate) {
  const char* op = lists != nullptr ? "jagged_transpose" : "group_by_key";
  const char* name = lists != nullptr ? "entries" : "keys";
  check_rank(op, {name, keys}, 1);
  check_size(op, {name, keys});
  check_count(op, "count", count);
  if (count > kMostLists) fail(op, "the size of ", count, " lists overflows 64 bits");
  if (lists != nullptr) {
    check_unchanged(op, exec, *lists);
    check_rows(op, *lists, {name, keys});
  }
  const Tensor used = lists != nullptr ? rows_of(keys, lists->first, lists->last) : keys;
  const WideIndices wide(exec, op, {name, used}, nullptr);
  const Grouping job{
      .name = op, .keys = {name, *wide}, .first_row = lists != nullptr ? lists->first : 0, .count = count};
  if (!use_teams(exec) && job.rows() <= UINT32_MAX) return host_group(exec, job, allocate);
  return portable_group(exec, job, allocate);
}

PlanData unique_plan(Exec exec, const Tensor& values, const Level& lists, const Allocate& allocate) {
  const char* op = "jagged_unique";
  check_reach(op, exec, lists);
  check_rank(op, {"values", values}, 1);
  check_rows(op, lists, {"values", values});
  check_size(op, {"values", values});
  const Lists all = Lists::of(lists);
  Scratch scratch(exec, op);
  auto* entries = scratch.take<std::int64_t>(all.size + 1);
  auto* sorted = scratch.take<std::int64_t>(all.total());
  auto* is_new = scratch.take<bool>(all.total());
  const Lists places = Lists::of(rebased_level(exec, lists, [=](std::int64_t) { return entries; }));
  sort(exec, {.name = op,
              .lists = all,
              .values = by_row(values),
              .descending = false,
              .result = Sorting::rows,
              .kept = places,
              .out = numbers_at(sorted)});
  const SortedRows job{.name = op, .lists = places, .values = by_row(values), .sorted = sorted};
  mark_new_values(exec, job, is_new);

  std::int64_t* sources = nullptr;  // the filter asks for them last
  const PlanData kept = filter_rows(exec, op, places, vector_tensor(is_new, DType::boolean, all.total()),
                                    [&](std::int64_t count) { return sources = allocate(count); });
  look_up_rows(exec, job, sources, kept.lists.last);
  return when_ready(exec, op, plan_of_rows(kept.lists, sources, all));
}

}  // namespace serrate::detail
