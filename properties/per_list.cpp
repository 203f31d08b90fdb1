// Arithmetic with one value or row per list, and reversal. All results are exact.

#include "reference/per_list.hpp"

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

template <class TypeSet, class Function, class Definition>
Call arithmetic_call(const std::string& name, const Case& c) {
  Call call = c.basics.start(name);
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const Shape of_values =
      with_rows(jagged.rows, c.has_whole_values ? jagged.columns : lessened(jagged.columns, c.values));
  call.add("values", c.basics.values.array("values", call.type, of_values));
  jagged.add_offsets(call);
  call.add("per_list",
           c.basics.values.array("per_list", call.type, with_rows(jagged.lists, lessened(jagged.columns, c.per_list))));
  call.add_output({call.type, jagged.per_row()});
  call.may_be_out = {"values"};
  call.run = for_types<TypeSet>([]<class T>(const auto& exec, T, Arguments& in) {
    Function()(exec, view<T>(exec, in["values"]), lists_of(exec, in), view<T>(exec, in["per_list"]),
               view<T>(exec, in["out"]));
  });
  call.set_source();
  call.expect = [](const Call& made, const Array& out) {
    const Integers lists = integers_of(made["lists"]);
    return in_arithmetic_of(out.type, [&]<class T>(T) {
      const reference::Extents shape(out.shape.begin(), out.shape.end());
      return in_lists(
          out, lists,
          computed(out.type, Definition()(to_tensor<T>(made["values"]), lists, to_tensor<T>(made["per_list"]), shape)));
    });
  };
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

template <class TypeSet, class Function, class Definition>
Op arithmetic(const std::string& name, Function, Definition) {
  Op op{.name = name, .types = TypeSet::list(), .share = 4};
  const auto calls = calls_from(
      cases(op.types), [name](const Case& c) { return arithmetic_call<TypeSet, Function, Definition>(name, c); });
  op.add_common_laws(calls);
  return op;
}

Call reverse_call(const Case& c) {
  Call call = c.basics.start_moving("jagged_reverse");
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  call.add("values", c.basics.values.array("values", call.type, jagged.per_row()));
  jagged.add_offsets(call);
  call.add_output({call.type, jagged.per_row()});
  call.run = for_types<Movable>([]<class T>(const auto& exec, T, Arguments& in) {
    serrate::jagged_reverse(exec, view<T>(exec, in["values"]), lists_of(exec, in), view<T>(exec, in["out"]));
  });
  call.set_source();
  call.expect = [lists = jagged.entries](const Call& made, const Array& out) {
    return in_lists(out, lists, moved(out.type, reference::jagged_reverse(patterns(made["values"]), lists)));
  };
  add_list_faults(call);
  add_rows_to_spare(call);
  return c.basics.laid_out(std::move(call));
}

std::vector<Op> ops() {
  Op reverse{.name = "jagged_reverse", .types = AnyType::list(), .share = 2};
  reverse.add_common_laws(calls_from(cases(reverse.types), reverse_call));
  return {arithmetic<Arithmetic>(SERRATE_PUBLIC(jagged_add_per_list), SERRATE_REFERENCE(jagged_add_per_list)),
          arithmetic<Arithmetic>(SERRATE_PUBLIC(jagged_sub_per_list), SERRATE_REFERENCE(jagged_sub_per_list)),
          arithmetic<Arithmetic>(SERRATE_PUBLIC(jagged_mul_per_list), SERRATE_REFERENCE(jagged_mul_per_list)),
          arithmetic<Floating>(SERRATE_PUBLIC(jagged_div_per_list), SERRATE_REFERENCE(jagged_div_per_list)), reverse};
}

}  // namespace
}  // namespace properties::per_list

std::vector<properties::Op> properties::per_list_ops() { return per_list::ops(); }
