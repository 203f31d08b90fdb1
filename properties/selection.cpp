// The ops that make new lists from lists.

#include <algorithm>
#include <map>

#include "properties/common/family.hpp"

namespace properties::selection {
namespace {

enum class Maker : std::uint8_t { filter, select, window, head, tail, top_k, unique };

const Record& record_of(Maker maker) {
  constexpr const char* kNames[] = {"filter", "select", "window", "head", "tail", "top_k", "unique"};
  return testbed::record_of(std::string("jagged_") + kNames[static_cast<int>(maker)]);
}

bool sorts(Maker maker) { return maker == Maker::top_k || maker == Maker::unique; }

// What a plan is made from, beside the lists.
struct Choice {
  Maker maker = Maker::filter;
  bool by_mask = false;         // jagged_select, and not by indices
  bool start_per_list = false;  // jagged_window
  bool least = false;           // jagged_top_k
  std::int64_t length = 0;      // or k
  std::int64_t percent = 0;     // indices for jagged_select, per hundred lists
  Bounds bounds = Bounds::check;
  Type mask_type = Type::boolean, index_type = Type::i64;
};

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;
  Choice choice;
  std::int64_t spare_rows = 0;  // beyond those of the new lists
};

Gen<Case> cases(const std::vector<Type>& types, const Gen<Values>& values, const std::vector<Maker>& makers) {
  // Mostly short, and now and then as long as can be.
  const auto lengths = weighted({{15, extents()}, {1, rc::gen::just(INT64_MAX)}});
  const auto choices = build<Choice>(
      set(&Choice::maker, one_of(makers)), set(&Choice::by_mask, once_in(3)), set(&Choice::start_per_list, once_in(2)),
      set(&Choice::least, once_in(2)), set(&Choice::length, lengths), set(&Choice::percent, between(0, 200)),
      set(&Choice::bounds, bounds()), set(&Choice::mask_type, mask_types()), set(&Choice::index_type, integer_types()));
  return build<Case>(set(&Case::basics, basics(types, values)), set(&Case::lists, lists()),
                     set(&Case::columns, columns()), set(&Case::choice, choices),
                     set(&Case::spare_rows, one_of<std::int64_t>({0, 0, 0, 0, 1, 2})));
}

// Adds the lists, and what else the plan is made from. The call that writes the output sees neither.
void add_choice(Call& call, const Case& c, const Jagged& jagged, Role role) {
  const Choice& choice = c.choice;
  const Values& values = c.basics.values;
  const std::size_t before = call.inputs.size();
  call.options = {.bounds = choice.bounds, .length = choice.length, .descending = !choice.least};
  jagged.add_offsets(call);
  if (choice.maker == Maker::filter) {
    jagged.add_rows(call, "mask", values.mask("mask", choice.mask_type, {jagged.rows}), role);
  } else if (choice.maker == Maker::select && choice.by_mask) {
    call.add("mask", values.mask("mask", Type::boolean, {jagged.lists}), role);
    call.faults.insert(call.faults.end(), 2, wrong_shape("mask"));
  } else if (choice.maker == Maker::select) {
    // Few where one list is long, as each might choose that one.
    const std::int64_t per_hundred = c.lists.extra_rows > 0 ? std::min<std::int64_t>(jagged.lists, 2) : jagged.lists;
    const std::int64_t chosen = (per_hundred * choice.percent + 50) / 100;
    const Type type = choice.index_type == Type::u8 ? Type::u16 : choice.index_type;
    call.add("indices", values.indices(type, {chosen}, jagged.lists, choice.bounds), role);
    if (choice.bounds == Bounds::check && chosen > 0)
      call.faults.insert(call.faults.end(), 6, index_outside("indices", jagged.lists, 0, chosen));
  } else if (choice.maker == Maker::window && choice.start_per_list) {
    call.add("start", values.mixed("start", choice.index_type, {jagged.lists}, {-12, 12}), role);
    call.faults.push_back(wrong_shape("start"));
  } else if (choice.maker == Maker::window) {
    call.add_scalar("start", values.mixed("start", Type::i64, {}, {-12, 12}), role);
  }
  for (std::size_t i = before; i < call.inputs.size(); ++i) call.inputs[i].is_unseen = true;
}

// With the plan's own entries and sources.
std::int64_t most_memory(const Call& call, const Choice& choice, const Integers& new_lists) {
  const Integers lists = lists_in(call);
  const std::int64_t elements = lists.back() - lists.front();
  const std::int64_t kept = new_lists.back();
  const std::int64_t plan = 8 * (std::ssize(new_lists) + std::max(kept, std::ssize(new_lists)));
  if (choice.maker == Maker::top_k) {
    const bool keeps_few = choice.length <= 256 && 16 * kept < elements;
    return plan + (keeps_few ? elements + 8 * std::ssize(lists) + 512 * kept : 32 * elements);
  }
  if (choice.maker == Maker::unique) return plan + 49 * elements + 16 * std::ssize(lists);
  // Each row that is added has an index.
  return plan + usual_scratch(call) + (call.options.adds ? 25 * kept + device_batch_scratch() : 0);
}

// Makes a plan and applies it or, if it `adds`, its inverse.
Call plan_call(const std::string& op, const Case& c, bool adds) {
  const Choice& choice = c.choice;
  Call call = c.basics.start(record_of(choice.maker));
  call.op = op;
  call.moves_structs = !sorts(choice.maker) && call.type == Type::u64;
  if (op == "jagged_select") call.form = choice.by_mask ? "by a mask" : "by indices";
  const Jagged jagged(c.lists, sorts(choice.maker) ? Shape{} : c.columns.within(c.basics.budget), c.basics.budget);
  const Array rows = c.basics.values.array("values", call.type, jagged.per_row());
  jagged.add_rows(call, "values", rows);
  add_choice(call, c, jagged, adds ? Role::choice : Role::lookup);
  call.options.adds = adds;

  const Integers new_lists = planned_lists(call);
  const std::int64_t planned = new_lists.back();
  if (adds) {
    call.inputs[0] = {"values", c.basics.values.array("terms", call.type, with_rows(planned, jagged.columns))};
    jagged.add_rows_out(call, rows);
    call.faults.push_back(with_rows_of("values", planned + 1));
  } else {
    add_planned_output(call, {call.type, with_rows(planned, jagged.columns)}, c.spare_rows);
    add_rows_to_spare(call);
  }
  call.most_scratch = most_memory(call, choice, new_lists);

  add_list_faults(call);
  if (planned > 0) call.faults.insert(call.faults.end(), 2, with_rows_of(adds ? "values" : "out", planned - 1));
  if (choice.maker != Maker::filter && choice.maker != Maker::select && choice.maker != Maker::unique)
    call.faults.push_back(with_length_of(-1));
  return c.basics.laid_out(std::move(call));
}

// One short list is chosen again and again.
Call hot_index_add_call(Case c) {
  c.basics = c.basics.repeating();
  c.lists.lengths = {1 + c.spare_rows};
  c.lists.extra_rows = 0;
  c.columns.extents = fitted(c.columns.extents, 2);
  c.choice.by_mask = false;
  c.choice.percent = 100 * c.basics.budget / 4;
  return plan_call("jagged_index_add", c, true);
}

Call rows_call(const Case& c) {
  Call call = c.basics.start(record_of(c.choice.maker));
  call.op = "rows";
  const Jagged near(c.lists, {}, c.basics.budget);
  // The rows must fit the output's type, and a mask would have to reach them.
  const bool may_be_far = size_of(call.type) == 8 && c.choice.maker != Maker::filter;
  add_choice(call, c, may_be_far ? near.far_away() : near, Role::lookup);
  const std::int64_t planned = planned_lists(call).back();
  add_planned_output(call, {call.type, {planned}}, c.spare_rows);
  call.faults.emplace_back([](Call& spoiled, Random&) { reshape(*spoiled.out, {spoiled["out"].shape[0], 1}); });
  if (planned > 0) call.faults.push_back(with_rows_of("out", planned - 1));
  call.results_are_rows = true;
  return c.basics.laid_out(std::move(call));
}

// The second lists are one too many.
void one_list_more(Call& call, Random& /*random*/) {
  reshape(call.argument("b_lists"), {call["b_lists"].shape[0] + 1});
}

Call concat_call(const Case& c) {
  Call call = c.basics.start_moving(testbed::record_of("jagged_concat"));
  const Jagged a = Jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget).named("a_lists");
  const Jagged b = a.second(c.lists, "b_lists");
  a.add_rows(call, "a", c.basics.values.array("a", call.type, a.per_row()));
  b.add_rows(call, "b", c.basics.values.array("b", call.type, b.per_row()));
  a.add_offsets(call);
  b.add_offsets(call);
  const std::int64_t planned = planned_lists(call).back();
  call.add_output({call.type, with_rows(planned + c.spare_rows, a.columns)});
  add_list_faults(call);
  add_rows_to_spare(call, a.name);
  add_rows_to_spare(call, b.name);
  call.faults.emplace_back(one_list_more);
  if (planned > 0) call.faults.push_back(with_rows_of("out", planned - 1));
  return c.basics.laid_out(std::move(call));
}

