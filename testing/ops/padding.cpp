// Between jagged values and padded dense operands. A call has an Offsets for each level of lists. All results are
// exact.

#include "reference/padding.hpp"

#include "testing/ops/family.hpp"

namespace testbed::ops::padding {
namespace {

// Typical lists may be longer than their padded length.
constexpr CallOptions kCut = {.padding = {.keep = serrate::Keep::head}};

Parameter dense(const std::string& name) { return {name, {padded, columns}}; }

// `arguments` name the vector of the call's Offsets as "levels".
Source source(const std::string& function, const std::string& arguments) {
  return [=](const Call& call) {
    constexpr const char* kKeeps[] = {"head", "tail", "all"};
    const auto [side, keep] = call.options.padding;
    std::string levels;
    for (const Argument& input : call.inputs) {
      if (input.role == Role::offsets) levels += (levels.empty() ? "" : ", ") + input.name;
    }
    return "const std::vector<serrate::Offsets> levels = {" + levels + "};\nserrate::" + function + "(exec, " +
           arguments + ", {.side = serrate::Side::" + (side == serrate::Side::left ? "left" : "right") +
           ", .keep = serrate::Keep::" + kKeeps[static_cast<int>(keep)] + "});";
  };
}

Expected in_nested_lists(const Call& call, const Array& out, Expected result) {
  const reference::RowRange reached = reference::rows_in(call.levels());
  return in_rows(out, reached.first, reached.last, std::move(result));
}

Record jagged_to_dense() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(SERRATE_FUNCTION(jagged_to_dense), exec, view<T>(exec, in["values"]), levels_of(exec, in),
              view<T>(exec, in["out"]), scalar_of<T>(in, "fill"), in.call.options.padding);
  };
  const auto expect = [](const Call& call, const Array& out) {
    const reference::Nesting levels = call.levels();
    const Integers lengths(out.shape.begin() + 1, out.shape.begin() + 1 + std::ssize(levels));
    return moved(out.type, reference::jagged_to_dense(patterns(call["values"]), levels, lengths, call["fill"].bits[0],
                                                      for_reference(call.options.padding)));
  };
  return {.name = "jagged_to_dense",
          .types = AnyType::list(),
          .inputs = {per_row("values"), kLists, scalar_near("fill", 0)},
          .out = dense("out"),
          .options = kCut,
          .run = for_types<Movable>(run),
          .expect = expect,
          .source = source("jagged_to_dense", "values, levels, out, fill")};
}

Record dense_to_jagged() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(SERRATE_FUNCTION(dense_to_jagged), exec, view<T>(exec, in["dense"]), levels_of(exec, in),
              view<T>(exec, in["out"]), in.call.options.padding);
  };
  const auto expect = [](const Call& call, const Array& out) {
    const auto values =
        reference::dense_to_jagged(patterns(call["dense"]), call.levels(), for_reference(call.options.padding));
    return in_nested_lists(call, out, moved(out.type, values));
  };
  return {.name = "dense_to_jagged",
          .types = AnyType::list(),
          .inputs = {dense("dense"), kLists},
          .out = per_row("out"),
          .options = kCut,
          .run = for_types<Movable>(run),
          .expect = expect,
          .source = source("dense_to_jagged", "dense, levels, out")};
}

template <class Function, class Definition>
Record arithmetic(const std::string& name, Function function, Definition definition, const Parameter& result) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(function, exec, view<T>(exec, in["values"]), levels_of(exec, in), view<T>(exec, in["dense"]),
              view<T>(exec, in["out"]), in.call.options.padding);
  };
  const auto expect = [definition, is_dense = result.has(padded)](const Call& call, const Array& out) {
    const Expected all = in_arithmetic_of(out.type, [&]<class T>(T) {
      return computed(out.type, definition(to_tensor<T>(call["values"]), call.levels(), to_tensor<T>(call["dense"]),
                                           for_reference(call.options.padding)));
    });
    return is_dense ? all : in_nested_lists(call, out, all);
  };
  return {.name = name,
          .types = Arithmetic::list(),
          .inputs = {per_row("values"), kLists, dense("dense")},
          .out = result,
          .options = kCut,
          .run = for_types<Arithmetic>(run),
          .expect = expect,
          .source = source(name, "values, levels, dense, out")};
}

Record jagged_add_two() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    in.invoke(SERRATE_FUNCTION(jagged_add), exec, view<T>(exec, in["values"]), levels_of(exec, in),
              view<T>(exec, in["dense0"]), view<T>(exec, in["dense1"]), view<T>(exec, in["out"]),
              in.call.options.padding);
  };
  const auto expect = [](const Call& call, const Array& out) {
    const auto sums = [&]<class T>(T) {
      return computed(out.type,
                      reference::jagged_add(to_tensor<T>(call["values"]), call.levels(), to_tensor<T>(call["dense0"]),
                                            to_tensor<T>(call["dense1"]), for_reference(call.options.padding)));
    };
    return in_nested_lists(call, out, in_arithmetic_of(out.type, sums));
  };
  return {.name = "jagged_add_two",
          .types = Arithmetic::list(),
          .inputs = {per_row("values"), kLists, dense("dense0"), dense("dense1")},
          .out = per_row("out"),
          .options = kCut,
          .run = for_types<Arithmetic>(run),
          .expect = expect,
          .source = source("jagged_add", "values, levels, dense0, dense1, out")};
}

Records all() {
  return {jagged_to_dense(),
          dense_to_jagged(),
          arithmetic(SERRATE_OP(jagged_add), per_row("out")),
          jagged_add_two(),
          arithmetic(SERRATE_OP(jagged_add_to_dense), dense("out")),
          arithmetic(SERRATE_OP(jagged_mul), per_row("out"))};
}

}  // namespace
}  // namespace testbed::ops::padding

testbed::ops::Records testbed::ops::padding_records() { return padding::all(); }
