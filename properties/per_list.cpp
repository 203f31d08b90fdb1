// Arithmetic with one value or row per list.

#include "properties/common/family.hpp"

namespace properties::per_list {
namespace {

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;
  Broadcast values, per_list;  // here all columns are missing, if any axis is
  bool has_whole_values = false;
};

Gen<Case> cases(const std::vector<Type>& types) {
  return build<Case>(set(&Case::basics, basics(types, any_values())), set(&Case::lists, lists()),
                     set(&Case::columns, columns()), set(&Case::values, broadcasts()),
                     set(&Case::per_list, broadcasts()), set(&Case::has_whole_values, once_in(2)));
}

Shape lessened(const Shape& columns, const Broadcast& broadcast) {
  return broadcast.missing_axes > 0 ? Shape{} : broadcast.with_unit_axes(columns);
}

Call arithmetic_call(const Record& record, const Case& c) {
  Call call = c.basics.start(record);
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const Shape of_values =
      with_rows(jagged.rows, c.has_whole_values ? jagged.columns : lessened(jagged.columns, c.values));
  jagged.add_rows(call, "values", c.basics.values.array("values", call.type, of_values));
  jagged.add_offsets(call);
  call.add("per_list",
           c.basics.values.array("per_list", call.type, with_rows(jagged.lists, lessened(jagged.columns, c.per_list))));
  jagged.add_rows_out(call, {call.type, jagged.per_row()});
  call.may_be_out = {"values"};
  call.faults = {one_more_list, with_rows_of("values", jagged.rows + 1), with_rows_of("out", jagged.rows + 1)};
  add_changed_offsets(call);
  add_rows_to_spare(call);
  for (const std::string operand : {"values", "per_list"}) {
    // Its axes would line up with the output's first ones, but it has neither that rank nor rank 1.
    if (jagged.columns.size() > 1) {
      const Shape fewer = with_rows(call[operand].shape[0], {jagged.columns.begin(), jagged.columns.end() - 1});
      call.faults.insert(call.faults.end(), 2,
                         [=](Call& spoiled, Random&) { reshape(spoiled.argument(operand), fewer); });
    }
    call.faults.emplace_back([operand, columns = jagged.columns](Call& spoiled, Random& random) {
      Shape shape = with_rows(spoiled[operand].shape[0], columns);
      if (columns.empty() || random.below(2) == 0) shape.push_back(0);
      shape.back() += 2;
      reshape(spoiled.argument(operand), shape);
    });
  }
  return c.basics.laid_out(std::move(call), of_values == jagged.per_row() ? "values" : "");
}

std::vector<Op> ops() {
  std::vector<Op> all;
  for (const char* name :
       {"jagged_add_per_list", "jagged_sub_per_list", "jagged_mul_per_list", "jagged_div_per_list"}) {
    const Record& record = record_of(name);
    all.emplace_back(op_of(record, 4)).add_common_laws(calls_from(cases(record.types), [&record](const Case& c) {
      return arithmetic_call(record, c);
    }));
  }
  return all;
}

}  // namespace
}  // namespace properties::per_list

std::vector<properties::Op> properties::per_list_ops() { return per_list::ops(); }
