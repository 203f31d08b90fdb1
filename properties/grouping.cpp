// The ops that start from a key per row.

#include <algorithm>
#include <numeric>

#include "properties/common/family.hpp"

namespace properties::grouping {
namespace {

struct Case {
  Basics basics;
  Lists lists;  // whose rows have the keys
  std::int64_t count = 0;
  Type key_type = Type::i64;
  bool writes_float = false;  // for 16-bit weights
  bool is_applied = false;    // the plan
};

Gen<Case> cases(const std::vector<Type>& types, const Gen<Values>& values) {
  return build<Case>(set(&Case::basics, basics(types, values)), set(&Case::lists, lists()),
                     set(&Case::count, extents()), set(&Case::key_type, integer_types()),
                     set(&Case::writes_float, once_in(3)), set(&Case::is_applied, once_in(2)));
}

// Adds a key for each row, of which [first, last) are used. Returns the count.
std::int64_t add_keys(Call& call, const Case& c, Type type, std::int64_t rows, std::int64_t first, std::int64_t last) {
  const std::int64_t count = std::clamp<std::int64_t>(c.count, last > first ? 1 : 0, c.basics.budget);
  Array keys = c.basics.values.keys(type, rows, count);
  std::fill(keys.bits.begin(), keys.bits.begin() + first, all_bits(type));
  std::fill(keys.bits.begin() + last, keys.bits.end(), all_bits(type));
  call.add("keys", keys, first == 0 && last == rows ? Role::lookup : Role::choice);
  call.faults.emplace_back([rows](Call& spoiled, Random&) { reshape(spoiled.argument("keys"), {rows, 1}); });
  if (last > first) call.faults.insert(call.faults.end(), 6, key_outside("keys", count, first, last));
  return count;
}

// The plan shows its rows or, with far lists in mind, is applied to values that number them.
Call grouping_call(const Record& record, const Case& c) {
  const bool transposes = record.takes_lists();
  Call call = c.basics.start(record);
  const Jagged jagged = Jagged(c.lists, {}, c.basics.budget).named(transposes ? "lists" : "");
  const Integers used = transposes ? jagged.entries : Integers{0, jagged.rows};
  if (transposes) jagged.add_offsets(call);
  const std::int64_t count = add_keys(call, c, call.type, jagged.rows, used.front(), used.back());
  call.argument("keys").rows_of = jagged.name;
  call.options.length = count;
  call.add_output({Type::i64, {used.back() - used.front()}});
  call.results_are_rows = !c.is_applied;
  if (c.is_applied) {
    Integers numbers(static_cast<std::size_t>(jagged.rows));
    std::iota(numbers.begin(), numbers.end(), 0);
    jagged.add_rows(call, "values", vector_of(Type::i64, numbers));
  }
  call.faults.insert(call.faults.end(), {with_length_of(-1), with_length_of(INT64_MAX)});
  if (transposes && used.back() > 0) call.faults.push_back(with_rows_of("keys", used.back() - 1));
  if (transposes) add_rows_to_spare(call);
  if (c.is_applied && (!transposes || jagged.is_made)) call.faults.push_back(with_rows_of("values", jagged.rows + 1));
  add_changed_offsets(call);
  // The plan's own 8 bytes for each row and list, and then the scratch.
  call.most_scratch = (8 + 36) * jagged.rows + (8 + 4) * count;
  return c.basics.laid_out(std::move(call));
}

Call counting_call(const Case& c) {
  Call call = c.basics.start(record_of("bincount"));
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  const std::int64_t count = add_keys(call, c, c.key_type, rows, 0, rows);
  call.add_output({call.type, {count}});
  call.most_scratch = 12 * rows + 4 * count;
  return c.basics.laid_out(std::move(call));
}

Call weighted_call(const Case& c) {
  Call call = c.basics.start(record_of("weighted_bincount"));
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  const std::int64_t count = add_keys(call, c, c.basics.index_type(c.key_type), rows, 0, rows);
  call.add("weights", c.basics.values.array("weights", call.type, {rows}));
  call.add_output({same_or_float(call.type, c.writes_float), {count}});
  call.faults.push_back(wrong_shape("weights"));
  return c.basics.laid_out(std::move(call));
}

Call hot_bins_call(Case c) {
  c.basics = c.basics.repeating();
  c.lists.lengths = {1};
  c.lists.extra_rows = c.basics.budget / 2;
  return weighted_call(c);
}

Op grouping_op(const Record& record) {
  Op op = op_of(record, 4);
  const auto calls =
      calls_from(cases(op.types, any_values()), [&record](const Case& c) { return grouping_call(record, c); });
  op.add_agrees(calls);
  op.add_refuses(calls);
  op.add_bounds_scratch(calls);
  return op;
}

std::vector<Op> ops() {
  Op counts = op_of(record_of("bincount"), 4);
  const auto counting = calls_from(cases(counts.types, any_values()), counting_call);
  counts.add_common_laws(counting);
  counts.add_bounds_scratch(counting);

  Op sums = op_of(record_of("weighted_bincount"), 4);
  const auto weighing = calls_from(cases(sums.types, values_to_fold()), weighted_call);
  sums.add_common_laws(weighing);
  sums.add_ignores_threads(weighing);
  sums.add_agrees_on_hot_indices(calls_from(cases({Type::f32, Type::f64}, values_to_fold()), hot_bins_call));
  return {grouping_op(record_of("group_by_key")), grouping_op(record_of("jagged_transpose")), counts, sums};
}

}  // namespace
}  // namespace properties::grouping

std::vector<properties::Op> properties::grouping_ops() { return grouping::ops(); }
