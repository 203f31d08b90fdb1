// Gathers and scatters along an axis, and the moves between lists and their elements. Only index_add rounds.

#include "reference/indexing.hpp"

#include "testing/ops/family.hpp"

namespace testbed::ops::indexing {
namespace {

serrate::TakeOptions options_of(const Call& call) {
  return {.axis = call.options.axis.value_or(0), .bounds = call.options.bounds};
}

std::string options_source(const Call& call) {
  return "{.axis = " + std::to_string(options_of(call).axis) + ", .bounds = " + source_of(call.options.bounds) + "}";
}

// Of an op that is called as function(exec, first, indices, out, options).
template <class TypeSet, bool kTakesScalar, class Function>
Run by_indices(Function function, const std::string& first) {
  return for_types<TypeSet>([=]<class T>(const auto& exec, T, Arguments& in) {
    with_indices<T>(exec, in["indices"], [&](const auto& indices) {
      const auto invoke = [&](const auto& operand) {
        in.invoke(function, exec, operand, indices, view<T>(exec, in["out"]), options_of(in.call));
      };
      if constexpr (kTakesScalar) {
        with_operand<T>(exec, in, first, invoke);
      } else {
        invoke(view<T>(exec, in[first]));
      }
    });
  });
}

reference::Indices indices_into(const Array& indexed, const Call& call) {
  const std::int64_t extent = indexed.shape[reference::from_front(options_of(call).axis, indexed.shape.size())];
  return indices(call["indices"], extent, call.options.bounds);
}

template <class Function, class Definition>
Record gather(const std::string& name, Function function, Definition definition, const std::vector<Extent>& shape) {
  const auto expect = [definition](const Call& call, const Array& out) {
    return moved(out.type, definition(patterns(call["x"]), indices_into(call["x"], call), options_of(call).axis,
                                      for_reference(call.options.bounds)));
  };
  return {.name = name,
          .types = AnyType::list(),
          .inputs = {per_row("x"), indices_of("indices", shape, axis)},
          .out = per_row("out"),
          .run = by_indices<Movable, false>(function, "x"),
          .expect = expect,
          .source = statement(name, options_source)};
}

Record put_along_axis() {
  const auto expect = [](const Call& call, const Array& out) {
    return moved(out.type, reference::put_along_axis(patterns(call["values"]), indices_into(out, call), patterns(out),
                                                     options_of(call).axis, for_reference(call.options.bounds)));
  };
  return {.name = "put_along_axis",
          .types = AnyType::list(),
          .inputs = {per_row("values"), indices_of("indices", {rows, columns}, axis)},
          .out = updated(per_row("out")),
          .run = by_indices<Movable, true>(SERRATE_FUNCTION(put_along_axis), "values"),
          .expect = expect,
          .source = statement("put_along_axis", options_source)};
}

Record index_add() {
  const auto expect = [](const Call& call, const Array& out) {
    return added_to(out, call["values"], [&](const auto& values, const auto& before) {
      return reference::index_add(values, indices_into(out, call), before, options_of(call).axis,
                                  for_reference(call.options.bounds));
    });
  };
  return {.name = "index_add",
          .types = Arithmetic::list(),
          .inputs = {per_row("values"), indices_of("indices", {rows}, keys)},
          .out = updated({"out", {keys, columns}}),
          .run = by_indices<Arithmetic, false>(SERRATE_FUNCTION(index_add), "values"),
          .expect = expect,
          .source = statement("index_add", options_source)};
}

Record jagged_broadcast() {
  const auto expect = [](const Call& call, const Array& out) {
    const Integers entries = lists_in(call);
    return in_lists(out, entries, moved(out.type, reference::jagged_broadcast(patterns(call["per_list"]), entries)));
  };
  return {.name = "jagged_broadcast",
          .types = AnyType::list(),
          .inputs = {per_list("per_list"), kLists},
          .out = per_row("out"),
          .run = on_lists<Movable>(SERRATE_FUNCTION(jagged_broadcast), "per_list"),
          .expect = expect,
          .source = statement("jagged_broadcast")};
}

// The other overload has "index_lists" too.
Record jagged_take() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    const auto values = view<T>(exec, in["values"]), out = view<T>(exec, in["out"]);
    const auto take = SERRATE_FUNCTION(jagged_take);
    const T fill = scalar_of<T>(in, "fill");
    with_indices<T>(exec, in["indices"], [&](const auto& indices) {
      if (!in.call.has("index_lists")) return in.invoke(take, exec, values, lists_of(exec, in), indices, out, fill);
      in.invoke(take, exec, values, lists_of(exec, in), indices, lists_of(exec, in, "index_lists"), out, fill);
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    const auto values = patterns(call["values"]);
    const auto at = indices(call["indices"]);
    const Pattern fill = call["fill"].bits[0];
    if (!call.has("index_lists")) return moved(out.type, reference::jagged_take(values, lists_in(call), at, fill));
    const Integers groups = lists_in(call, "index_lists");
    return in_lists(out, groups, moved(out.type, reference::jagged_take(values, lists_in(call), at, groups, fill)));
  };
  return {.name = "jagged_take",
          .types = AnyType::list(),
          .inputs = {read_in_part(per_row("values")),
                     kLists,
                     {"indices", {lists}, Holds::positions},
                     scalar_near("fill", 0)},
          .out = per_list("out"),
          .run = for_types<Movable>(run),
          .expect = expect,
          .source = statement("jagged_take")};
}

template <class Function, class Definition>
Record numbering(const std::string& name, Function function, Definition definition) {
  const auto run = [function](const auto& exec, Arguments& in) {
    with_view(OffsetTypes{}, exec, in["out"],
              [&](const auto& out) { in.invoke(function, exec, lists_of(exec, in), out); });
  };
  const auto expect = [definition](const Call& call, const Array& out) {
    return in_lists(out, lists_in(call), computed(out.type, definition(lists_in(call))));
  };
  return {.name = name,
          .types = OffsetTypes::list(),
          .inputs = {kLists},
          .out = indices_of("out", {rows}, rows),
          .run = untyped(run),
          .expect = expect,
          .source = statement(name)};
}

Records all() {
  return {gather(SERRATE_OP(take), {axis}),
          gather(SERRATE_OP(take_along_axis), {rows, columns}),
          put_along_axis(),
          index_add(),
          jagged_broadcast(),
          jagged_take(),
          numbering(SERRATE_OP(jagged_list_index)),
          numbering(SERRATE_OP(jagged_local_index))};
}

}  // namespace
}  // namespace testbed::ops::indexing

testbed::ops::Records testbed::ops::indexing_records() { return indexing::all(); }
