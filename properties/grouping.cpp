// The ops that start from a key per row. All results but sums of floating weights are exact.

#include <algorithm>

#include "properties/common/family.hpp"
#include "reference/selection.hpp"

namespace properties::grouping {
namespace {

struct Case {
  Basics basics;
  Lists lists;  // whose rows have the keys
  std::int64_t count = 0;
  Type key_type = Type::i64;
  bool writes_float = false;  // for 16-bit weights
};

Gen<Case> cases(const std::vector<Type>& types, const Gen<Values>& values) {
  return build<Case>(set(&Case::basics, basics(types, values)), set(&Case::lists, lists()),
                     set(&Case::count, extents()), set(&Case::key_type, integer_types()),
                     set(&Case::writes_float, once_in(3)));
}

// Adds a key for each row, of which [first, last) are used. Returns the count.
std::int64_t add_keys(Call& call, const Case& c, Type type, std::int64_t rows, std::int64_t first, std::int64_t last) {
  const std::int64_t count = std::clamp<std::int64_t>(c.count, last > first ? 1 : 0, c.basics.budget);
  Array keys = c.basics.values.keys(type, rows, count);
  std::fill(keys.bits.begin(), keys.bits.begin() + first, all_bits(type));
  std::fill(keys.bits.begin() + last, keys.bits.end(), all_bits(type));
  call.add("keys", keys, Role::choice);
  call.faults.emplace_back([rows](Call& spoiled, Random&) { reshape(spoiled.argument("keys"), {rows, 1}); });
  if (last > first) call.faults.insert(call.faults.end(), 6, key_outside("keys", count, first, last));
  return count;
}

void set_count(Call& call, std::int64_t count) {
  call.run = for_types<IntegerTypes>([count]<class T>(const auto& exec, T, Arguments& in) {
    const auto keys = view<T>(exec, in["keys"]);
    const serrate::Plan plan = in.call.has("lists") ? serrate::jagged_transpose(exec, lists_of(exec, in), keys, count)
                                                    : serrate::group_by_key(exec, keys, count);
    show_plan(exec, plan, in);
  });
  call.source = "const serrate::Plan plan = serrate::" + call.op + "(exec, " + (call.has("lists") ? "lists, " : "") +
                "keys, " + std::to_string(count) + ");\nplan.rows(exec, out);";
}

Call grouping_call(const Case& c, bool transposes) {
  Call call = c.basics.start(transposes ? "jagged_transpose" : "group_by_key");
  const Jagged jagged(c.lists, {}, c.basics.budget);
  const Integers used = transposes ? jagged.entries : Integers{0, jagged.rows};
  if (transposes) jagged.add_offsets(call);
  const std::int64_t count = add_keys(call, c, call.type, jagged.rows, used.front(), used.back());
  const reference::Indices keys = indices(as_signed(call["keys"], INT64_MAX, Bounds::clip));
  const reference::Plan plan =
      transposes ? reference::jagged_transpose(used, keys, count) : reference::group_by_key(keys, count);
  call.add_output({Type::i64, {plan.offsets.back()}});
  set_count(call, count);
  call.expect = [plan](const Call&, const Array& out) { return computed(out.type, reference::rows(plan)); };
  call.expected_returned = {{"entries_of(exec, plan.offsets())", plan.offsets}};
  call.faults.emplace_back(
      [](Call& spoiled, Random& random) { set_count(spoiled, random.below(2) == 0 ? -1 : INT64_MAX); });
  if (transposes && used.back() > 0) call.faults.push_back(with_rows_of("keys", used.back() - 1));
  if (transposes) add_rows_to_spare(call);
  if (!transposes || jagged.is_made) call.faults.push_back(applied_to_more_rows(jagged.rows));
  add_changed_offsets(call);
  // The plan's own 8 bytes for each row and list, and then the scratch.
  call.most_scratch = (8 + 36) * jagged.rows + (8 + 4) * count;
  return c.basics.laid_out(std::move(call));
}

Call counting_call(const Case& c) {
  Call call = c.basics.start("bincount");
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  const std::int64_t count = add_keys(call, c, c.key_type, rows, 0, rows);
  call.add_output({call.type, {count}});
  call.run = for_types<Indices>([]<class T>(const auto& exec, T, Arguments& in) {
    with_view(IntegerTypes{}, exec, in["keys"],
              [&](const auto& keys) { serrate::bincount(exec, keys, view<T>(exec, in["out"])); });
  });
  call.set_source();
  call.expect = [count](const Call& made, const Array& out) {
    return computed(out.type, reference::bincount(indices(made["keys"]), count));
  };
  call.most_scratch = 12 * rows + 4 * count;
  return c.basics.laid_out(std::move(call));
}

Call weighted_call(const Case& c) {
  Call call = c.basics.start("bincount");
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  const std::int64_t count = add_keys(call, c, c.basics.index_type(c.key_type), rows, 0, rows);
  call.add("weights", c.basics.values.array("weights", call.type, {rows}));
  call.add_output({same_or_float(call.type, c.writes_float), {count}});
  call.run = for_types<Arithmetic>([]<class T>(const auto& exec, T, Arguments& in) {
    with_indices<T>(exec, in["keys"], [&](const auto& keys) {
      with_same_or_float<T>(exec, in["out"],
                            [&](const auto& out) { serrate::bincount(exec, keys, view<T>(exec, in["weights"]), out); });
    });
  });
  call.set_source();
  call.expect = [count](const Call& made, const Array& out) {
    return added_to(filled(out.type, out.shape), made["weights"], [&](const auto& weights, const auto& /*zeros*/) {
      return reference::bincount(indices(made["keys"]), weights, count);
    });
  };
  call.faults.push_back(wrong_shape("weights"));
  call.op = "weighted_bincount";
  return c.basics.laid_out(std::move(call));
}

Call hot_bins_call(Case c) {
  c.basics = c.basics.repeating();
  c.lists.lengths = {1};
  c.lists.extra_rows = c.basics.budget / 2;
  return weighted_call(c);
}

Op grouping_op(const std::string& name, bool transposes) {
  Op op{.name = name, .types = IntegerTypes::list(), .share = 4};
  const auto calls =
      calls_from(cases(op.types, any_values()), [=](const Case& c) { return grouping_call(c, transposes); });
  op.add_agrees(calls);
  op.add_refuses(calls);
  op.add_bounds_scratch(calls);
  return op;
}

std::vector<Op> ops() {
  Op counts{.name = "bincount", .types = Indices::list(), .share = 4};
  const auto counting = calls_from(cases(counts.types, any_values()), counting_call);
  counts.add_common_laws(counting);
  counts.add_bounds_scratch(counting);

  Op sums{.name = "weighted_bincount", .types = Arithmetic::list(), .share = 4};
  const auto weighing = calls_from(cases(sums.types, values_to_fold()), weighted_call);
  sums.add_common_laws(weighing);
  sums.add_ignores_threads(weighing);
  sums.add_agrees_on_hot_indices(calls_from(cases({Type::f32, Type::f64}, values_to_fold()), hot_bins_call));
  return {grouping_op("group_by_key", false), grouping_op("jagged_transpose", true), counts, sums};
}

}  // namespace
}  // namespace properties::grouping

std::vector<properties::Op> properties::grouping_ops() { return grouping::ops(); }
