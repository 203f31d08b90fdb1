// The records of the ops that make new lists. Each makes its plan and applies it to its first input.

#include <span>
#include <stdexcept>

#include "properties/harness/records.hpp"

namespace harness {
namespace {

using reference::Selection;

Selection selection_of(const Call& c) {
  if (c.op == "jagged_filter") return reference::filter(offsets(c), in(c, 1));
  if (c.op == "jagged_window") return reference::window(offsets(c), in(c, 1), c.length);
  if (c.op == "jagged_top_k") return reference::sorted(in(c, 0), offsets(c), c.variant, c.length);
  if (c.op == "jagged_concat") return reference::concatenation(offsets(c), offsets(c, 1), in(c, 0).shape[0]);
  // jagged_index_add takes a plan of single rows with `variant`, and otherwise one of runs.
  if (c.op == "jagged_index_add" && c.variant) return reference::filter(offsets(c), in(c, 1));
  return reference::select(offsets(c), in(c, 1), bounds(c));
}

library::PlanData plan_of(const Operands& p) {
  const Call& c = p.call;
  const library::Allocate allocate = p.allocator();
  const library::PlanData plan =
      c.op == "jagged_filter" || (c.op == "jagged_index_add" && c.variant)
          ? library::filter_plan(exec(), level(p), p.in[1], allocate)
      : c.op == "jagged_window" ? library::window_plan(exec(), "jagged_window", level(p), p.in[1], c.length, allocate)
      : c.op == "jagged_top_k"  ? library::top_k_plan(exec(), p.in[0], level(p), c.length, {c.variant}, allocate)
                                : library::select_plan(exec(), level(p), p.in[1], c.bounds, allocate);
  return {p.keep(plan.lists), plan.sources, plan.runs, plan.source_first, plan.source_last};
}

Expected expect_applied(const Call& c, const Array& out) {
  Array values = in(c, 0);
  if (c.op == "jagged_concat") {
    values.shape[0] += in(c, 1).shape[0];
    values.bits.insert(values.bits.end(), in(c, 1).bits.begin(), in(c, 1).bits.end());
  }
  const Selection selection = selection_of(c);
  return {.array = reference::with_rows(out, 0, values, selection.rows), .offsets = selection.offsets};
}

Op applied(const char* name, std::vector<Type> types) {
  return {name, "plan", std::move(types),
          [](const Operands& p) { library::apply_plan(exec(), plan_of(p), p.in[0], p.out); }, expect_applied};
}

void run_concat(const Operands& p) {
  const library::Level joined = p.keep(library::concatenated_level(exec(), level(p), level(p, 1), p.allocator()));
  library::concatenate(exec(), joined, level(p), p.in[0], level(p, 1), p.in[1], p.out);
}

Expected expect_added(const Call& c, const Array& out) {
  const Selection selection = selection_of(c);
  Array values = in(c, 0);
  values.shape[0] = std::ssize(selection.rows);
  values.bits.resize(static_cast<std::size_t>(count(values.shape)));
  return {.array = reference::index_add(values, vector_of(Type::i64, selection.rows), 0, reference::Bounds::check, out),
          .offsets = selection.offsets};
}

// The two rows of the output serve as the memory for the pairs.
void run_pairs(const Operands& p) {
  const library::Allocate for_offsets = p.allocator();
  std::int64_t row = -1;
  const auto allocate = [&](std::int64_t count) {
    if (row++ < 0) return for_offsets(count);
    if (count != p.out.extent[1]) throw std::logic_error("it made " + std::to_string(count) + " pairs");
    return reinterpret_cast<std::int64_t*>(p.out.data) + (row - 1) * count;
  };
  p.keep(library::pair_rows(exec(), level(p), p.lists.depth == 2 ? &level(p, 1) : nullptr, allocate).lists);
}

std::pair<Selection, Selection> pairs_of(const Call& c) {
  const Shape other = offsets(c, c.offsets.size() - 1);
  return reference::pairs(offsets(c), c.offsets.size() == 2 ? &other : nullptr);
}

Expected expect_pairs(const Call& c, const Array& /*out*/) {
  const auto [first, second] = pairs_of(c);
  Array both{Type::i64, {2, std::ssize(first.rows)}, {first.rows.begin(), first.rows.end()}};
  both.bits.insert(both.bits.end(), second.rows.begin(), second.rows.end());
  return {.array = both, .offsets = first.offsets};
}

// The output has a row per part. The new lists are the slice of the middle part.
void run_partition(const Operands& p) {
  std::vector<library::Part> parts(static_cast<std::size_t>(p.out.extent[0]));
  library::partition(exec(), level(p), parts.data(), p.call.length);
  const library::Part middle = parts[parts.size() / 2];
  p.keep(library::sliced_level(exec(), level(p), middle.first_list, middle.last_list));
  write_bytes(p.out.data, std::as_bytes(std::span(parts)));
}

Expected expect_partition(const Call& c, const Array& out) {
  const Shape lists = offsets(c);
  const Shape cuts = reference::partition(lists, c.length);
  Array parts{Type::i64, out.shape};
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    for (const std::int64_t n : {cuts[i - 1], cuts[i], lists[cuts[i - 1]], lists[cuts[i]]})
      parts.bits.push_back(static_cast<Bits>(n));
  }
  return {.array = parts, .offsets = {lists.begin() + cuts[c.length / 2], lists.begin() + cuts[c.length / 2 + 1] + 1}};
}

}  // namespace

std::int64_t planned_rows(const Call& call) {
  return std::ssize(call.inputs.empty() ? pairs_of(call).first.rows : selection_of(call).rows);
}

std::vector<Op> plan_ops() {
  return {
      applied("jagged_filter", AllTypes()),
      applied("jagged_select", AllTypes()),
      applied("jagged_window", AllTypes()),
      applied("jagged_top_k", Arithmetic()),
      {"jagged_concat", "plan", AllTypes(), run_concat, expect_applied},
      {.name = "jagged_index_add",
       .family = "plan",
       .types = Arithmetic(),
       .run = [](const Operands& p) { library::add_by_plan(exec(), plan_of(p), p.in[0], p.out); },
       .expect = expect_added,
       .computes = true,
       .updates = true},
      {"jagged_pairs", "pairs", {Type::i64}, run_pairs, expect_pairs},
      {"jagged_cross", "pairs", {Type::i64}, run_pairs, expect_pairs},
      {"jagged_partition", "partition", {Type::i64}, run_partition, expect_partition},
  };
}

}  // namespace harness
