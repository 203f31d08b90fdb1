// The elementwise ops whose operands broadcast, and cast.

#include <cmath>

#include "properties/derive.hpp"

namespace properties {
namespace {

bool keeps_shape(const Op& op) { return op.name == "logical_not" || op.name == "cast"; }

Call broadcasting_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = d.shape();
  const int operands = keeps_shape(op) ? 1 : op.name == "where" || op.name == "clamp" ? 3 : 2;
  const int in_place = op.family == "arithmetic" && recipe.in_place != 0 ? recipe.axis % 2 : kNoInput;
  for (int i = 0; i < operands; ++i) {
    const int form = keeps_shape(op) || i == in_place ? 0 : recipe.broadcast >> 3 * i & 7;
    Shape own = form < 3 ? shape : d.broadcast_from(shape, 9 + i);
    if (form >= 5) own.erase(own.begin(), form == 5 ? own.begin() + recipe.axis % (std::ssize(own) + 1) : own.end());
    const bool is_mask = op.name.starts_with("logical") || (op.name == "where" && i == 2);
    Array array = is_mask ? d.mask(i == 0 ? d.type : mask_type(recipe.index_types), own) : d.values(own);
    // Operands that are drawn apart are seldom equal.
    for (std::size_t at = 0; i == 1 && !is_mask && own == d.call.inputs[0].array.shape && at < array.bits.size();
         at += 5) {
      array.bits[at] = d.call.inputs[0].array.bits[at];
    }
    d.add_input(std::move(array));
    d.call.inputs.back().is_scalar = form == 7 && !is_mask;
  }
  if (op.family == "predicate") return d.with_output_of({mask_type(recipe.index_types / 2), shape});
  return d.with_output(shape, in_place);
}

Call cast_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const auto target = static_cast<Type>(recipe.axis % 13);
  Array x = d.values(d.shape());
  // The target's own edges and ties, and their neighbours.
  const Array edges = mixed_values(target, x.shape, d.random, op.low, op.high);
  for (std::size_t i = 0; recipe.values == 3 && d.type != Type::boolean && i < x.bits.size(); i += 2) {
    const long double edge = (value_of(target, edges.bits[i]) + value_of(target, edges.bits[i] ^ i / 2 % 2)) / 2;
    if (!is_floating(d.type) && !(std::abs(edge) < 0x1p63L)) continue;
    x.bits[i] =
        (bits_of(d.type, edge) + static_cast<Bits>(d.random.below(3) - 1)) & ~Bits{0} >> (64 - 8 * size_of(d.type));
  }
  d.add_input(x);
  return d.with_output_of({target, x.shape});
}

void spoil(Call& call, int fault) {
  Shape shape = call.output.array.shape;
  if (shape.empty() || (fault % 2 == 0 && shape.size() < 8)) {
    shape.insert(shape.begin(), 1);
  } else {
    shape[static_cast<std::size_t>(fault / 2) % shape.size()] += 2;
  }
  replace(call.inputs[static_cast<std::size_t>(fault / 16) % call.inputs.size()], shape);
}

void add_broadcasting(const Op& op) {
  add_basic_properties(op, [&op](const Recipe& recipe) { return broadcasting_call(op, recipe); }, spoil, kAnyInput);
}

const Family arithmetic("arithmetic", add_broadcasting, 4);
const Family predicate("predicate", add_broadcasting, 8);
const Family cast("cast", [](const Op& op) {
  add_basic_properties(op, [&op](const Recipe& recipe) { return cast_call(op, recipe); }, spoil, kAnyInput);
});

}  // namespace
}  // namespace properties
