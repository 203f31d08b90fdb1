// The ops that run the user's own code.

#include "reference/patterns.hpp"

#include "properties/common/family.hpp"

namespace properties::user_code {
namespace {

struct Case {
  Basics basics;
  Lists lists;
};

Gen<Case> cases() {
  return build<Case>(set(&Case::basics, basics({Type::i64}, any_values())), set(&Case::lists, lists()));
}

// Each row of the output counts its visits, and sums up the lists and the positions that they were given.
Call for_each_call(const Case& c) {
  Call call = c.basics.start("jagged_for_each");
  const Jagged jagged(c.lists, {3}, 3 * c.basics.budget);
  jagged.add_offsets(call);
  call.add_output(filled(Type::i64, jagged.per_row()));
  call.run = untyped([](const auto& exec, Arguments& in) {
    serrate::jagged_for_each(exec, offsets(exec, in["lists"]), count_visits(view<std::int64_t**>(exec, in["out"])));
  });
  call.source = "serrate::jagged_for_each(exec, lists, count_visits(out));";
  call.expect = [lists = jagged.entries](const Call&, const Array& before) {
    Array out = before;
    reference::jagged_for_each(lists, [&](Integer list, Integer position, Integer row) {
      out.bits[3 * row] += 1;
      out.bits[3 * row + 1] += list;
      out.bits[3 * row + 2] += position;
    });
    return Expected{.array = out};
  };
  return c.basics.laid_out(std::move(call));
}

std::vector<Op> ops() {
  Op for_each{.name = "jagged_for_each", .types = {Type::i64}, .share = 4};
  for_each.add_agrees(calls_from(cases(), for_each_call));
  return {for_each};
}

}  // namespace
}  // namespace properties::user_code

std::vector<properties::Op> properties::patterns_ops() { return user_code::ops(); }
