// The plans that keep some rows.

#include <utility>

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/offsets/levels.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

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

}  // namespace serrate::detail
