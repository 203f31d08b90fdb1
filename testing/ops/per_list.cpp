// Arithmetic with one value or row per list, and reversal. All results are exact.

#include "reference/per_list.hpp"

#include "testing/ops/family.hpp"

namespace testbed::ops::within_lists {
namespace {

template <class TypeSet, class Function, class Definition>
Record arithmetic(const std::string& name, Function function, Definition definition) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(function, exec, view<T>(exec, in["values"]), lists_of(exec, in), view<T>(exec, in["per_list"]),
              view<T>(exec, in["out"]));
  };
  const auto expect = [definition](const Call& call, const Array& out) {
    const reference::Extents shape(out.shape.begin(), out.shape.end());
    const auto result = [&]<class T>(T) {
      return computed(out.type,
                      definition(to_tensor<T>(call["values"]), lists_in(call), to_tensor<T>(call["per_list"]), shape));
    };
    return in_lists(out, lists_in(call), in_arithmetic_of(out.type, result));
  };
  return {.name = name,
          .types = TypeSet::list(),
          .inputs = {per_row("values"), kLists, per_list("per_list")},
          .out = per_row("out"),
          .run = for_types<TypeSet>(run),
          .expect = expect,
          .source = statement(name)};
}

Record jagged_reverse() {
  const auto expect = [](const Call& call, const Array& out) {
    const Integers entries = lists_in(call);
    return in_lists(out, entries, moved(out.type, reference::jagged_reverse(patterns(call["values"]), entries)));
  };
  return {.name = "jagged_reverse",
          .types = AnyType::list(),
          .inputs = {per_row("values"), kLists},
          .out = per_row("out"),
          .run = on_lists<Movable>(SERRATE_FUNCTION(jagged_reverse)),
          .expect = expect,
          .source = statement("jagged_reverse")};
}

Records all() {
  return {arithmetic<Arithmetic>(SERRATE_OP(jagged_add_per_list)),
          arithmetic<Arithmetic>(SERRATE_OP(jagged_sub_per_list)),
          arithmetic<Arithmetic>(SERRATE_OP(jagged_mul_per_list)),
          arithmetic<Floating>(SERRATE_OP(jagged_div_per_list)), jagged_reverse()};
}

}  // namespace
}  // namespace testbed::ops::within_lists

testbed::ops::Records testbed::ops::per_list_records() { return within_lists::all(); }
