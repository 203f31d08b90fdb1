#include "testing/ops/plans.hpp"

#include <optional>

namespace testbed::ops {
namespace {

template <class Exec>
void use_plan(const Exec& exec, Arguments& in, const MakePlan& make) {
  std::optional<serrate::Plan> plan;
  // A loop that makes plans drops each before it makes the next.
  const auto fresh = [&]() -> const serrate::Plan& {
    plan.reset();
    return plan.emplace(make());
  };
  if (!in.call.has("values")) {
    with_view(OffsetTypes{}, exec, in["out"], [&](const auto& out) { in.drive([&] { fresh().rows(exec, out); }); });
  } else if (in.call.options.adds) {
    with_type(Arithmetic{}, in["out"].type, [&]<class T>(T) {
      const auto values = view<T>(exec, in["values"]), out = view<T>(exec, in["out"]);
      in.drive([&] { serrate::jagged_index_add(exec, fresh(), values, out); });
    });
  } else {
    with_type(Movable{}, in["out"].type, [&]<class T>(T) {
      const auto values = view<T>(exec, in["values"]), out = view<T>(exec, in["out"]);
      in.drive([&] { serrate::jagged_apply(exec, fresh(), values, out); });
    });
  }
  in.returned = {entries_of(exec, plan.value().offsets())};
}

Expected expect_use(const reference::Plan& plan, const Call& call, const Array& out) {
  if (!call.has("values")) return in_lists(out, plan.offsets, computed(out.type, reference::rows(plan)));
  if (!call.options.adds)
    return in_lists(out, plan.offsets, moved(out.type, reference::jagged_apply(plan, patterns(call["values"]))));
  return added_to(out, call["values"], [&](const auto& values, const auto& before) {
    return reference::jagged_index_add(plan, values, before);
  });
}

std::string use_source(const Call& call) {
  if (!call.has("values")) return "plan.rows(exec, out);";
  return std::string("serrate::") + (call.options.adds ? "jagged_index_add" : "jagged_apply") +
         "(exec, plan, values, out);";
}

}  // namespace

Source with_length(const std::string& arguments) {
  return [=](const Call& call) { return arguments + ", " + std::to_string(call.options.length); };
}

Record plan_record(const PlanMaker& maker) {
  const Parameter& first = maker.inputs.front();
  Parameter result = integers_out({planned});
  if (first.name == "values") {
    result = {"out", first.shape};
    result.shape.front() = planned;
  }
  const auto definition = maker.definition;
  return {.name = maker.name,
          .types = maker.types,
          .inputs = maker.inputs,
          .out = result,
          .options = maker.options,
          .run = untyped([bind = maker.bind](const auto& exec, Arguments& in) { use_plan(exec, in, bind(in)); }),
          .expect = [=](const Call& call, const Array& out) { return expect_use(definition(call), call, out); },
          .expect_returned = [=](const Call& call) -> std::vector<Returned> {
            return {{"entries_of(exec, plan.offsets())", definition(call).offsets}};
          },
          .source =
              [name = maker.name, arguments = maker.arguments](const Call& call) {
                return "const serrate::Plan plan = serrate::" + name + "(exec, " + arguments(call) + ");\n" +
                       use_source(call);
              }};
}

}  // namespace testbed::ops
