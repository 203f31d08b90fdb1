#pragma once

// What the records of the ops that make a plan share. A plan shows what it holds through its offsets, and by being
// applied to "values" or, in a call that has none, by its rows.

#include <functional>
#include <string>
#include <vector>

#include "reference/selection.hpp"
#include "testing/ops/family.hpp"

namespace testbed::ops {

using MakePlan = std::function<serrate::Plan()>;

// The public call that makes the plan, with its Views built.
template <class Function, class... Given>
MakePlan later(Function function, const Given&... given) {
  return [=] { return function(given...); };
}

struct PlanMaker {
  std::string name;
  std::vector<Type> types = AnyType::list();  // of the values
  std::vector<Parameter> inputs;
  CallOptions options = {};
  std::function<MakePlan(const Arguments&)> bind;
  std::function<reference::Plan(const Call&)> definition;
  Source arguments;  // those after the execution space
};

// A PlanMaker's `bind`, from an f(exec, arguments, make) that sets `make`.
template <class F>
auto binding(F f) {
  return [f](const Arguments& in) {
    MakePlan make;
    with_exec([&](const auto& exec) { f(exec, in, make); });
    return make;
  };
}

// The arguments' names, and then the option `length`.
Source with_length(const std::string& arguments);

Record plan_record(const PlanMaker& maker);

}  // namespace testbed::ops
