// The elementwise ops, gathers, scatters and reductions.

#include <algorithm>
#include <cmath>

#include "bench/workloads.hpp"
#include "testing/unary.hpp"

namespace bench {
namespace {

using Change = std::function<void(Recipe&)>;

constexpr std::int64_t kElements = 100'000;

Call dense_call(const std::string& op, Type type, Shape shape, const Change& change = {}) {
  Recipe recipe = op_named(op).recipe(type, shape.front(), {shape.begin() + 1, shape.end()});
  if (change) change(recipe);
  return recipe.call();
}

Workload vector(const std::string& op, Type type, int decade = 5) {
  const std::int64_t elements = std::llround(std::pow(10, decade));
  return {.name = op + "/" + name_of(type) + "/1e" + std::to_string(decade),
          .make = [=] { return dense_call(op, type, {std::min(elements, kMillion)}); },
          .repeats = std::max<std::int64_t>(elements / kMillion, 1),
          .is_counted = elements < kMillion};
}

// Its first extent grows with the scale.
Workload shaped(const std::string& op, const std::string& variant, const Shape& shape, const Change& change = {},
                Type type = Type::f32) {
  return growing(op + "/" + variant, [=](std::int64_t times) {
    Shape scaled = shape;
    scaled.front() *= times;
    return dense_call(op, type, scaled, change);
  });
}

void add_unary(std::vector<Workload>& all) {
  const std::vector<std::string> at_every_size = {"ceil", "floor", "round", "trunc", "sqrt"};
  for (const Type type : {Type::f16, Type::f32, Type::f64}) all.push_back(vector("acos", type, 4));
  all.push_back(large(vector("acos", Type::f32, 6)));
  for (const std::string& op : at_every_size) {
    for (int decade = 0; decade <= 8; ++decade) all.push_back(vector(op, Type::f32, decade));
    all.push_back(large(vector(op, Type::f32, 6)));
  }
  for (const UnaryOp& op : unary_ops()) {
    if (std::ranges::count(at_every_size, op.name) > 0) continue;
    for (const Type type : {Type::f16, Type::f32, Type::f64}) all.push_back(vector(op.name, type));
  }
}

void along_axis_1(Recipe& recipe) { recipe.op.options.axis = 1; }

void permuting_axis_1(Recipe& recipe) {
  along_axis_1(recipe);
  recipe.op["indices"].holds = Holds::permutation;
}

Workload take(const std::string& variant, const Shape& shape, Bounds bounds = Bounds::check) {
  const auto make = [=] {
    Call call = dense_call("take", Type::f32, shape, permuting_axis_1);
    call.options.bounds = bounds;
    return call;
  };
  return {.name = "take/" + variant, .make = make, .once = "indices"};
}

void add_indexing(std::vector<Workload>& all) {
  const Shape wide = {8, 1023, 256}, narrow = {8, 1024, 4};
  all.insert(all.end(), {take("8x1023x256", wide), take("1x25x4", {1, 25, 4}), take("8x1024x4", narrow),
                         large(take("8x1023x256/", wide))});
  if (on_device())
    all.insert(all.end(), {take("8x1023x256/clip", wide, Bounds::clip), take("8x1024x4/clip", narrow, Bounds::clip)});
  all.push_back(
      {"take_along_axis/8x1023x256", [=] { return dense_call("take_along_axis", Type::f32, wide, along_axis_1); }});
  all.push_back({"put_along_axis/256x4096",
                 [] { return dense_call("put_along_axis", Type::f32, {256, 4096}, permuting_axis_1); }});
  all.push_back(shaped("index_add", "16384x64", {16384, 64}, [](Recipe& recipe) { recipe.keys = 4096; }));
}

Workload masked_fill(const std::string& variant, std::int64_t elements, bool in_place) {
  return {"masked_fill/" + variant, [=] {
            Call call = dense_call("masked_fill", Type::f32, {elements});
            if (in_place) call.out->inside = "x";
            return call;
          }};
}

void add_elementwise(std::vector<Workload>& all) {
  all.insert(all.end(), {masked_fill("in_place/1e2", 100, true), masked_fill("in_place/1e7", 10 * kMillion, true),
                         masked_fill("out/1e7", 10 * kMillion, false), large(masked_fill("out/", kMillion, false))});
  for (const char* op : {"add", "sub", "mul", "div", "minimum", "maximum", "equal", "not_equal", "less", "less_equal",
                         "greater", "greater_equal", "where", "clamp"})
    all.push_back(vector(op, Type::f32));
  for (const char* op : {"logical_and", "logical_or", "logical_not"}) all.push_back(vector(op, Type::boolean));
  for (const Type type : {Type::f16, Type::bf16, Type::f64, Type::i32}) all.push_back(vector("add", type));
  for (const char* op : {"add", "maximum", "less", "where"}) all.push_back(large(vector(op, Type::f32, 6)));

  all.push_back(shaped("mul", "scalar", {kElements}, [](Recipe& recipe) {
    recipe.op["b"] = {.name = "b", .low = 1.5, .high = 1.5, .is_scalar = true};
  }));
  all.push_back(shaped("add", "row", {kElements / 400, 400}, [](Recipe& recipe) { recipe.op["b"].shape = {400}; }));
  for (const char* op : {"floor", "add", "tanh"}) {
    all.push_back(shaped(op, "stride_2", {kElements}, [](Recipe& recipe) {
      recipe.edit = [](Call& call, Random&) { call.inputs[0].layout.strides = {2}; };
    }));
  }
  for (const Type type : {Type::f16, Type::f64, Type::i32}) {
    all.push_back(shaped("cast", std::string("to_") + name_of(type), {kElements},
                         [=](Recipe& recipe) { recipe.op["out"].type = type; }));
  }
}

// Over all of a vector, or over the middle axis.
void add_reductions(std::vector<Workload>& all) {
  for (const char* op : {"sum", "mean", "min", "max", "argmin", "argmax"})
    all.push_back(shaped(op, "1e5", {kElements}));
  for (const char* op : {"any", "all"}) all.push_back(shaped(op, "1e5", {kElements}, {}, Type::boolean));
  all.push_back(shaped("sum", "half/1e5", {kElements}, {}, Type::f16));
  for (const std::string op : {"sum", "max", "argmax"}) {
    all.push_back(shaped(op, "inner_long", {100, 1000, 1}, along_axis_1));
    all.push_back(shaped(op, "inner_short", {25'000, 4, 1}, along_axis_1));
    all.push_back(shaped(op, "outer_long", {1, 25'000, 4}, along_axis_1));
    all.push_back(shaped(op, "outer_short", {1, 4, 25'000}, along_axis_1));
    all.push_back(large({op + "/inner/", [=] { return dense_call(op, Type::f32, {100, 10'000, 1}, along_axis_1); }}));
    all.push_back(large({op + "/outer/", [=] { return dense_call(op, Type::f32, {1, 1000, 1000}, along_axis_1); }}));
  }
}

}  // namespace

void add_dense_workloads(std::vector<Workload>& all) {
  for (const auto add : {add_unary, add_indexing, add_elementwise, add_reductions}) add(all);
}

}  // namespace bench
