// The unary ops, the ops whose operands broadcast, masked_fill, cast, and the conversion of scalars.

#include "reference/elementwise.hpp"

#include <array>
#include <cmath>

#include "properties/common/family.hpp"
#include "testing/unary.hpp"

namespace properties::elementwise {
namespace {

struct Operand {
  enum class Form : std::uint8_t { whole, broadcast, rank_0, scalar, float_scalar };

  Form form = Form::whole;
  Broadcast broadcast;
  Type mask_type = Type::boolean;  // if it is a mask
};

struct Case {
  Basics basics;
  Shape shape;
  std::array<Operand, 3> operands;
  Type mask_type = Type::boolean;  // of the output, if that is a mask
  Type target = Type::f32;         // of a conversion
  bool second_is_output = false;   // in place, and not the first operand

  Shape out_shape() const { return fitted(shape, basics.budget); }
};

Gen<Case> cases(const std::vector<Type>& types, const Gen<Shape>& out_shapes = shapes()) {
  using enum Operand::Form;
  static const auto operand = build<Operand>(
      set(&Operand::form,
          one_of<Operand::Form>({whole, whole, whole, whole, whole, whole, whole, whole, whole,  //
                                 broadcast, broadcast, broadcast, broadcast, rank_0, scalar, float_scalar})),
      set(&Operand::broadcast, broadcasts()), set(&Operand::mask_type, mask_types()));
  return build<Case>(set(&Case::basics, basics(types, any_values())), set(&Case::shape, out_shapes),
                     set(&Case::operands, rc::gen::container<std::array<Operand, 3>>(operand)),
                     set(&Case::mask_type, mask_types()), set(&Case::target, one_of(AnyType::list())),
                     set(&Case::second_is_output, once_in(2)));
}

// Unary ops. Their tolerances are in testing/unary.hpp, which the accuracy sweep shares.

Call unary_call(const UnaryOp& op, const Run& run, const Case& c) {
  Call call = c.basics.start_moving(op.name);  // only `where` takes uint64
  call.add("x", c.basics.values.array("x", call.type, c.out_shape(), {op.low, op.high}));
  call.add_output({call.type, c.out_shape()});
  call.may_be_out = {"x"};
  call.run = run;
  call.set_source();
  call.expect = [&op](const Call& made, const Array&) { return op.expect(made["x"]); };
  call.faults = {wrong_shape("out")};
  return c.basics.laid_out(std::move(call), "x");
}

Op unary(const std::string& name, const std::vector<Type>& types, const Run& run) {
  const UnaryOp& row = unary_op(name);
  const auto calls = calls_from(cases(types), [&row, run](const Case& c) { return unary_call(row, run, c); });
  Op op{.name = name, .types = types, .share = 8};
  op.add_common_laws(calls);
  // An exact op owes the reference every bit already.
  if (row.ulp > 0) op.add_ignores_layout(calls);
  if (name == "ceil" || name == "floor" || name == "round" || name == "trunc") op.add_is_idempotent(calls, "x");
  return op;
}

// Ops whose operands broadcast. All results are exact.

enum class Takes : std::uint8_t { mask, view, view_or_scalar, view_or_float_scalar };

struct Parameter {
  std::string name;
  Takes takes;
};

struct Broadcasting {
  std::string name;
  std::vector<Type> types;
  std::vector<Parameter> parameters;
  bool makes_mask = false;
  Run run;
  std::function<Expected(const Call&, Type out)> result;  // before it is broadcast to the output
};

void add_operand(Call& call, const Parameter& parameter, Operand operand, const Case& c) {
  using Form = Operand::Form;
  Shape shape;
  if (operand.form == Form::whole) shape = c.out_shape();
  if (operand.form == Form::broadcast) shape = operand.broadcast.of(c.out_shape());
  if (parameter.takes == Takes::mask) {
    const bool gives_the_type = call.inputs.empty() && call.op != "where";
    call.add(parameter.name,
             c.basics.values.mask(parameter.name, gives_the_type ? call.type : operand.mask_type, shape));
    return;
  }
  const bool is_scalar = operand.form >= Form::scalar && parameter.takes != Takes::view;
  const bool is_float = operand.form == Form::float_scalar && parameter.takes == Takes::view_or_float_scalar;
  Array array = c.basics.values.array(parameter.name, same_or_float(call.type, is_float), shape);
  // Operands that are drawn apart are seldom equal.
  if (!call.inputs.empty() && call.inputs.back().array.shape == shape && call.inputs.back().array.type == array.type) {
    for (std::size_t i = 4; i < array.bits.size(); i += 5) array.bits[i] = call.inputs.back().array.bits[i];
  }
  call.add(parameter.name, std::move(array)).is_scalar = is_scalar;
}

Call broadcasting_call(const Broadcasting& op, const Case& c) {
  Call call = c.basics.start_moving(op.name);  // only `where` takes uint64
  const std::size_t first_value = op.name == "where" ? 1 : 0;
  const bool in_place = c.basics.layouts.in_place && !op.makes_mask;
  const std::string& overwritten = op.parameters[in_place ? first_value + (c.second_is_output ? 1 : 0) : 0].name;
  for (std::size_t i = 0; i < op.parameters.size(); ++i) {
    Parameter parameter = op.parameters[i];
    Operand operand = c.operands.at(i);
    if (op.parameters.size() == 1 || (in_place && parameter.name == overwritten)) operand.form = Operand::Form::whole;
    // A comparison takes its type from a View.
    if (op.makes_mask && i == 1 && call.inputs[0].is_scalar) parameter.takes = Takes::view;
    add_operand(call, parameter, operand, c);
    call.may_be_out.push_back(parameter.name);
    call.faults.push_back(no_broadcast(parameter.name));
  }
  call.add_output({op.makes_mask ? c.mask_type : call.type, c.out_shape()});
  call.run = op.run;
  call.set_source();
  call.expect = [result = op.result](const Call& made, const Array& out) {
    Expected expected = result(made, out.type);
    expected.array = broadcast(expected.array, out.shape);
    return expected;
  };
  return c.basics.laid_out(std::move(call), in_place ? overwritten : "");
}

Op broadcasting(const Broadcasting& row) {
  Op op{.name = row.name, .types = row.types, .share = row.makes_mask ? 8 : 4};
  op.add_common_laws(calls_from(cases(row.types), [row](const Case& c) { return broadcasting_call(row, c); }));
  return op;
}

template <class T, Takes kTakes, class Exec, class F>
void with_operand_or_float(const Exec& exec, const Arguments& in, const std::string& name, const F& f) {
  if constexpr (kIsShortFloat<T> && kTakes == Takes::view_or_float_scalar) {
    if (in.call[name].type == Type::f32) return f(scalar_of<float>(in, name));
  }
  with_operand<T>(exec, in, name, f);
}

// `function` calls the public function, and `definition` the reference's.
template <class TypeSet, Takes kTakes = Takes::view_or_float_scalar, class Function, class Definition>
Op binary(const std::string& name, Function function, Definition definition) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    with_operand_or_float<T, kTakes>(exec, in, "a", [&](const auto& a) {
      with_operand_or_float<T, kTakes>(exec, in, "b",
                                       [&](const auto& b) { function(exec, a, b, view<T>(exec, in["out"])); });
    });
  };
  return broadcasting({.name = name,
                       .types = TypeSet::list(),
                       .parameters = {{"a", kTakes}, {"b", kTakes}},
                       .run = for_types<TypeSet>(run),
                       .result = definition});
}

