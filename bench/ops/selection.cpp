// The sorts, and the ops that make new lists. Each of those makes its plan and applies it to its first input.

#include "reference/selection.hpp"

#include <span>
#include <stdexcept>

#include "bench/ops/bounds.hpp"
#include "bench/ops/records.hpp"

namespace bench {
namespace {

ref::Plan plan_of(const Call& c) {
  if (c.op == "jagged_filter") return ref::jagged_filter(lists(c), in<bool>(c, 1));
  if (c.op == "jagged_window") return ref::jagged_window(lists(c), in<Integer>(c, 1), c.length);
  if (c.op == "jagged_top_k") return ref::jagged_top_k(in<Real>(c, 0), lists(c), c.length, c.descending);
  if (c.op == "jagged_select" || c.op == "jagged_index_add") return ref::jagged_select(lists(c), in<Integer>(c, 1));
  throw std::logic_error(c.op + " makes no plan");
}

ref::Pairs pairs_of(const Call& c) {
  return c.op == "jagged_cross" ? ref::jagged_cross(lists(c), lists(c, 1)) : ref::jagged_pairs(lists(c));
}

library::PlanData usable(library::PlanData plan) {
  plan.lists = in_this_space(plan.lists);
  return plan;
}

library::PlanData filter_plan(const Operands& p) {
  return library::filter_plan(exec(), level(p), p.in[1], p.allocator());
}

library::PlanData select_plan(const Operands& p) {
  return library::select_plan(exec(), level(p), p.in[1], p.call.bounds, p.allocator());
}

library::PlanData window_plan(const Operands& p) {
  return library::window_plan(exec(), "jagged_window", level(p), p.in[1], p.call.length, p.allocator());
}

library::PlanData top_k_plan(const Operands& p) {
  return library::top_k_plan(exec(), p.in[0], level(p), p.call.length, {.largest = p.call.descending}, p.allocator());
}

Op applied(const char* name, library::PlanData (*make)(const Operands&)) {
  return {name, "plan", [make](const Operands& p) { library::apply_plan(exec(), usable(make(p)), p.in[0], p.out); },
          [](const Call& c) { return exactly(c, ref::jagged_apply(plan_of(c), in<Pattern>(c, 0))); }};
}

void run_concat(const Operands& p) {
  const library::Level joined = library::concatenated_level(exec(), level(p), level(p, 1), p.allocator());
  library::concatenate(exec(), in_this_space(joined), level(p), p.in[0], level(p, 1), p.in[1], p.out);
}

Expected expect_concat(const Call& c) {
  return exactly(c, ref::jagged_apply(ref::jagged_concat(lists(c), lists(c, 1)), in<Pattern>(c, 0), in<Pattern>(c, 1)));
}

// The two rows of the output serve as the memory for the pairs. The library asks for that of their offsets first.
void run_pairs(const Operands& p) {
  const library::Allocate for_offsets = p.allocator();
  std::int64_t requests = 0;
  const auto allocate = [&](std::int64_t count) {
    const std::int64_t row = requests++ - 1;
    if (row < 0) return for_offsets(count);
    if (count != p.out.extent[1]) throw std::logic_error("it made " + std::to_string(count) + " pairs");
    return reinterpret_cast<std::int64_t*>(p.out.data) + row * count;
  };
  library::pair_rows(exec(), level(p), p.lists.depth == 2 ? &level(p, 1) : nullptr, allocate);
}

Expected expect_pairs(const Call& c) {
  const ref::Pairs pairs = pairs_of(c);
  Array both{Type::i64, {2, std::ssize(pairs.first)}, {pairs.first.begin(), pairs.first.end()}};
  both.bits.insert(both.bits.end(), pairs.second.begin(), pairs.second.end());
  return {.array = both};
}

// The output has a row per part.
void run_partition(const Operands& p) {
  std::vector<library::Part> parts(static_cast<std::size_t>(p.call.length));
  library::partition(exec(), level(p), parts.data(), p.call.length);
  write_bytes(p.out.data, std::as_bytes(std::span(parts)));
}

Expected expect_partition(const Call& c) {
  Array rows{Type::i64, {c.length, 4}};
  for (const ref::Part& part : ref::jagged_partition(lists(c), c.length)) {
    for (const Integer field : {part.first_list, part.last_list, part.first_row, part.last_row})
      rows.bits.push_back(field);
  }
  return {.array = rows};
}

void run_from_lengths(const Operands& p) {
  library::scanned_level(exec(), p.in[0], [&](std::int64_t) { return reinterpret_cast<std::int64_t*>(p.out.data); });
}

}  // namespace

std::int64_t planned_rows(const Call& call) {
  if (call.op == "jagged_concat") return lists(call).back() + lists(call, 1).back();
  return op_named(call.op).family == "pairs" ? pairs_of(call).lists.back() : plan_of(call).offsets.back();
}

void add_sort_ops(std::vector<Op>& all) {
  all.push_back({"jagged_sort", "sort",
                 [](const Operands& p) { library::jagged_sort(exec(), p.in[0], level(p), p.out, {p.call.descending}); },
                 [](const Call& c) { return exactly(c, ref::jagged_sort(in<Real>(c, 0), lists(c), c.descending)); }});
  all.push_back(
      {"jagged_argsort", "sort",
       [](const Operands& p) { library::jagged_argsort(exec(), p.in[0], level(p), p.out, {p.call.descending}); },
       [](const Call& c) { return exactly(c, ref::jagged_argsort(in<Real>(c, 0), lists(c), c.descending)); }});
}

void add_selection_ops(std::vector<Op>& all) {
  all.push_back(applied("jagged_filter", filter_plan));
  all.push_back(applied("jagged_select", select_plan));
  all.push_back(applied("jagged_window", window_plan));
  all.push_back(applied("jagged_top_k", top_k_plan));
  all.push_back({"jagged_concat", "plan", run_concat, expect_concat});
  all.push_back({.name = "jagged_index_add",
                 .family = "plan",
                 .run = [](const Operands& p) { library::add_by_plan(exec(), usable(select_plan(p)), p.in[0], p.out); },
                 .expect = expect_jagged_index_add,
                 .updates = true});
  all.push_back({"jagged_pairs", "pairs", run_pairs, expect_pairs});
  all.push_back({"jagged_cross", "pairs", run_pairs, expect_pairs});
  all.push_back({"jagged_partition", "partition", run_partition, expect_partition});
  all.back().checks_hand_loop = false;  // among empty lists it may cut elsewhere
  all.push_back({"from_lengths", "offsets", run_from_lengths, [](const Call& c) {
                   return Expected{.array = vector_of(Type::i64, ref::from_lengths(integers_of(array(c, 0))))};
                 }});
}

}  // namespace bench
