// The unary ops, whose bounds are in testing/unary.hpp, and the exact ones whose operands broadcast.

#include "reference/elementwise.hpp"

#include "testing/ops/family.hpp"
#include "testing/unary.hpp"

namespace testbed::ops::elementwise {
namespace {

const Parameter kMaskOut = mask_of("out", {rows, columns});

template <class TypeSet, class Function>
Record unary(const std::string& name, Function function) {
  const UnaryOp& op = unary_op(name);
  return {.name = name,
          .types = TypeSet::list(),
          .inputs = {per_row("x", op.low, op.high)},
          .out = per_row("out"),
          .run = for_types<TypeSet>([function]<class T>(const auto& exec, T, Arguments& in) {
            in.invoke(function, exec, view<T>(exec, in["x"]), view<T>(exec, in["out"]));
          }),
          .expect = [&op](const Call& call, const Array&) { return op.expect(call["x"]); },
          .source = statement(name),
          .ulp = op.ulp};
}

// `result` gives the output before it is broadcast.
Expect broadcasting(const std::function<Expected(const Call&, Type out)>& result) {
  return [result](const Call& call, const Array& out) {
    Expected expected = result(call, out.type);
    expected.array = broadcast(expected.array, out.shape);
    return expected;
  };
}

template <class Definition>
Expect in_reals(Definition definition) {
  return broadcasting(
      [=](const Call& call, Type out) { return computed(out, definition(reals(call["a"]), reals(call["b"]))); });
}

// Each type is computed as the library computes it, 16-bit ones in float.
template <class TypeSet, class Definition>
Expect in_own_arithmetic(Definition definition) {
  return broadcasting([=](const Call& call, Type out) {
    const auto apply = [&]<class T>(T) {
      return computed(out, definition(to_tensor<T>(call["a"]), to_tensor<T>(call["b"])));
    };
    if constexpr (std::is_same_v<TypeSet, Floating>) {
      return out == Type::f64 ? apply(double{}) : apply(float{});
    } else {
      return in_arithmetic_of(out, apply);
    }
  });
}

// Arithmetic also takes a float scalar beside 16-bit Views.
template <class T, bool kTakesFloat, class Exec, class F>
void with_operand_or_float(const Exec& exec, const Arguments& in, const std::string& name, const F& f) {
  if constexpr (kIsShortFloat<T> && kTakesFloat) {
    if (in.call[name].type == Type::f32) return f(scalar_of<float>(in, name));
  }
  with_operand<T>(exec, in, name, f);
}

template <class TypeSet, bool kTakesFloat, class Function>
Record binary(const std::string& name, Function function, const Expect& expect) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    with_operand_or_float<T, kTakesFloat>(exec, in, "a", [&](const auto& a) {
      with_operand_or_float<T, kTakesFloat>(
          exec, in, "b", [&](const auto& b) { in.invoke(function, exec, a, b, view<T>(exec, in["out"])); });
    });
  };
  return {.name = name,
          .types = TypeSet::list(),
          .inputs = {per_row("a"), per_row("b")},
          .out = per_row("out"),
          .run = for_types<TypeSet>(run),
          .expect = expect,
          .source = statement(name)};
}

template <class TypeSet, class Function, class Definition>
Record arithmetic(const std::string& name, Function function, Definition definition) {
  return binary<TypeSet, true>(name, function, in_own_arithmetic<TypeSet>(definition));
}

template <class Function, class Definition>
Record extreme(const std::string& name, Function function, Definition definition) {
  return binary<Arithmetic, false>(name, function, in_reals(definition));
}

template <class Function, class Definition>
Record comparison(const std::string& name, Function function, Definition definition) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["out"], [&](const auto& out) {
      if (in.call.argument("a").is_scalar)
        return in.invoke(function, exec, scalar_of<T>(in, "a"), view<T>(exec, in["b"]), out);
      with_operand<T>(exec, in, "b", [&](const auto& b) { in.invoke(function, exec, view<T>(exec, in["a"]), b, out); });
    });
  };
  return {.name = name,
          .types = Arithmetic::list(),
          .inputs = {per_row("a"), per_row("b")},
          .out = kMaskOut,
          .run = for_types<Arithmetic>(run),
          .expect = in_reals(definition),
          .source = statement(name)};
}

template <class Function, class Definition>
Record logical(const std::string& name, Function function, Definition definition) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["b"], [&](const auto& b) {
      with_view(Masks{}, exec, in["out"],
                [&](const auto& out) { in.invoke(function, exec, view<T>(exec, in["a"]), b, out); });
    });
  };
  return {.name = name,
          .types = Masks::list(),
          .inputs = {mask_of("a", {rows, columns}), mask_of("b", {rows, columns})},
          .out = kMaskOut,
          .run = for_types<Masks>(run),
          .expect = broadcasting(
              [=](const Call& call, Type out) { return computed(out, definition(mask(call["a"]), mask(call["b"]))); }),
          .source = statement(name)};
}

