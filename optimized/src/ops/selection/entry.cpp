// The entry points that make plans.

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/offsets/levels.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/selection/selection.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {
namespace {

void check_two_levels(const char* op, Exec exec, const Level& a, const Level& b) {
  check_reach(op, exec, a);
  check_reach(op, exec, b);
  if (a.size != b.size) fail(op, "a has ", a.size, " lists, but b has ", b.size);
}

PlanData plain_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate) {
  Scratch scratch(exec, op);
  auto* lengths = scratch.take<std::int64_t>(lists.size);
  count_kept_plainly(exec, op, lists, mask, lengths);
  std::int64_t* entries = allocate(lists.size + 1);
  const Level kept = scanned_level_as(exec, op, vector_tensor(lengths, lists.size), entries);
  std::int64_t* sources = allocate(kept.last);
  if (kept.last > 0) write_kept_plainly(exec, op, lists, mask, entries, sources);
  return plan_of_rows(kept, sources, lists);
}

PlanData runs_plan(Exec exec, const char* op, Measure measure, std::int64_t count, const Allocate& allocate) {
  std::int64_t* entries = allocate(count + 1);
  measure.starts = allocate(count);
  return {.lists = measured_level(exec, op, measure, count, entries),
          .sources = measure.starts,
          .runs = true,
          .source_first = measure.a.first,
          .source_last = measure.a.last};
}

// So that other instances may use the plan.
template <class Made>
Made when_ready(Exec exec, const char* op, const Made& made) {
  fence(exec, op);
  return made;
}

}  // namespace

PlanData filter_rows(Exec exec, const char* op, const Lists& lists, Tensor mask, const Allocate& allocate) {
  mask.dtype = DType::boolean;
  if (use_simd(exec)) return host_filter(exec, op, lists, mask, allocate);
  if (use_teams(exec) && lists.size > 0) return team_filter(exec, op, lists, mask, allocate);
  return plain_filter(exec, op, lists, mask, allocate);
}

PlanData filter_into(Exec exec, const char* op, const Lists& lists, const Tensor& mask, std::int64_t* memory) {
  return filter_rows(exec, op, lists, mask, [&](std::int64_t count) { return std::exchange(memory, memory + count); });
}

PlanData dense_filter_plan(Exec exec, const Tensor& mask, const Allocate& allocate) {
  const char* op = "filter";
  check_rank(op, {"mask", mask}, 1);
  check_size(op, {"mask", mask});
  return filter_rows(exec, op, Lists::even(1, mask.extent[0]), mask, allocate);
}

PlanData filter_plan(Exec exec, const Level& lists, const Tensor& mask, const Allocate& allocate) {
  const char* op = "jagged_filter";
  check_reach(op, exec, lists);
  check_rank(op, {"mask", mask}, 1);
  check_rows(op, lists, {"mask", mask});
  check_size(op, {"mask", mask});
  return filter_rows(exec, op, Lists::of(lists), mask, allocate);
}

PlanData answered_plan(Exec exec, const Level& lists, const Allocate& allocate,
                       const std::function<void(Answers)>& ask) {
  const char* op = "jagged_filter";
  const Lists all = Lists::of(lists);
  Scratch scratch(exec, op);
  const Tensor words = vector_tensor(scratch.take<std::int64_t>(words_for(all)), words_for(all));
  const Tensor zero = scalar_tensor(DType::i64, 0);
  map(exec, op, MapOp::copy, words, {&zero});
  const Answers answers{.words = reinterpret_cast<std::uint64_t*>(words.data), .first_row = all.first};
  ask(answers);
  if (use_simd(exec)) return host_plan_of_answers(exec, op, all, answers, allocate);
  return when_ready(exec, op, portable_plan_of_answers(exec, op, all, answers, allocate));
}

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

Level flattened_level(Exec exec, const Level& outer, const Level& inner, const Allocate& allocate) {
  const char* op = "jagged_flatten";
  check_reach(op, exec, outer);
  check_reach(op, exec, inner);
  if (outer.last > inner.size)
    fail(op, "the last offset of outer, entry ", outer.size, ", is ", outer.last, ", but inner has ", inner.size,
         " lists");
  if (outer.rows != kAnyRows && outer.rows != inner.size)
    fail(op, "outer was made for ", outer.rows, " lists, but inner has ", inner.size, "; pass a slice of just those");
  if (inner.size == 0 && inner.first == 0) return uniform_level(exec, outer.size, 0, allocate);
  std::int64_t* entries = allocate(outer.size + 1);
  Level merged = measured_level(exec, op, {.kind = Measure::flatten, .a = Lists::of(outer), .b = Lists::of(inner)},
                                outer.size, entries);
  merged.first = outer.first == 0 ? inner.first : sliced_level(exec, inner, outer.first, outer.first).first;
  if (merged.first == 0) return merged;
  merged.last += merged.first;
  const Tensor all = vector_tensor(entries, outer.size + 1),
               first = scalar_tensor(DType::i64, static_cast<std::uint64_t>(merged.first));
  map(exec, op, MapOp::add, all, {&all, &first});
  return when_ready(exec, op, merged);
}

Level concatenated_level(Exec exec, const Level& a, const Level& b, const Allocate& allocate) {
  const char* op = "jagged_concat";
  check_two_levels(op, exec, a, b);
  if (a.last - a.first > INT64_MAX - (b.last - b.first)) fail(op, "the number of elements overflows 64 bits");
  const Measure measure{.kind = Measure::concatenate, .a = Lists::of(a), .b = Lists::of(b)};
  return measured_level(exec, op, measure, a.size, allocate(a.size + 1));
}

PairData pair_rows(Exec exec, const Level& a, const Level* b, const Allocate& allocate) {
  const bool within = b == nullptr;
  const char* op = within ? "jagged_pairs" : "jagged_cross";
  const Level& other = within ? a : *b;
  check_two_levels(op, exec, a, other);
  const auto check_fits = [&](std::int64_t count, std::int64_t times) {
    if (__builtin_mul_overflow(count, times, &count)) fail(op, "the size of the pairs overflows 64 bits");
  };
  check_fits(a.max_length, other.max_length);
  const Measure measure{.kind = within ? Measure::pairs : Measure::cross, .a = Lists::of(a), .b = Lists::of(other)};
  const Level pairs = measured_level(exec, op, measure, a.size, allocate(a.size + 1));
  check_fits(pairs.last, 2 * sizeof(std::int64_t));
  const Pairing job{.name = op,
                    .pairs = Lists::of(pairs),
                    .a = measure.a,
                    .b = measure.b,
                    .within = within,
                    .first = allocate(pairs.last),
                    .second = allocate(pairs.last)};
  const auto write_pairs = use_simd(exec) ? host_pair_rows : portable_pair_rows;
  if (pairs.last > 0) write_pairs(exec, job);
  return when_ready(exec, op, PairData{.lists = pairs, .first = job.first, .second = job.second});
}

}  // namespace serrate::detail
