// The ops that start from a key per row. All results but sums of floating weights are exact.

#include "testing/ops/plans.hpp"

namespace testbed::ops::grouping {
namespace {

const Parameter kKeys = indices_of("keys", {rows}, keys);

reference::Indices keys_in(const Call& call) { return indices(call["keys"], INT64_MAX, Bounds::clip); }

Record group_by_key() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    with_view(IntegerTypes{}, exec, in["keys"], [&](const auto& given) {
      make = later(SERRATE_FUNCTION(group_by_key), exec, given, in.call.options.length);
    });
  };
  return plan_record(
      {.name = "group_by_key",
       .types = IntegerTypes::list(),
       .inputs = {kKeys},
       .bind = binding(bind),
       .definition = [](const Call& call) { return reference::group_by_key(keys_in(call), call.options.length); },
       .arguments = with_length("keys")});
}

Record jagged_transpose() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    with_view(IntegerTypes{}, exec, in["keys"], [&](const auto& given) {
      make = later(SERRATE_FUNCTION(jagged_transpose), exec, lists_of(exec, in), given, in.call.options.length);
    });
  };
  const auto definition = [](const Call& call) {
    return reference::jagged_transpose(lists_in(call), keys_in(call), call.options.length);
  };
  return plan_record({.name = "jagged_transpose",
                      .types = IntegerTypes::list(),
                      .inputs = {kLists, kKeys},
                      .bind = binding(bind),
                      .definition = definition,
                      .arguments = with_length("lists, keys")});
}

Record bincount() {
  const auto run = [](const auto& exec, Arguments& in) {
    with_view(Indices{}, exec, in["out"], [&](const auto& out) {
      with_view(IntegerTypes{}, exec, in["keys"],
                [&](const auto& given) { in.invoke(SERRATE_FUNCTION(bincount), exec, given, out); });
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    return computed(out.type, reference::bincount(indices(call["keys"]), out.shape[0]));
  };
  return {.name = "bincount",
          .types = Indices::list(),
          .inputs = {kKeys},
          .out = integers_out({keys}),
          .run = untyped(run),
          .expect = expect,
          .source = statement("bincount")};
}

Record weighted_bincount() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_indices<T>(exec, in["keys"], [&](const auto& given) {
      with_same_or_float<T>(exec, in["out"], [&](const auto& out) {
        in.invoke(SERRATE_FUNCTION(bincount), exec, given, view<T>(exec, in["weights"]), out);
      });
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    return added_to(filled(out.type, out.shape), call["weights"], [&](const auto& weights, const auto& /*zeros*/) {
      return reference::bincount(indices(call["keys"]), weights, out.shape[0]);
    });
  };
  return {.name = "weighted_bincount",
          .types = Arithmetic::list(),
          .inputs = {kKeys, {"weights", {rows}}},
          .out = Parameter{"out", {keys}},
          .run = for_types<Arithmetic>(run),
          .expect = expect,
          .source = statement("bincount")};
}

Records all() { return {group_by_key(), jagged_transpose(), bincount(), weighted_bincount()}; }

}  // namespace
}  // namespace testbed::ops::grouping

testbed::ops::Records testbed::ops::grouping_records() { return grouping::all(); }