Record logical_not() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["out"],
              [&](const auto& out) { in.invoke(SERRATE_FUNCTION(logical_not), exec, view<T>(exec, in["x"]), out); });
  };
  return {.name = "logical_not",
          .types = Masks::list(),
          .inputs = {mask_of("x", {rows, columns})},
          .out = kMaskOut,
          .run = for_types<Masks>(run),
          .expect = broadcasting(
              [](const Call& call, Type out) { return computed(out, reference::logical_not(mask(call["x"]))); }),
          .source = statement("logical_not")};
}

Record where() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["mask"], [&](const auto& mask) {
      with_operand<T>(exec, in, "yes", [&](const auto& yes) {
        with_operand<T>(exec, in, "no", [&](const auto& no) {
          in.invoke(SERRATE_FUNCTION(where), exec, mask, yes, no, view<T>(exec, in["out"]));
        });
      });
    });
  };
  const auto result = [](const Call& call, Type out) {
    return moved(out, reference::where(mask(call["mask"]), patterns(call["yes"]), patterns(call["no"])));
  };
  return {.name = "where",
          .types = AnyType::list(),
          .inputs = {mask_of("mask", {rows, columns}), per_row("yes"), per_row("no")},
          .out = per_row("out"),
          .run = for_types<Movable>(run),
          .expect = broadcasting(result),
          .source = statement("where")};
}

Record clamp() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_operand<T>(exec, in, "low", [&](const auto& low) {
      with_operand<T>(exec, in, "high", [&](const auto& high) {
        in.invoke(SERRATE_FUNCTION(clamp), exec, view<T>(exec, in["x"]), low, high, view<T>(exec, in["out"]));
      });
    });
  };
  const auto result = [](const Call& call, Type out) {
    return computed(out, reference::clamp(reals(call["x"]), reals(call["low"]), reals(call["high"])));
  };
  return {.name = "clamp",
          .types = Arithmetic::list(),
          .inputs = {per_row("x"), scalar_near("low", -50), scalar_near("high", 50)},
          .out = per_row("out"),
          .run = for_types<Arithmetic>(run),
          .expect = broadcasting(result),
          .source = statement("clamp")};
}

Record masked_fill() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["mask"], [&](const auto& mask) {
      in.invoke(SERRATE_FUNCTION(masked_fill), exec, view<T>(exec, in["x"]), mask, scalar_of<T>(in, "fill"),
                view<T>(exec, in["out"]));
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    return moved(out.type, reference::masked_fill(patterns(call["x"]), mask(call["mask"]), call["fill"].bits[0]));
  };
  return {.name = "masked_fill",
          .types = AnyType::list(),
          .inputs = {per_row("x"), mask_of("mask", {rows, columns}), scalar_near("fill", 3)},
          .out = per_row("out"),
          .run = for_types<Movable>(run),
          .expect = expect,
          .source = text("serrate::masked_fill(exec, x, mask, fill, out);")};
}

Record cast() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_view(AnyType{}, exec, in["out"],
              [&](const auto& out) { in.invoke(SERRATE_FUNCTION(cast), exec, view<T>(exec, in["x"]), out); });
  };
  const auto expect = [](const Call& call, const Array& out) {
    return computed(out.type, reference::cast(reals(call["x"]), for_reference(call.type), for_reference(out.type)));
  };
  return {.name = "cast",
          .types = AnyType::list(),
          .inputs = {per_row("x")},
          .out = per_row("out"),
          .run = for_types<AnyType>(run),
          .expect = expect,
          .source = statement("cast")};
}

Records all() {
  Records records = {
      arithmetic<Arithmetic>(SERRATE_OP(add)),
      arithmetic<Arithmetic>(SERRATE_OP(sub)),
      arithmetic<Arithmetic>(SERRATE_OP(mul)),
      arithmetic<Floating>(SERRATE_OP(div)),
      extreme(SERRATE_OP(minimum)),
      extreme(SERRATE_OP(maximum)),
      comparison(SERRATE_OP(equal)),
      comparison(SERRATE_OP(not_equal)),
      comparison(SERRATE_OP(less)),
      comparison(SERRATE_OP(less_equal)),
      comparison(SERRATE_OP(greater)),
      comparison(SERRATE_OP(greater_equal)),
      logical(SERRATE_OP(logical_and)),
      logical(SERRATE_OP(logical_or)),
      logical_not(),
      where(),
      clamp(),
      cast(),
      masked_fill(),
  };
#define TESTBED_ROW(name, types, ...) unary<types>(#name, SERRATE_FUNCTION(name)),
  records.insert(records.begin(), {TESTBED_UNARY_OPS(TESTBED_ROW)});
#undef TESTBED_ROW
  return records;
}

}  // namespace
}  // namespace testbed::ops::elementwise

testbed::ops::Records testbed::ops::elementwise_records() { return elementwise::all(); }
