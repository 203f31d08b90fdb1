#include <cmath>
#include <set>

#include "properties/derive.hpp"

namespace properties {
namespace {

Call unary_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = d.shape();
  d.add_input(d.values(shape));
  return d.with_output(shape, 0);
}

Call masked_fill_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = d.shape();
  d.add_input(d.values(shape));
  Shape mask_shape = d.broadcast_from(shape, 2);
  if (recipe.broadcast % 4 == 1)
    mask_shape.erase(mask_shape.begin(), mask_shape.begin() + recipe.axis % (std::ssize(shape) + 1));
  Array mask = mixed_values(recipe.index_types % 2 == 0 ? Type::boolean : Type::u8, mask_shape, d.random, 0, 2);
  d.add_input(std::move(mask));
  d.call.scalar = mixed_values(d.type, {}, d.random, op.low, op.high).bits[0];
  return d.with_output(shape, 0);
}

// A transposed input of several tiles each way, beside a mask that broadcasts along either axis.
Recipe in_tiles(Recipe recipe) {
  recipe.extents = {33 + recipe.axis % 100, 65 + recipe.fault % 200};
  recipe.budget = 15;
  recipe.in_place = 0;
  recipe.layouts[0].kind = 1 + recipe.layout % 2;
  recipe.layouts[1].kind = 2 - recipe.layout % 2;
  return recipe;
}

void spoil_masked_fill(Call& call, int fault) {
  Shape shape = call.inputs[0].array.shape;
  if (fault % 2 == 0) return change_shape(call.output, fault / 2);
  if (shape.empty() || (fault % 4 == 1 && shape.size() < 8)) {
    shape.insert(shape.begin(), 1);
  } else {
    shape[static_cast<std::size_t>(fault / 4) % shape.size()] += 2;
  }
  replace(call.inputs[1], shape);
}

// Scalars at the ends of the integer types, and a last bit away from the ties of the floating ones.
Case scalar_case(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const auto target = static_cast<Type>(d.type == Type::f64 ? 9 + recipe.axis % 4 : recipe.axis % 13);
  Array x = mixed_values(d.type, {}, d.random, op.low, op.high);
  if (recipe.values < 2) {
    const Type narrow = is_floating(target) ? target : Type::f16;
    const Bits neighbour = d.random.bits() >> (65 - 8 * size_of(narrow));
    long double edge = (value_of(narrow, neighbour) + value_of(narrow, neighbour + 1)) / 2;
    if (!is_floating(target) || (d.type != Type::f64 && !(edge < 0x1p63L)))
      edge = std::ldexp(1.0L, 8 * size_of(target) % 64 - recipe.bounds % 2);
    x.bits[0] = bits_of(d.type, recipe.fault % 2 == 0 ? edge : -edge) + static_cast<Bits>(d.random.below(3) - 1);
  }
  const long double value = value_of(d.type, x.bits[0]);
  const bool fits =
      target == Type::boolean ? value == 0 || value == 1 : value_of(target, bits_of(target, value)) == value;
  const Call call{.op = op.name, .inputs = {{x}}, .output = {{target, {}}}};
  return is_floating(target) || fits ? SERRATE_CASE(check_agreement, call) : SERRATE_CASE(check_refusal, call);
}

const Family scalar("scalar", [](const Op& op) {
  registry().push_back({op.name, "agrees", [&op](const Recipe& recipe) { return scalar_case(op, recipe); }});
});

const Family unary(
    "unary",
    [](const Op& op) {
      const auto valid = [&op](const Recipe& recipe) { return unary_call(op, recipe); };
      add_basic_properties(op, valid, [](Call& call, int fault) { change_shape(call.output, fault); }, 0);
      // An exact op owes the reference every bit already.
      if (op.ulp > 0) {
        registry().push_back({op.name, "ignores_layout",
                              [valid](const Recipe& r) { return SERRATE_CASE(check_layout_independence, valid(r)); }});
      }
      if (std::set<std::string>{"ceil", "floor", "round", "trunc"}.contains(op.name)) {
        registry().push_back(
            {op.name, "is_idempotent", [valid](const Recipe& r) { return SERRATE_CASE(check_idempotence, valid(r)); }});
      }
    },
    8);

const Family masking("masking", [](const Op& op) {
  const auto valid = [&op](const Recipe& recipe) { return masked_fill_call(op, recipe); };
  add_basic_properties(op, valid, spoil_masked_fill, kAnyInput);
  registry().push_back({op.name, "agrees_in_tiles",
                        [valid](const Recipe& r) { return SERRATE_CASE(check_agreement, valid(in_tiles(r))); }});
  registry().push_back(
      {op.name, "is_idempotent", [valid](const Recipe& r) { return SERRATE_CASE(check_idempotence, valid(r)); }});
});

}  // namespace
}  // namespace properties
