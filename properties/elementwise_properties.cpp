#include <set>

#include "properties/derive.hpp"

namespace properties {
namespace {

Shape shape_for(const Deriver& d) {
  return Deriver::fitted({d.recipe.extents.begin(), d.recipe.extents.end()}, d.budget);
}

Call unary_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = shape_for(d);
  d.add_input(d.values(shape));
  return d.with_output(shape, 0);
}

Call masked_fill_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = shape_for(d);
  d.add_input(d.values(shape));
  Shape mask_shape = d.broadcast_from(shape, 2);
  if (recipe.broadcast % 4 == 1)
    mask_shape.erase(mask_shape.begin(), mask_shape.begin() + recipe.axis % (std::ssize(shape) + 1));
  Array mask = mixed_values(recipe.index_types % 2 == 0 ? Type::boolean : Type::u8, mask_shape, d.random, 0, 2);
  d.add_input(std::move(mask));
  d.call.scalar = mixed_values(d.type, {}, d.random, op.low, op.high).bits[0];
  return d.with_output(shape, 0);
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

const Family unary("unary", [](const Op& op) {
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
});

const Family masking("masking", [](const Op& op) {
  const auto valid = [&op](const Recipe& recipe) { return masked_fill_call(op, recipe); };
  add_basic_properties(op, valid, spoil_masked_fill, 0);
  registry().push_back(
      {op.name, "is_idempotent", [valid](const Recipe& r) { return SERRATE_CASE(check_idempotence, valid(r)); }});
});

}  // namespace
}  // namespace properties
