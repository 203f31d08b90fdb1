// The unary ops, the ops whose operands broadcast, masked_fill, cast, and the conversion of scalars.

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

// Unary ops.

Call unary_call(const Record& record, const Case& c) {
  Call call = c.basics.start(record);
  call.add("x", c.basics.array_for(record["x"], c.out_shape()));
  call.add_output({call.type, c.out_shape()});
  call.may_be_out = {"x"};
  call.faults = {wrong_shape("out")};
  return c.basics.laid_out(std::move(call), "x");
}

Op unary(const std::string& name) {
  const Record& record = record_of(name);
  const auto calls = calls_from(cases(record.types), [&record](const Case& c) { return unary_call(record, c); });
  Op op = op_of(record, 8);
  op.add_common_laws(calls);
  // An exact op owes the reference every bit already.
  if (record.ulp > 0) op.add_ignores_layout(calls);
  if (name == "ceil" || name == "floor" || name == "round" || name == "trunc") op.add_is_idempotent(calls, "x");
  return op;
}

// Ops whose operands broadcast.

enum class Takes : std::uint8_t { mask, view, view_or_scalar, view_or_float_scalar };

struct Broadcasting {
  std::vector<std::string> ops;
  std::vector<Takes> inputs;
};

void add_operand(Call& call, const std::string& name, Takes takes, Operand operand, const Case& c) {
  using Form = Operand::Form;
  Shape shape;
  if (operand.form == Form::whole) shape = c.out_shape();
  if (operand.form == Form::broadcast) shape = operand.broadcast.of(c.out_shape());
  if (takes == Takes::mask) {
    const bool gives_the_type = call.inputs.empty() && call.op != "where";
    call.add(name, c.basics.values.mask(name, gives_the_type ? call.type : operand.mask_type, shape));
    return;
  }
  const bool is_scalar = operand.form >= Form::scalar && takes != Takes::view;
  const bool is_float = operand.form == Form::float_scalar && takes == Takes::view_or_float_scalar;
  Array array = c.basics.values.array(name, same_or_float(call.type, is_float), shape);
  // Operands that are drawn apart are seldom equal.
  if (!call.inputs.empty() && call.inputs.back().array.shape == shape && call.inputs.back().array.type == array.type) {
    for (std::size_t i = 4; i < array.bits.size(); i += 5) array.bits[i] = call.inputs.back().array.bits[i];
  }
  call.add(name, std::move(array)).is_scalar = is_scalar;
}

Call broadcasting_call(const Record& record, std::vector<Takes> takes, const Case& c) {
  Call call = c.basics.start_moving(record);  // only `where` takes uint64
  const bool makes_mask = record["out"].holds == Holds::mask, in_place = c.basics.layouts.in_place && !makes_mask;
  const std::size_t overwritten = (takes[0] == Takes::mask ? 1 : 0) + (c.second_is_output ? 1 : 0);
  for (std::size_t i = 0; i < takes.size(); ++i) {
    const std::string& name = record.inputs[i].name;
    Operand operand = c.operands.at(i);
    if (takes.size() == 1 || (in_place && i == overwritten)) operand.form = Operand::Form::whole;
    // A comparison takes its type from a View.
    if (makes_mask && i == 1 && call.inputs[0].is_scalar) takes[i] = Takes::view;
    add_operand(call, name, takes[i], operand, c);
    call.may_be_out.push_back(name);
    call.faults.push_back(no_broadcast(name));
  }
  call.add_output({makes_mask ? c.mask_type : call.type, c.out_shape()});
  return c.basics.laid_out(std::move(call), in_place ? record.inputs[overwritten].name : "");
}

Op broadcasting(const Record& record, const std::vector<Takes>& takes) {
  Op op = op_of(record, record["out"].holds == Holds::mask ? 8 : 4);
  op.add_common_laws(
      calls_from(cases(op.types), [&record, takes](const Case& c) { return broadcasting_call(record, takes, c); }));
  return op;
}

// masked_fill

Call masked_fill_call(const Case& c) {
  Call call = c.basics.start_moving(record_of("masked_fill"));
  const Values& values = c.basics.values;
  const Operand& own = c.operands[0];
  call.add("x", values.array("x", call.type, c.out_shape()));
  call.add("mask", values.mixed("mask", own.mask_type, own.broadcast.of(c.out_shape()), {0, 2}));
  call.add_scalar("fill", values.mixed("fill", call.type, {}));
  call.add_output({call.type, c.out_shape()});
  call.may_be_out = {"x", "mask"};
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
                         scalar_of<float>(in, "fill"), view<Floats8>(exec, in["out"]));
  });
  return call;
}

Op masked_fill_op() {
  Op op = op_of(record_of("masked_fill"), 1);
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
  Call call = c.basics.start(record_of("cast"));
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
  call.source = text("serrate::masked_fill(exec, x, mask, value, out);");
  call.expect = [](const Call& made, const Array& out) { return computed(out.type, reals(made["value"])); };
  return call;
}

std::vector<Op> ops() {
  using enum Takes;
  const std::vector<Broadcasting> table = {
      {{"add", "sub", "mul", "div"}, {view_or_float_scalar, view_or_float_scalar}},
      {{"minimum", "maximum", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal"},
       {view_or_scalar, view_or_scalar}},
      {{"logical_and", "logical_or"}, {mask, mask}},
      {{"logical_not"}, {mask}},
      {{"where"}, {mask, view_or_scalar, view_or_scalar}},
      {{"clamp"}, {view, view_or_scalar, view_or_scalar}}};
  std::vector<Op> all;
  for (const UnaryOp& row : unary_ops()) all.push_back(unary(row.name));
  for (const Broadcasting& row : table) {
    for (const std::string& name : row.ops) all.push_back(broadcasting(record_of(name), row.inputs));
  }
  Op cast = op_of(record_of("cast"), 1);
  cast.add_common_laws(calls_from(cases(cast.types), cast_call));
  Op scalar{.name = "scalar", .types = Scalars::list()};
  scalar.add_agrees(calls_from(cases(scalar.types), scalar_call));
  all.insert(all.end(), {masked_fill_op(), cast, scalar});
  return all;
}

}  // namespace
}  // namespace properties::elementwise

std::vector<properties::Op> properties::elementwise_ops() { return elementwise::ops(); }
