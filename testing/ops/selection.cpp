// The ops that make new lists from lists. Only jagged_index_add rounds.

#include "reference/selection.hpp"

#include <optional>

#include "testing/ops/plans.hpp"

namespace testbed::ops::selection {
namespace {

// uint8 could be a mask as well.
using ListIndices =
    Types<std::int64_t, std::int32_t, std::int8_t, std::int16_t, std::uint16_t, std::uint32_t, std::uint64_t>;

const Parameter kChosenRows = read_in_part(per_row("values"));
const Parameter kFirstLists = {"a_lists", {}, Holds::offsets}, kSecondLists = {"b_lists", {}, Holds::other_offsets};

Record jagged_filter() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    with_view(Masks{}, exec, in["mask"],
              [&](const auto& mask) { make = later(SERRATE_FUNCTION(jagged_filter), exec, lists_of(exec, in), mask); });
  };
  return plan_record(
      {.name = "jagged_filter",
       .inputs = {per_row("values"), kLists, mask_of("mask", {rows})},
       .bind = binding(bind),
       .definition = [](const Call& call) { return reference::jagged_filter(lists_in(call), mask(call["mask"])); },
       .arguments = text("lists, mask")});
}

// The other overload has a "mask" of the lists.
Record jagged_select() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    const auto select = SERRATE_FUNCTION(jagged_select);
    if (in.call.has("mask")) return void(make = later(select, exec, lists_of(exec, in), view<bool>(exec, in["mask"])));
    with_view(ListIndices{}, exec, in["indices"], [&](const auto& indices) {
      make = later(select, exec, lists_of(exec, in), indices, in.call.options.bounds);
    });
  };
  const auto definition = [](const Call& call) {
    const Integers entries = lists_in(call);
    const Bounds bounds = call.options.bounds;
    if (call.has("mask")) return reference::jagged_select(entries, mask(call["mask"]));
    return reference::jagged_select(entries, indices(call["indices"], reference::list_count(entries), bounds),
                                    for_reference(bounds));
  };
  const auto arguments = [](const Call& call) {
    return call.has("mask") ? "lists, mask" : "lists, indices, " + source_of(call.options.bounds);
  };
  return plan_record({.name = "jagged_select",
                      .inputs = {kChosenRows, kLists, indices_of("indices", {lists}, lists)},
                      .bind = binding(bind),
                      .definition = definition,
                      .arguments = arguments});
}

// With the plan of a selection. Any other plan's record adds too, given the option.
Record jagged_index_add() {
  Record record = jagged_select();
  record.name = "jagged_index_add";
  record.types = Arithmetic::list();
  record["values"] = {"values", {planned, columns}};
  record.out = updated(per_row("out"));
  record.options.adds = true;
  return record;
}

// "start" is a scalar, or has a number for each list.
Record jagged_window() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    with_type(IntegerTypes{}, in.call["start"].type, [&]<class Index>(Index) {
      with_operand<Index>(exec, in, "start", [&](const auto& start) {
        make = later(SERRATE_FUNCTION(jagged_window), exec, lists_of(exec, in), start, in.call.options.length);
      });
    });
  };
  const auto definition = [](const Call& call) {
    return reference::jagged_window(lists_in(call), indices(call["start"], INT64_MAX, Bounds::clip),
                                    call.options.length);
  };
  Parameter start = scalar_near("start", -32);
  start.type = Type::i64;
  return plan_record({.name = "jagged_window",
                      .inputs = {kChosenRows, kLists, start},
                      .options = {.length = 32},
                      .bind = binding(bind),
                      .definition = definition,
                      .arguments = with_length("lists, start")});
}

template <class Function, class Definition>
Record one_end(const std::string& name, Function function, Definition definition) {
  const auto bind = [function](const auto& exec, const Arguments& in, MakePlan& make) {
    make = later(function, exec, lists_of(exec, in), in.call.options.length);
  };
  return plan_record({.name = name,
                      .inputs = {kChosenRows, kLists},
                      .options = {.length = 32},
                      .bind = binding(bind),
                      .definition = [=](const Call& call) { return definition(lists_in(call), call.options.length); },
                      .arguments = with_length("lists")});
}

Record jagged_top_k() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    with_view(Sortable{}, exec, in["values"], [&](const auto& values) {
      make = later(SERRATE_FUNCTION(jagged_top_k), exec, values, lists_of(exec, in), in.call.options.length,
                   serrate::TopKOptions{.largest = in.call.options.descending});
    });
  };
  const auto definition = [](const Call& call) {
    return reference::jagged_top_k(reals(call["values"]), lists_in(call), call.options.length, call.options.descending);
  };
  const auto arguments = [](const Call& call) {
    return with_length("values, lists")(call) + ", {.largest = " + source_of(call.options.descending) + "}";
  };
  return plan_record({.name = "jagged_top_k",
                      .types = Sortable::list(),
                      .inputs = {{"values", {rows}}, kLists},
                      .options = {.length = 8, .descending = true},
                      .bind = binding(bind),
                      .definition = definition,
                      .arguments = arguments});
}

