// The plans over keys and samples, the dense filter, and distinct values.

#include <algorithm>

#include "properties/common/family.hpp"

namespace properties::keyed {
namespace {

struct Case {
  Basics basics;
  Lists lists;
  std::int64_t key_count = 1, chosen = 0;
  Bounds bounds = Bounds::check;
  Type index_type = Type::i64, mask_type = Type::boolean;
};

Gen<Case> cases(const std::vector<Type>& types) {
  return build<Case>(set(&Case::basics, basics(types, values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::key_count, between(0, 5)), set(&Case::chosen, between(0, 7)),
                     set(&Case::bounds, bounds()), set(&Case::index_type, integer_types()),
                     set(&Case::mask_type, mask_types()));
}

// No two rows are alike, as far as the type allows, so the output shows which were taken.
Array distinct_rows(Type type, std::int64_t rows) {
  Array values = filled(type, {rows});
  for (Bits row = 0; Bits & bits : values.bits) bits = row++ & all_bits(type);
  return values;
}

Call keyed_call(const Record& record, const Case& c, bool by_key) {
  Call call = c.basics.start_moving(record);
  const std::int64_t lists = Jagged(c.lists, {}, c.basics.budget).lists;
  const std::int64_t samples = c.key_count == 0 ? 0 : lists / c.key_count;
  const Jagged jagged(c.lists, 0, samples * c.key_count, c.basics.budget / 4, {});
  // Without keys, nothing says how many samples there are, so any may be chosen.
  const bool takes_any = !by_key && c.key_count == 0;
  const std::int64_t extent = by_key ? c.key_count : takes_any ? 100 : samples, chosen = extent > 0 ? c.chosen : 0;
  // The fault of an index outside needs a type that can name one.
  const Type index_type = extent < 128 ? c.index_type : Type::i32;
  call.options = {.bounds = c.bounds, .length = c.key_count};
  jagged.add_rows(call, "values", distinct_rows(call.type, jagged.rows));
  jagged.add_offsets(call);
  call.add("indices", c.basics.values.indices(index_type, {chosen}, extent, c.bounds), Role::lookup);
  add_planned_output(call, {call.type, {planned_lists(call).back()}});
  for (const std::int64_t bad : jagged.lists > 0 ? Integers{-1, 0, jagged.lists + 1} : Integers{-1})
    call.faults.push_back(with_length_of(bad));
  if (by_key && c.key_count == 0) call.faults.push_back(with_rows_of("indices", 1));
  if (jagged.is_made) call.faults.push_back(with_rows_of("values", jagged.rows + 1));
  add_changed_offsets(call);
  call.faults.emplace_back([chosen](Call& spoiled, Random&) { reshape(spoiled.argument("indices"), {chosen, 1}); });
  if (c.bounds == Bounds::check && chosen > 0 && !takes_any)
    call.faults.insert(call.faults.end(), 4, index_outside("indices", extent, 0, chosen));
  return c.basics.laid_out(std::move(call));
}

Call filter_call(const Record& record, const Case& c) {
  Call call = c.basics.start_moving(record);
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  call.add("values", distinct_rows(call.type, rows));
  call.add("mask", c.basics.values.mask("mask", c.mask_type, {rows}));
  add_planned_output(call, {call.type, {planned_lists(call).back()}});
  call.faults.emplace_back([rows](Call& spoiled, Random&) { reshape(spoiled.argument("mask"), {rows, 1}); });
  call.faults.push_back(with_rows_of("values", rows + 1));
  return c.basics.laid_out(std::move(call));
}

Call unique_call(const Record& record, const Case& c) {
  Call call = c.basics.start(record);
  const std::int64_t rows = Jagged(c.lists, {}, c.basics.budget).rows;
  call.add("values", c.basics.values.array("values", call.type, {rows}));
  call.faults.emplace_back([rows](Call& spoiled, Random&) { reshape(spoiled.argument("values"), {rows, 1}); });
  const std::int64_t distinct = std::ssize(call.expect_returned(call).front().integers);
  call.most_scratch = (64 + 8) * rows + 24 * distinct;  // with the result
  return c.basics.laid_out(std::move(call));
}

Op with_laws(const std::string& name, const std::function<Call(const Record&, const Case&)>& call_of) {
  const Record& record = record_of(name);
  Op op = op_of(record, 4);
  const auto calls = calls_from(cases(op.types), [&record, call_of](const Case& c) { return call_of(record, c); });
  op.add_agrees(calls);
  op.add_refuses(calls);
  if (!record.out) op.add_bounds_scratch(calls);
  return op;
}

std::vector<Op> ops() {
  return {with_laws("permute_keys", [](const Record& record, const Case& c) { return keyed_call(record, c, true); }),
          with_laws("select_samples", [](const Record& record, const Case& c) { return keyed_call(record, c, false); }),
          with_laws("filter", filter_call), with_laws("unique", unique_call)};
}

}  // namespace
}  // namespace properties::keyed

std::vector<properties::Op> properties::keyed_ops() { return keyed::ops(); }
