// Arithmetic, reductions and scatters.

#include <algorithm>
#include <iterator>

#include "bench/ops.hpp"
#include "bench/workloads.hpp"

namespace bench {
namespace {

constexpr std::int64_t kElements = 100'000;

Argument operand(Type type, const Shape& shape, Random& random) {
  return type == Type::boolean ? random_argument(type, shape, random, 0, 2) : random_argument(type, shape, random);
}

Argument scalar(Type type, double value) { return {.array = array_of(type, {}, {value}), .is_scalar = true}; }

Call elementwise(const Op& op, Type type, std::int64_t n) {
  Random random(1);
  Call call{.op = op.name,
            .inputs = {operand(type, {n}, random)},
            .output = {{op.family == "predicate" ? Type::boolean : type, {n}}}};
  if (op.name == "clamp") {
    call.inputs.insert(call.inputs.end(), {scalar(type, -50), scalar(type, 50)});
  } else if (op.family != "unary" && op.name != "logical_not" && op.name != "cast") {
    call.inputs.push_back(operand(type, {n}, random));
  }
  if (op.name == "where") call.inputs.push_back(operand(Type::boolean, {n}, random));
  return call;
}

void add_elementwise(std::vector<Workload>& all) {
  const auto plain = [](const std::string& op, Type type, std::int64_t n = kElements) {
    return Workload{op + "/" + name_of(type) + "/1e5", [=] { return elementwise(op_named(op), type, n); }};
  };
  for (const Op& op : ops()) {
    if (op.family == "arithmetic" || op.family == "predicate")
      all.push_back(plain(op.name, op.name.starts_with("logical") ? Type::boolean : Type::f32));
  }
  for (const Type type : {Type::f16, Type::bf16, Type::f64, Type::i32}) all.push_back(plain("add", type));
  for (const char* op : {"add", "maximum", "less", "where"}) all.push_back(large(plain(op, Type::f32, kMillion)));

  const auto changed = [&](const std::string& op, const std::string& variant,
                           const std::function<void(Call&)>& change) {
    all.push_back({.name = op + "/" + variant, .make = {}, .make_times = [=](std::int64_t times) {
                     Call call = elementwise(op_named(op), Type::f32, times * kElements);
                     change(call);
                     return call;
                   }});
  };
  changed("mul", "scalar", [](Call& call) { call.inputs[1] = scalar(Type::f32, 1.5); });
  changed("add", "row", [](Call& call) {
    call.output.array.shape = call.inputs[0].array.shape = {count(call.output.array.shape) / 400, 400};
    call.inputs[1].array.shape = {400};
    call.inputs[1].array.bits.resize(400);
  });
  for (const char* op : {"floor", "add"}) changed(op, "stride_2", [](Call& call) { call.inputs[0].strides = {2}; });
  changed("tanh", "stride_2", [](Call& call) {
    Random random(1);
    call.inputs[0] = {random_argument(Type::f32, call.output.array.shape, random, -10, 10).array, {2}};
  });
  for (const Type type : {Type::f16, Type::f64, Type::i32}) {
    changed("cast", std::string("to_") + name_of(type), [=](Call& call) { call.output.array.type = type; });
  }
}

// Over the middle axis, or over all if there is one. any and all must read every element.
Call reduction(const Op& op, Type type, const Shape& shape) {
  Random random(1);
  const bool is_mask = type == Type::boolean;
  const double fill = op.name == "all" ? 1 : 0;
  return {.op = op.name,
          .inputs = {is_mask ? random_argument(type, shape, random, fill, fill) : operand(type, shape, random)},
          .output = {{op.name.starts_with("arg") ? Type::i64 : type,
                      shape.size() == 1 ? Shape{} : Shape{shape[0], shape[2]}}},
          .axis = 1,
          .all_axes = shape.size() == 1};
}

void add_reductions(std::vector<Workload>& all) {
  const auto add = [&](const Op& op, Type type, const std::string& variant, const Shape& shape) {
    all.push_back({.name = op.name + "/" + variant, .make = {}, .make_times = [=, &op](std::int64_t times) {
                     Shape scaled = shape;
                     scaled[0] *= times;
                     return reduction(op, type, scaled);
                   }});
  };
  for (const Op& op : ops()) {
    if (op.family == "reduction")
      add(op, op.name == "any" || op.name == "all" ? Type::boolean : Type::f32, "1e5", {kElements});
  }
  add(op_named("sum"), Type::f16, "half/1e5", {kElements});
  for (const std::string name : {"sum", "max", "argmax"}) {
    const Op& op = op_named(name);
    add(op, Type::f32, "inner_long", {100, 1000, 1});
    add(op, Type::f32, "inner_short", {25'000, 4, 1});
    add(op, Type::f32, "outer_long", {1, 25'000, 4});
    add(op, Type::f32, "outer_short", {1, 4, 25'000});
    all.push_back(large({op.name + "/inner/", [&op] { return reduction(op, Type::f32, {100, 10'000, 1}); }}));
    all.push_back(large({op.name + "/outer/", [&op] { return reduction(op, Type::f32, {1, 1000, 1000}); }}));
  }
}

Call put_along_axis() {
  const Shape shape = {256, 4096};
  Random random(1);
  Array indices{Type::i64, shape};
  for (std::int64_t row = 0; row < shape[0]; ++row)
    std::ranges::copy(permutation(Type::i64, shape[1], random).bits, std::back_inserter(indices.bits));
  return {.op = "put_along_axis",
          .inputs = {operand(Type::f32, shape, random), {indices}},
          .output = operand(Type::f32, shape, random),
          .axis = 1};
}

Call index_add(std::int64_t times) {
  const std::int64_t rows = 16384 * times;
  Random random(1);
  return {.op = "index_add",
          .inputs = {operand(Type::f32, {rows, 64}, random), random_argument(Type::i64, {rows}, random, 0, 4096)},
          .output = operand(Type::f32, {4096, 64}, random)};
}

}  // namespace

void add_dense_workloads(std::vector<Workload>& all) {
  add_elementwise(all);
  add_reductions(all);
  all.push_back({"put_along_axis/256x4096", put_along_axis});
  all.push_back({.name = "index_add/16384x64", .make = {}, .make_times = index_add});
}

}  // namespace bench
