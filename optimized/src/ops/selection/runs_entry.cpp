// The plans that take a run of rows for each new list.

#include <algorithm>
#include <optional>

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

PlanData runs_plan(Exec exec, const char* op, Measure measure, std::int64_t count, const Allocate& allocate) {
  std::int64_t* entries = allocate(count + 1);
  measure.starts = allocate(count);
  return {.lists = measured_level(exec, op, measure, count, entries),
          .sources = measure.starts,
          .runs = true,
          .source_first = measure.a.first,
          .source_last = measure.a.last};
}

}  // namespace

PlanData select_plan(Exec exec, const Level& lists, const Tensor& choice, Bounds bounds, const Allocate& allocate) {
  const char* op = "jagged_select";
  const Argument argument{is_mask(choice.dtype) ? "mask" : "indices", choice};
  check_reach(op, exec, lists);
  check_rank(op, argument, 1);
  check_size(op, argument);
  std::optional<WideIndices> wide;
  Tensor indices = is_mask(choice.dtype) ? choice : *wide.emplace(exec, op, argument, nullptr);
  Scratch scratch(exec, op);
  if (is_mask(choice.dtype)) {
    check_shape(op, argument, {&lists.size, 1});
    const PlanData chosen =
        filter_into(exec, op, Lists::even(1, lists.size), choice, scratch.take<std::int64_t>(2 + lists.size));
    indices = vector_tensor(chosen.sources, chosen.lists.last);
    bounds = Bounds::clip;
  }
  // With bytes for elements, an offset along the axis is the list's number.
  const Tensor numbered = vector_tensor(nullptr, DType::u8, lists.size);
  const Axis axis = checked_axis(exec, op, {"the lists", numbered}, 0, indices, bounds, indices.extent[0] > 0);
  const Measure measure{.kind = Measure::select, .a = Lists::of(lists), .numbers = entries_of(indices), .choice = axis};
  return runs_plan(exec, op, measure, indices.extent[0], allocate);
}

PlanData keyed_plan(Exec exec, Keyed chosen, const Level& lists, std::int64_t key_count, const Tensor& given,
                    Bounds bounds, const Allocate& allocate) {
  const bool by_key = chosen == Keyed::keys;
  const char* op = by_key ? "permute_keys" : "select_samples";
  const Argument argument{by_key ? "keys" : "samples", given};
  check_reach(op, exec, lists);
  check_rank(op, argument, 1);
  check_size(op, argument);
  if (key_count < 0 || (key_count == 0 ? lists.size : lists.size % key_count) != 0)
    fail(op, "key_count is ", key_count, ", but must not be negative, and must divide the ", lists.size, " lists");
  // Without keys there is no telling how many samples the batch has, so any will do.
  const bool is_checked = by_key || key_count > 0;
  const std::int64_t samples = key_count > 0 ? lists.size / key_count : 0, taken = is_checked ? given.extent[0] : 0;
  std::int64_t count = 0;
  if (__builtin_mul_overflow(taken, by_key ? samples : key_count, &count) || count > kMostLists)
    fail(op, "the size of the new lists overflows 64 bits");
  const Tensor used = rows_of(given, 0, taken);
  const WideIndices indices(exec, op, {argument.name, used}, nullptr);
  const Tensor numbered = vector_tensor(nullptr, DType::u8, by_key ? key_count : samples);
  const Measure measure{.kind = by_key ? Measure::select_keys : Measure::select_samples,
                        .a = Lists::of(lists),
                        .numbers = entries_of(*indices),
                        .choice = checked_axis(exec, op, {by_key ? "the batch's keys" : "each key's samples", numbered},
                                               0, *indices, bounds, taken > 0),
                        .samples = samples,
                        .new_samples = Divisor(std::max<std::int64_t>(by_key ? samples : taken, 1))};
  return runs_plan(exec, op, measure, count, allocate);
}

PlanData window_plan(Exec exec, const char* op, const Level& lists, const Tensor& start, std::int64_t length,
                     const Allocate& allocate) {
  check_reach(op, exec, lists);
  check_count(op, "length", length);
  Measure measure{.kind = Measure::window, .a = Lists::of(lists), .length = length};
  std::optional<WideIndices> wide;
  if (start.is_scalar) {
    measure.start = static_cast<std::int64_t>(start.scalar);
  } else {
    check_shape(op, {"start", start}, {&lists.size, 1});
    check_size(op, {"start", start});
    measure.kind = Measure::window_per_list;
    measure.numbers = entries_of(*wide.emplace(exec, op, Argument{"start", start}, nullptr));
  }
  return runs_plan(exec, op, measure, lists.size, allocate);
}

}  // namespace serrate::detail