template <class T>
using Definition = Tensor<T> (*)(const Tensor<T>&, const Tensor<T>&);

// Each type is computed as the library computes it, 16-bit ones in float.
auto in_own_arithmetic(Definition<float> in_float, Definition<double> in_double, Definition<Integer> in_integers) {
  return [=](const Call& call, Type out) {
    const auto apply = [&]<class T>(Definition<T> definition) {
      return computed(out, definition(to_tensor<T>(call["a"]), to_tensor<T>(call["b"])));
    };
    if (out == Type::f64) return apply(in_double);
    return is_floating(out) ? apply(in_float) : apply(in_integers);
  };
}

template <class Result>
auto in_reals(Result (*definition)(const Tensor<Real>&, const Tensor<Real>&)) {
  return [=](const Call& call, Type out) { return computed(out, definition(reals(call["a"]), reals(call["b"]))); };
}

template <class Function>
Op comparison(const std::string& name, Function function, decltype(&reference::equal<Real>) definition) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["out"], [&](const auto& out) {
      if (in.call.argument("a").is_scalar) {
        function(exec, scalar_of<T>(in, "a"), view<T>(exec, in["b"]), out);
      } else {
        with_operand<T>(exec, in, "b", [&](const auto& b) { function(exec, view<T>(exec, in["a"]), b, out); });
      }
    });
  };
  return broadcasting({.name = name,
                       .types = Arithmetic::list(),
                       .parameters = {{"a", Takes::view_or_scalar}, {"b", Takes::view_or_scalar}},
                       .makes_mask = true,
                       .run = for_types<Arithmetic>(run),
                       .result = in_reals(definition)});
}

