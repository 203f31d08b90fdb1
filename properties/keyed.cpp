// The plans over keys and samples, the dense filter, the merging of two levels, and distinct values. All are exact.

#include "reference/keyed.hpp"

#include <algorithm>

#include "properties/common/family.hpp"

namespace properties::keyed {
namespace {

struct Case {
  Basics basics;
  Lists lists;
  std::int64_t key_count = 1, chosen = 0;
  Bounds bounds = Bounds::check;
};

Gen<Case> cases(const std::vector<Type>& types) {
  return build<Case>(set(&Case::basics, basics(types, values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::key_count, between(0, 5)), set(&Case::chosen, between(0, 7)),
                     set(&Case::bounds, bounds()));
}

void expect_plan(Call& call, const reference::Plan& plan) {
  call.add_output({Type::i64, {plan.offsets.back()}});
  call.expect = [plan](const Call&, const Array& out) { return computed(out.type, reference::rows(plan)); };
  call.expected_returned = {{"entries_of(exec, plan.offsets())", plan.offsets}};
}

std::string plan_source(const std::string& making) {
  return "const serrate::Plan plan = serrate::" + making + ";\nplan.rows(exec, out);";
}

void set_key_count(Call& call, std::int64_t key_count, Bounds bounds) {
  call.run = for_types<IntegerTypes>([=]<class T>(const auto& exec, T, Arguments& in) {
    const serrate::Offsets lists = lists_of(exec, in);
    const auto chosen = view<T>(exec, in["indices"]);
    show_plan(exec,
              in.call.op == "permute_keys" ? serrate::permute_keys(exec, lists, key_count, chosen, bounds)
                                           : serrate::select_samples(exec, lists, key_count, chosen, bounds),
              in);
  });
  call.source =
      plan_source(call.op + "(exec, lists, " + std::to_string(key_count) + ", indices, " + source_of(bounds) + ")");
}

Call keyed_call(const Case& c, bool by_key) {
  Call call = c.basics.start(by_key ? "permute_keys" : "select_samples");
  const std::int64_t lists = Jagged(c.lists, {}, c.basics.budget).lists;
  const std::int64_t samples = c.key_count == 0 ? 0 : std::min<std::int64_t>(lists / c.key_count, 100);
  const Jagged jagged(c.lists, 0, samples * c.key_count, c.basics.budget / 4, {});
  // Without keys, nothing says how many samples there are, so any may be chosen.
  const bool takes_any = !by_key && c.key_count == 0;
  const std::int64_t extent = by_key ? c.key_count : takes_any ? 100 : samples, chosen = extent > 0 ? c.chosen : 0;
  jagged.add_offsets(call);
  call.add("indices", c.basics.values.indices(call.type, {chosen}, extent, c.bounds), Role::choice);
  const auto definition = by_key ? reference::permute_keys : reference::select_samples;
  expect_plan(call, definition(jagged.entries, c.key_count, indices(as_signed(call["indices"], extent, c.bounds)),
                               for_reference(c.bounds)));
  set_key_count(call, c.key_count, c.bounds);
  const Integers bad_counts = jagged.lists > 0 ? Integers{-1, 0, jagged.lists + 1} : Integers{-1};
  for (const std::int64_t bad : bad_counts)
    call.faults.emplace_back([bad, bounds = c.bounds](Call& spoiled, Random&) { set_key_count(spoiled, bad, bounds); });
  if (by_key && c.key_count == 0) call.faults.push_back(with_rows_of("indices", 1));
  if (jagged.is_made) call.faults.push_back(applied_to_more_rows(jagged.rows));
  add_changed_offsets(call);
  call.faults.emplace_back([chosen](Call& spoiled, Random&) { reshape(spoiled.argument("indices"), {chosen, 1}); });
  if (c.bounds == Bounds::check && chosen > 0 && !takes_any)
    call.faults.insert(call.faults.end(), 4, index_outside("indices", extent, 0, chosen));
  return c.basics.laid_out(std::move(call));
}

Call filter_call(const Case& c) {
  Call call = c.basics.start("filter");
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  call.add("mask", c.basics.values.mask("mask", call.type, {rows}), Role::choice);
  expect_plan(call, reference::filter(mask(call["mask"])));
  call.run = for_types<Masks>([]<class T>(const auto& exec, T, Arguments& in) {
    show_plan(exec, serrate::filter(exec, view<T>(exec, in["mask"])), in);
  });
  call.source = plan_source("filter(exec, mask)");
  call.faults.emplace_back([rows](Call& spoiled, Random&) { reshape(spoiled.argument("mask"), {rows, 1}); });
  call.faults.push_back(applied_to_more_rows(rows));
  return c.basics.laid_out(std::move(call));
}

Call flatten_call(const Case& c) {
  Call call = c.basics.start("jagged_flatten");
  const Jagged outer(c.lists, {}, c.basics.budget / 4);
  const Jagged inner(c.lists, 1, outer.rows, c.basics.budget, {});
  outer.add_offsets(call, "outer");
  inner.add_offsets(call, "inner");
  call.run = untyped([](const auto& exec, Arguments& in) {
    in.returned = {
        entries_of(exec, serrate::jagged_flatten(exec, lists_of(exec, in, "outer"), lists_of(exec, in, "inner")))};
  });
  call.source = "const serrate::Offsets merged = serrate::jagged_flatten(exec, outer, inner);";
  call.expected_returned = {{"entries_of(exec, merged)", reference::jagged_flatten(outer.entries, inner.entries)}};
  call.faults.emplace_back(
      [lists = inner.lists](Call& spoiled, Random&) { end_at(spoiled.argument("outer"), lists + 1); });
  add_rows_to_spare(call, "outer");
  add_changed_offsets(call);
  return c.basics.laid_out(std::move(call));
}

// The distinct values are copied to the output.
Call unique_call(const Case& c) {
  Call call = c.basics.start("unique");
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  call.add("values", c.basics.values.array("values", call.type, {rows}), Role::choice);
  const reference::Unique found = reference::unique(reals(call["values"]));
  call.add_output({call.type, {std::ssize(found.first)}});
  call.run = for_types<Sortable>([]<class T>(const auto& exec, T, Arguments& in) {
    const auto distinct = serrate::unique(exec, view<T>(exec, in["values"]));
    serrate::cast(exec, distinct.values, view<T>(exec, in["out"]));
    exec.fence();
    in.returned = {integers_in(distinct.first), integers_in(distinct.counts), integers_in(distinct.inverse)};
  });
  call.source = "const auto distinct = serrate::unique(exec, values);\nserrate::cast(exec, distinct.values, out);";
  call.expect = [found](const Call& made, const Array& out) {
    return moved(out.type, reference::take(patterns(made["values"]), reference::tensor_of(found.first)));
  };
  call.expected_returned = {{"integers_in(distinct.first)", found.first},
                            {"integers_in(distinct.counts)", found.counts},
                            {"integers_in(distinct.inverse)", found.inverse}};
  call.faults.emplace_back([rows](Call& spoiled, Random&) { reshape(spoiled.argument("values"), {rows, 1}); });
  call.most_scratch = (64 + 8) * rows + 24 * std::ssize(found.first);  // with the result
  return c.basics.laid_out(std::move(call));
}

Op op_of(const std::string& name, const std::vector<Type>& types, const std::function<Call(const Case&)>& call_of) {
  Op op{.name = name, .types = types, .share = 4};
  const auto calls = calls_from(cases(types), call_of);
  op.add_agrees(calls);
  op.add_refuses(calls);
  if (name == "unique") op.add_bounds_scratch(calls);
  return op;
}

std::vector<Op> ops() {
  return {op_of("permute_keys", IntegerTypes::list(), [](const Case& c) { return keyed_call(c, true); }),
          op_of("select_samples", IntegerTypes::list(), [](const Case& c) { return keyed_call(c, false); }),
          op_of("filter", Masks::list(), filter_call), op_of("jagged_flatten", {Type::i64}, flatten_call),
          op_of("unique", Sortable::list(), unique_call)};
}

}  // namespace
}  // namespace properties::keyed

std::vector<properties::Op> properties::keyed_ops() { return keyed::ops(); }