Record jagged_unique() {
  const auto bind = [](const auto& exec, const Arguments& in, MakePlan& make) {
    with_view(Sortable{}, exec, in["values"], [&](const auto& values) {
      make = later(SERRATE_FUNCTION(jagged_unique), exec, values, lists_of(exec, in));
    });
  };
  return plan_record(
      {.name = "jagged_unique",
       .types = Sortable::list(),
       .inputs = {{"values", {rows}, Holds::values, 0, 100}, kLists},
       .bind = binding(bind),
       .definition = [](const Call& call) { return reference::jagged_unique(reals(call["values"]), lists_in(call)); },
       .arguments = text("values, lists")});
}

Record jagged_concat() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    const serrate::Offsets a_lists = lists_of(exec, in, "a_lists"), b_lists = lists_of(exec, in, "b_lists");
    const auto a = view<T>(exec, in["a"]), b = view<T>(exec, in["b"]), out = view<T>(exec, in["out"]);
    const auto joined = in.last_result([&] {
      const auto plan = serrate::jagged_concat(exec, a_lists, b_lists);
      serrate::jagged_apply(exec, plan, a, b, out);
      return plan.offsets();
    });
    in.returned = {entries_of(exec, joined)};
  };
  const auto plan_of = [](const Call& call) {
    return reference::jagged_concat(lists_in(call, "a_lists"), lists_in(call, "b_lists"));
  };
  const auto expect = [=](const Call& call, const Array& out) {
    const reference::Concatenation plan = plan_of(call);
    return in_lists(out, plan.offsets,
                    moved(out.type, reference::jagged_apply(plan, patterns(call["a"]), patterns(call["b"]))));
  };
  return {.name = "jagged_concat",
          .types = AnyType::list(),
          .inputs = {per_row("a"), per_row("b"), kFirstLists, kSecondLists},
          .out = Parameter{"out", {planned, columns}},
          .run = for_types<Movable>(run),
          .expect = expect,
          .expect_returned = [=](const Call& call) -> std::vector<Returned> {
            return {{"entries_of(exec, plan.offsets())", plan_of(call).offsets}};
          },
          .source = text("const auto plan = serrate::jagged_concat(exec, a_lists, b_lists);\n"
                         "serrate::jagged_apply(exec, plan, a, b, out);")};
}

// jagged_cross is the one with two Offsets.
Record pairing(const std::string& name, const std::vector<Parameter>& inputs) {
  const auto run = [](const auto& exec, Arguments& in) {
    const std::vector<serrate::Offsets> given = levels_of(exec, in);
    const auto pairs = in.last_result([&] {
      return given.size() == 2 ? serrate::jagged_cross(exec, given[0], given[1])
                               : serrate::jagged_pairs(exec, given[0]);
    });
    in.returned = {entries_of(exec, pairs.lists), integers_in(pairs.first), integers_in(pairs.second)};
  };
  const auto returned = [](const Call& call) -> std::vector<Returned> {
    const std::vector<Integers> given = call.levels();
    const reference::Pairs pairs =
        given.size() == 2 ? reference::jagged_cross(given[0], given[1]) : reference::jagged_pairs(given[0]);
    return {{"entries_of(exec, pairs.lists)", pairs.lists},
            {"integers_in(pairs.first)", pairs.first},
            {"integers_in(pairs.second)", pairs.second}};
  };
  return {.name = name,
          .types = {Type::i64},
          .inputs = inputs,
          .run = untyped(run),
          .expect_returned = returned,
          .source = [name](const Call& call) { return "const auto pairs = " + call_source(name, call) + ";"; },
          .makes_pairs = true};
}

Records all() {
  return {jagged_filter(),
          jagged_select(),
          jagged_window(),
          one_end(SERRATE_OP(jagged_head)),
          one_end(SERRATE_OP(jagged_tail)),
          jagged_top_k(),
          jagged_unique(),
          jagged_concat(),
          jagged_index_add(),
          pairing("jagged_pairs", {kFirstLists}),
          pairing("jagged_cross", {kFirstLists, kSecondLists})};
}

}  // namespace
}  // namespace testbed::ops::selection

testbed::ops::Records testbed::ops::selection_records() { return selection::all(); }