template <class Function>
Op logical(const std::string& name, Function function, Definition<bool> definition) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["b"], [&](const auto& b) {
      with_view(Masks{}, exec, in["out"], [&](const auto& out) { function(exec, view<T>(exec, in["a"]), b, out); });
    });
  };
  const auto result = [=](const Call& call, Type out) {
    return computed(out, definition(mask(call["a"]), mask(call["b"])));
  };
  return broadcasting({.name = name,
                       .types = Masks::list(),
                       .parameters = {{"a", Takes::mask}, {"b", Takes::mask}},
                       .makes_mask = true,
                       .run = for_types<Masks>(run),
                       .result = result});
}

Op logical_not_op() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["out"],
              [&](const auto& out) { serrate::logical_not(exec, view<T>(exec, in["x"]), out); });
  };
  const auto result = [](const Call& call, Type out) { return computed(out, reference::logical_not(mask(call["x"]))); };
  return broadcasting({.name = "logical_not",
                       .types = Masks::list(),
                       .parameters = {{"x", Takes::mask}},
                       .makes_mask = true,
                       .run = for_types<Masks>(run),
                       .result = result});
}

Op where_op() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["mask"], [&](const auto& mask) {
      with_operand<T>(exec, in, "yes", [&](const auto& yes) {
        with_operand<T>(exec, in, "no",
                        [&](const auto& no) { serrate::where(exec, mask, yes, no, view<T>(exec, in["out"])); });
      });
    });
  };
  const auto result = [](const Call& call, Type out) {
    return moved(out, reference::where(mask(call["mask"]), patterns(call["yes"]), patterns(call["no"])));
  };
  return broadcasting(
      {.name = "where",
       .types = AnyType::list(),
       .parameters = {{"mask", Takes::mask}, {"yes", Takes::view_or_scalar}, {"no", Takes::view_or_scalar}},
       .run = for_types<Movable>(run),
       .result = result});
}

Op clamp_op() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in) {
    with_operand<T>(exec, in, "low", [&](const auto& low) {
      with_operand<T>(exec, in, "high", [&](const auto& high) {
        serrate::clamp(exec, view<T>(exec, in["x"]), low, high, view<T>(exec, in["out"]));
      });
    });
  };
  const auto result = [](const Call& call, Type out) {
    return computed(out, reference::clamp(reals(call["x"]), reals(call["low"]), reals(call["high"])));
  };
  return broadcasting(
      {.name = "clamp",
       .types = Arithmetic::list(),
       .parameters = {{"x", Takes::view}, {"low", Takes::view_or_scalar}, {"high", Takes::view_or_scalar}},
       .run = for_types<Arithmetic>(run),
       .result = result});
}

// masked_fill

Call masked_fill_call(const Case& c) {
  Call call = c.basics.start_moving("masked_fill");
  const Values& values = c.basics.values;
  const Operand& own = c.operands[0];
  call.add("x", values.array("x", call.type, c.out_shape()));
  call.add("mask", values.mixed("mask", own.mask_type, own.broadcast.of(c.out_shape()), {0, 2}));
  call.add_scalar("value", values.mixed("value", call.type, {}));
  call.add_output({call.type, c.out_shape()});
  call.may_be_out = {"x", "mask"};
  call.run = for_types<Movable>([]<class T>(const auto& exec, T, Arguments& in) {
    with_view(Masks{}, exec, in["mask"], [&](const auto& mask) {
      serrate::masked_fill(exec, view<T>(exec, in["x"]), mask, scalar_of<T>(in, "value"), view<T>(exec, in["out"]));
    });
  });
  call.set_source();
  call.expect = [](const Call& made, const Array& out) {
    return moved(out.type, reference::masked_fill(patterns(made["x"]), mask(made["mask"]), made["value"].bits[0]));
  };
  call.faults = {wrong_shape("out"), no_broadcast("mask")};
  return c.basics.laid_out(std::move(call), "x");
}

