#include <algorithm>

#include "properties/derive.hpp"

namespace properties {
namespace {

// In range under Bounds::check. Otherwise also just outside it, and anywhere in the type.
Array indices_for(Deriver& d, const Shape& shape, std::int64_t extent) {
  Array indices = mixed_values(d.index_type(0), shape, d.random, -3.0 * static_cast<double>(extent),
                               3.0 * static_cast<double>(extent));
  for (Bits& bits : indices.bits) {
    if (d.call.bounds == Bounds::check || d.recipe.values == 0) {
      const std::int64_t index = d.recipe.values == 0 ? d.random.below(extent) : d.random.below(2 * extent) - extent;
      bits = bits_of(indices.type, static_cast<long double>(index));
    }
  }
  return indices;
}

// Chooses the axis and the bounds, and returns the axis counted from the front.
std::size_t choose_options(Deriver& d, const Shape& shape) {
  const int rank = static_cast<int>(shape.size());
  const int choice = d.recipe.axis % (2 * rank);
  d.call.axis = choice < rank ? choice : choice - 2 * rank;
  d.call.bounds = static_cast<Bounds>(d.recipe.bounds);
  return static_cast<std::size_t>(choice % rank);
}

Shape source_shape(const Deriver& d) {
  Shape shape(d.recipe.extents.begin(), d.recipe.extents.end());
  if (shape.empty()) shape.push_back(3);
  return Deriver::fitted(shape, d.budget);
}

std::int64_t room_along(const Deriver& d, Shape shape, std::size_t axis) {
  shape[axis] = 1;
  std::ranges::replace(shape, 0, 1);
  return std::max<std::int64_t>(d.budget / count(shape), 2);
}

Call take_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  Shape shape = source_shape(d);
  const std::size_t axis = choose_options(d, shape);
  Shape index_shape(recipe.other_extents.begin(), recipe.other_extents.end());
  index_shape.resize(std::min(index_shape.size(), 9 - shape.size()));
  index_shape = shape[axis] == 0 ? Shape{0} : Deriver::fitted(index_shape, room_along(d, shape, axis));
  d.add_input(d.values(shape));
  d.add_input(indices_for(d, index_shape, shape[axis]));
  shape.insert(shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis)), index_shape.begin(), index_shape.end());
  return d.with_output(shape);
}

Call take_along_axis_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  Shape shape = source_shape(d);
  const std::size_t axis = choose_options(d, shape);
  Shape x_shape = d.broadcast_from(shape, 0);
  Shape index_shape = d.broadcast_from(shape, 1);
  const std::int64_t wanted = recipe.other_extents.empty() ? 1 : recipe.other_extents[0];
  x_shape[axis] = shape[axis];
  index_shape[axis] = shape[axis] == 0 ? 0 : std::min(wanted, room_along(d, shape, axis));
  d.add_input(d.values(x_shape));
  d.add_input(indices_for(d, index_shape, shape[axis]));
  for (std::size_t a = 0; a < shape.size(); ++a) shape[a] = a == axis || x_shape[a] == 1 ? index_shape[a] : x_shape[a];
  return d.with_output(shape);
}

Call permuting_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = source_shape(d);
  const std::size_t axis = choose_options(d, shape);
  d.add_input(d.values(shape));
  d.add_input(permutation(d.index_type(0), shape[axis], d.random));
  return d.with_output(shape);
}

void spoil(Call& call, int fault) {
  Shape shape = call.inputs[0].array.shape;
  const int rank = static_cast<int>(shape.size());
  const auto axis = static_cast<std::size_t>((call.axis + rank) % rank);
  Array& indices = call.inputs[1].array;
  const int kind = fault % 8;
  fault /= 8;
  if (kind < 4 && !indices.bits.empty()) {
    const long double largest = indices.type == Type::i32 ? INT32_MAX : static_cast<long double>(INT64_MAX);
    const long double outside = kind < 3 ? static_cast<long double>(shape[axis]) : largest;
    indices.bits[static_cast<std::size_t>(fault / 2) % indices.bits.size()] =
        bits_of(indices.type, fault % 2 == 0 ? outside : -outside - 1);
    call.bounds = Bounds::check;
  } else if (kind == 4) {
    call.axis = fault % 2 == 0 ? rank : -rank - 1;
  } else if (kind == 5 && count(call.output.array.shape) > 0) {
    shape[axis] = 0;
    replace(call.inputs[0], shape);
  } else if (kind == 6 && call.op == "take_along_axis") {
    // Two extents above 1 that differ, or else another rank.
    shape[(axis + 1) % shape.size()] += 2;
    replace(call.inputs[0], shape);
    ++shape[(axis + 1) % shape.size()];
    if (rank == 1) shape.push_back(1);
    replace(call.inputs[1], shape);
  } else {
    change_shape(call.output, fault);
  }
}

const Family indexing("indexing", [](const Op& op) {
  const auto derive = op.name == "take" ? take_call : take_along_axis_call;
  add_basic_properties(op, [&op, derive](const Recipe& recipe) { return derive(op, recipe); }, spoil, -1);
  if (op.name == "take") {
    registry().push_back({op.name, "round_trips", [&op](const Recipe& r) {
                            return SERRATE_CASE(check_permutation_round_trip, permuting_call(op, r));
                          }});
  }
});

}  // namespace
}  // namespace properties