Call pairs_call(const Record& record, Case c) {
  constexpr std::int64_t kPairsPerRow = 32;
  const bool crosses = record.inputs.size() == 2;
  c.lists.extra_rows %= 100;
  Call call = c.basics.start(record);
  const Jagged a = Jagged(c.lists, {}, c.basics.budget, kPairsPerRow).named("a_lists");
  a.far_away().add_offsets(call);
  if (crosses) a.second(c.lists, "b_lists").far_away().add_offsets(call);
  const Fault too_many_to_count = [](Call& spoiled, Random&) {
    spoiled.argument("a_lists").array = vector_of(Type::i64, {0, std::int64_t{1} << 32});
  };
  call.faults = {crosses ? one_list_more : too_many_to_count};
  add_changed_offsets(call);
  call.results_are_rows = true;
  return c.basics.laid_out(std::move(call));
}

Op with_plan_laws(Op op, const std::vector<Maker>& makers, bool adds = false) {
  const auto drawn = cases(op.types, adds || sorts(makers.front()) ? values_to_fold() : any_values(), makers);
  const auto calls = calls_from(drawn, [name = op.name, adds](const Case& c) { return plan_call(name, c, adds); });
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  if (!adds) return op;
  op.add_ignores_threads(calls);
  op.add_agrees_on_hot_indices(
      calls_from(cases({Type::f32, Type::f64}, values_to_fold(), {Maker::select}), hot_index_add_call));
  return op;
}