// A transposed input of several tiles each way, beside a mask that broadcasts along either axis.
Call masked_fill_in_tiles(Case c) {
  using Kind = Placement::Kind;
  Layouts& layouts = c.basics.layouts;
  c.shape = {33 + c.shape[0] % 100, 65 + c.shape[1] % 200};
  c.basics.budget = count(c.shape);
  layouts.in_place = false;
  layouts.placements[0].kind = layouts.column_major ? Kind::column_major : Kind::row_major;
  layouts.placements[1].kind = layouts.column_major ? Kind::row_major : Kind::column_major;
  return masked_fill_call(c);
}

Call masked_fill_at_rank_8(Case c) {
  c.operands[0].mask_type = Type::boolean;
  c.operands[0].broadcast.missing_axes = 0;
  Call call = masked_fill_call(c);
  call.run = untyped([](const auto& exec, Arguments& in) {
    serrate::masked_fill(exec, view<Floats8>(exec, in["x"]), view<Mask8>(exec, in["mask"]),
                         scalar_of<float>(in, "value"), view<Floats8>(exec, in["out"]));
  });
  return call;
}

Op masked_fill_op() {
  Op op{.name = "masked_fill", .types = AnyType::list()};
  const auto calls = calls_from(cases(op.types), masked_fill_call);
  op.add_common_laws(calls);
  op.add("agrees_in_tiles", calls_from(cases(op.types, shapes_of_rank(2)), masked_fill_in_tiles));
  op.add_agrees_at_rank_8(calls_from(cases({Type::f32}, shapes_of_rank(8)), masked_fill_at_rank_8));
  op.add_is_idempotent(calls, "x");
  return op;
}

// Conversions. Each is rounded once.

// As near to the value as the type has, or one of that element's neighbours.
Bits near(Type type, long double value, Random& random) {
  return (bits_of(type, value) + static_cast<Bits>(random.below(3) - 1)) & all_bits(type);
}

Call cast_call(const Case& c) {
  Call call = c.basics.start("cast");
  const Values& values = c.basics.values;
  Array x = values.array("x", call.type, c.out_shape());
  if (values.style == Values::Style::mixed && call.type != Type::boolean) {
    // Every other element is at one of the target's own edges and ties.
    const Array edges = values.mixed("edges", c.target, x.shape);
    for (std::size_t i = 0; i < x.bits.size(); ++i) {
      Random random = values.at("cast", static_cast<std::int64_t>(i));
      if (random.below(2) == 0) continue;
      const Bits same_or_next = edges.bits[i] ^ static_cast<Bits>(random.below(2));
      const long double edge = (value_of(c.target, edges.bits[i]) + value_of(c.target, same_or_next)) / 2;
      if (is_floating(call.type) || std::abs(edge) < 0x1p63L) x.bits[i] = near(call.type, edge, random);
    }
  }
  call.add("x", std::move(x));
  call.add_output({c.target, c.out_shape()});
  call.may_be_out = {"x"};
  call.run = for_types<AnyType>([]<class T>(const auto& exec, T, Arguments& in) {
    with_view(AnyType{}, exec, in["out"], [&](const auto& out) { serrate::cast(exec, view<T>(exec, in["x"]), out); });
  });
  call.set_source();
  call.expect = [](const Call& made, const Array& out) {
    return computed(out.type, reference::cast(reals(made["x"]), for_reference(made.type), for_reference(out.type)));
  };
  call.faults = {no_broadcast("x")};
  return c.basics.laid_out(std::move(call));
}

using Scalars = Types<std::int64_t, std::uint64_t, double>;

// At the ends of the integer types, or a last bit away from a tie of a floating one.
Bits scalar_at_an_edge(Type type, Type target, Random& random) {
  const Type narrow = is_floating(target) ? target : Type::f16;
  const Bits below = random.bits() >> (65 - 8 * size_of(narrow));
  long double edge = (value_of(narrow, below) + value_of(narrow, below + 1)) / 2;
  if (!is_floating(target) || (type != Type::f64 && !(edge < 0x1p63L)))
    edge = std::ldexp(1.0L, 8 * size_of(target) % 64 - static_cast<int>(random.below(2)));
  if (random.below(2) == 0) edge = -edge;
  return near(type, edge, random);
}

