#include <algorithm>

#include "properties/derive.hpp"

namespace properties {
namespace {

std::int64_t room_along(const Deriver& d, Shape shape, std::size_t axis) {
  shape[axis] = 1;
  std::ranges::replace(shape, 0, 1);
  return std::max<std::int64_t>(d.budget / count(shape), 2);
}

Call take_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  Shape shape = d.shape(1);
  const std::size_t axis = d.choose_axis(shape);
  Shape index_shape(recipe.other_extents.begin(), recipe.other_extents.end());
  index_shape.resize(std::min(index_shape.size(), 9 - shape.size()));
  index_shape = shape[axis] == 0 ? Shape{0} : Deriver::fitted(index_shape, room_along(d, shape, axis));
  d.add_input(d.values(shape));
  d.add_input(d.indices(index_shape, shape[axis]));
  shape.insert(shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis)), index_shape.begin(), index_shape.end());
  return d.with_output(shape);
}

Call take_along_axis_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  Shape shape = d.shape(1);
  const std::size_t axis = d.choose_axis(shape);
  Shape x_shape = d.broadcast_from(shape, 0);
  Shape index_shape = d.broadcast_from(shape, 1);
  const std::int64_t wanted = recipe.other_extents.empty() ? 1 : recipe.other_extents[0];
  x_shape[axis] = shape[axis];
  index_shape[axis] = shape[axis] == 0 ? 0 : std::min(wanted, room_along(d, shape, axis));
  d.add_input(d.values(x_shape));
  d.add_input(d.indices(index_shape, shape[axis]));
  for (std::size_t a = 0; a < shape.size(); ++a) shape[a] = a == axis || x_shape[a] == 1 ? index_shape[a] : x_shape[a];
  return d.with_output(shape);
}

Call permuting_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = d.shape(1);
  const std::size_t axis = d.choose_axis(shape);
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
    put_index_outside(call, indices, static_cast<std::size_t>(fault / 8) % indices.bits.size(), shape[axis], fault);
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

Call scatter_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shape shape = d.shape(1);
  const std::size_t axis = d.choose_axis(shape);
  const std::int64_t wanted = recipe.other_extents.empty() ? 2 : recipe.other_extents[0];
  Shape written = shape;
  written[axis] = shape[axis] == 0 ? 0 : std::min(wanted, room_along(d, shape, axis));
  Shape index_shape = {written[axis]};
  if (op.name == "index_add") {
    d.add_input(d.values_to_fold(written));
  } else {
    index_shape = d.broadcast_from(written, 1);
    index_shape[axis] = written[axis];
    const bool is_scalar = recipe.broadcast % 8 == 7;
    d.add_input(d.values(is_scalar ? Shape{} : d.broadcast_from(written, 0)));
    d.call.inputs[0].is_scalar = is_scalar;
  }
  d.add_input(d.indices(index_shape, shape[axis]));
  return d.with_output_of(d.values_to_fold(shape));
}

void spoil_scatter(Call& call, int fault) {
  Shape shape = call.output.array.shape;
  const int rank = static_cast<int>(shape.size());
  const auto axis = static_cast<std::size_t>((call.axis + rank) % rank);
  Array& indices = call.inputs[1].array;
  const int kind = fault % 6;
  fault /= 6;
  if (kind < 3 && !indices.bits.empty()) {
    put_index_outside(call, indices, static_cast<std::size_t>(fault / 8) % indices.bits.size(), shape[axis], fault);
  } else if (kind == 3) {
    call.axis = fault % 2 == 0 ? rank : -rank - 1;
  } else if (kind == 4) {
    replace(call.inputs[1], Shape(indices.shape.size() == 1 ? 2 : 1, 1));
  } else {
    shape[axis] = indices.shape[call.op == "index_add" ? 0 : axis];
    shape[static_cast<std::size_t>(fault) % shape.size()] += 2;
    replace(call.inputs[0], shape);
  }
}

const Family scatter(
    "scatter",
    [](const Op& op) {
      add_basic_properties(
          op, [&op](const Recipe& recipe) { return scatter_call(op, recipe); }, spoil_scatter, kNoInput);
    },
    2);

const Family indexing("indexing", [](const Op& op) {
  const auto derive = op.name == "take" ? take_call : take_along_axis_call;
  add_basic_properties(op, [&op, derive](const Recipe& recipe) { return derive(op, recipe); }, spoil, kNoInput);
  if (op.name == "take") {
    registry().push_back({op.name, "round_trips", [&op](const Recipe& r) {
                            return SERRATE_CASE(check_permutation_round_trip, permuting_call(op, r));
                          }});
  }
});

}  // namespace
}  // namespace properties
