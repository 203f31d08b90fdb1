// The cases of a per-list op that has none of its own. All that they need is in its record.

#include <stdexcept>

#include "properties/common/family.hpp"

namespace properties::plain {
namespace {

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;
};

Shape shape_of(const Parameter& parameter, const Jagged& jagged) {
  Shape shape;
  for (const Extent& extent : parameter.shape) {
    if (extent == Extent(Counts::rows)) {
      shape.push_back(jagged.rows);
    } else if (extent == Extent(Counts::lists)) {
      shape.push_back(jagged.lists);
    } else if (extent == Extent(Counts::columns) || extent == Extent(Counts::width)) {
      shape.insert(shape.end(), jagged.columns.begin(), jagged.columns.end());
    } else {
      throw std::logic_error("the extents of " + parameter.name + " need cases of their own, in a family's file");
    }
  }
  return shape;
}

Array array_for(const Parameter& parameter, const Case& c, const Jagged& jagged) {
  const Shape shape = shape_of(parameter, jagged);
  if (parameter.holds == Holds::mask)
    return c.basics.values.mask(parameter.name, parameter.type_in(c.basics.type, c.basics.type), shape);
  if (parameter.holds != Holds::values && parameter.holds != Holds::sums)
    throw std::logic_error("the elements of " + parameter.name + " need cases of their own, in a family's file");
  return c.basics.array_for(parameter, shape);
}

Call call_of(const Record& record, const Case& c) {
  Shape row = c.columns.within(c.basics.budget, record.has(Counts::columns) ? 3 : 0);
  if (record.has(Counts::width)) row = {count(c.columns.within(c.basics.budget))};
  const Jagged jagged(c.lists, row, c.basics.budget);
  Call call = c.basics.start(record);
  for (const Parameter& input : record.inputs) {
    if (input.is_offsets()) {
      jagged.add_offsets(call);
      continue;
    }
    call.add(input.name, array_for(input, c, jagged)).is_scalar = input.is_scalar;
    if (input.starts_with(Counts::rows)) call.inputs.back().rows_of = jagged.name;
  }
  const Parameter& out = record.out.value();
  call.add_output(out.is_updated ? array_for(out, c, jagged)
                                 : Array{out.type_in(call.type, call.type), shape_of(out, jagged)});
  if (out.starts_with(Counts::rows)) call.out->rows_of = jagged.name;

  if (std::ranges::count(call.inputs, jagged.name, &Argument::rows_of) > 0) add_rows_to_spare(call);
  if (record.has(Counts::lists)) call.faults.emplace_back(one_more_list);
  if (record.has(Counts::rows)) add_list_faults(call);
  if (!record.has(Counts::rows)) add_changed_offsets(call);
  call.most_scratch = usual_scratch(call);
  return c.basics.laid_out(std::move(call));
}

Op op_of(const Record& record) {
  const auto cases = build<Case>(set(&Case::basics, basics(record.types, values_to_fold())), set(&Case::lists, lists()),
                                 set(&Case::columns, columns()));
  const auto calls = calls_from(cases, [&record](const Case& c) { return call_of(record, c); });
  Op op = properties::op_of(record, record.has(Counts::columns) ? 2 : 8);
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

}  // namespace
}  // namespace properties::plain

properties::Op properties::plain_op(const Record& record) { return plain::op_of(record); }