// Every op converts its scalars alike, and masked_fill shows the result. An integer View refuses what it cannot hold.
Call scalar_call(const Case& c) {
  Call call = c.basics.start("scalar");
  const std::vector<Type> floating = Floating::list();
  const Type target =
      call.type == Type::f64 ? floating[static_cast<std::size_t>(c.target) % floating.size()] : c.target;
  Array scalar = c.basics.values.mixed("value", call.type, {});
  Random random = c.basics.values.at("edge", 0);
  if (c.basics.values.style != Values::Style::mixed) scalar.bits[0] = scalar_at_an_edge(call.type, target, random);
  const long double value = value_of(call.type, scalar.bits[0]);
  call.must_throw =
      !is_floating(target) && (value < for_reference(target).lowest || value > for_reference(target).highest);
  call.add("x", filled(target, {}));
  call.add("mask", filled(Type::boolean, {}, 1), Role::choice);
  call.add_scalar("value", scalar, Role::choice);
  call.add_output({target, {}});
  call.run = for_types<Scalars>([]<class Scalar>(const auto& exec, Scalar, Arguments& in) {
    using Targets = std::conditional_t<std::is_same_v<Scalar, double>, Floating, AnyType>;
    with_type(Targets{}, in["out"].type, [&]<class T>(T) {
      serrate::masked_fill(exec, view<T>(exec, in["x"]), view<bool>(exec, in["mask"]), scalar_of<Scalar>(in, "value"),
                           view<T>(exec, in["out"]));
    });
  });
  call.source = "serrate::masked_fill(exec, x, mask, value, out);";
  call.expect = [](const Call& made, const Array& out) { return computed(out.type, reals(made["value"])); };
  return call;
}

#define IN_OWN_ARITHMETIC(name) \
  in_own_arithmetic(reference::name<float>, reference::name<double>, reference::name<Integer>)

std::vector<Op> ops() {
  Op cast{.name = "cast", .types = AnyType::list()};
  cast.add_common_laws(calls_from(cases(cast.types), cast_call));
  Op scalar{.name = "scalar", .types = Scalars::list()};
  scalar.add_agrees(calls_from(cases(scalar.types), scalar_call));
  return {
#define UNARY(name, types, ...)                                                                  \
  unary(#name, types::list(), for_types<types>([]<class T>(const auto& exec, T, Arguments& in) { \
          serrate::name(exec, view<T>(exec, in["x"]), view<T>(exec, in["out"]));                 \
        })),
      TESTBED_UNARY_OPS(UNARY)
#undef UNARY
          binary<Arithmetic>(SERRATE_PUBLIC(add), IN_OWN_ARITHMETIC(add)),
      binary<Arithmetic>(SERRATE_PUBLIC(sub), IN_OWN_ARITHMETIC(sub)),
      binary<Arithmetic>(SERRATE_PUBLIC(mul), IN_OWN_ARITHMETIC(mul)),
      binary<Floating>(SERRATE_PUBLIC(div), in_own_arithmetic(reference::div<float>, reference::div<double>, nullptr)),
      binary<Arithmetic, Takes::view_or_scalar>(SERRATE_PUBLIC(minimum), in_reals(reference::minimum<Real>)),
      binary<Arithmetic, Takes::view_or_scalar>(SERRATE_PUBLIC(maximum), in_reals(reference::maximum<Real>)),
      comparison(SERRATE_PUBLIC(equal), reference::equal<Real>),
      comparison(SERRATE_PUBLIC(not_equal), reference::not_equal<Real>),
      comparison(SERRATE_PUBLIC(less), reference::less<Real>),
      comparison(SERRATE_PUBLIC(less_equal), reference::less_equal<Real>),
      comparison(SERRATE_PUBLIC(greater), reference::greater<Real>),
      comparison(SERRATE_PUBLIC(greater_equal), reference::greater_equal<Real>),
      logical(SERRATE_PUBLIC(logical_and), reference::logical_and<bool>),
      logical(SERRATE_PUBLIC(logical_or), reference::logical_or<bool>),
      logical_not_op(),
      where_op(),
      clamp_op(),
      masked_fill_op(),
      cast,
      scalar,
  };
}

}  // namespace
}  // namespace properties::elementwise

std::vector<properties::Op> properties::elementwise_ops() { return elementwise::ops(); }