Op plan_op(Maker maker, int share, const std::vector<std::string>& forms = {}) {
  return with_plan_laws(op_of(record_of(maker), share, forms), {maker});
}

Op pairs_op(const Record& record) {
  Op op = op_of(record, 4);
  const auto calls = calls_from(cases(op.types, any_values(), {Maker::filter}),
                                [&record](const Case& c) { return pairs_call(record, c); });
  op.add_agrees(calls);
  op.add_refuses(calls);
  return op;
}

std::vector<Op> ops() {
  using enum Maker;
  Op concat = op_of(testbed::record_of("jagged_concat"), 2);
  concat.add_common_laws(calls_from(cases(concat.types, any_values(), {filter}), concat_call));
  Op rows{.name = "rows", .types = OffsetTypes::list(), .share = 8, .takes_lists = true};
  rows.add_common_laws(calls_from(cases(rows.types, any_values(), {filter, select, window}), rows_call));
  const Op apply{.name = "jagged_apply", .types = AnyType::list(), .share = 8, .takes_lists = true};
  return {
      plan_op(filter, 2),
      plan_op(select, 2, {"by indices", "by a mask"}),
      plan_op(window, 2),
      plan_op(head, 8),
      plan_op(tail, 8),
      plan_op(top_k, 2),
      plan_op(unique, 4),
      with_plan_laws(apply, {filter, select, window}),
      with_plan_laws(op_of(testbed::record_of("jagged_index_add"), 2), {filter, filter, select, select, window}, true),
      concat,
      rows,
      pairs_op(testbed::record_of("jagged_pairs")),
      pairs_op(testbed::record_of("jagged_cross"))};
}

}  // namespace
}  // namespace properties::selection

std::vector<properties::Op> properties::selection_ops() { return selection::ops(); }
