#include "properties/list_deriver.hpp"

#include <algorithm>

namespace properties {

ListDeriver::ListDeriver(const Op& source, const Recipe& drawn, std::size_t most_axes, std::int64_t work)
    : Deriver(source, drawn) {
  // The first extent is left out, so that 1-D values are common.
  columns.assign(recipe.extents.begin() + std::min<std::ptrdiff_t>(std::ssize(recipe.extents), 1),
                 recipe.extents.end());
  columns.resize(std::min(columns.size(), most_axes));
  columns = fitted(columns, recipe.axis % 2 == 0 ? 6 : budget / 8);
  room_ = std::max<std::int64_t>(budget / std::max<std::int64_t>(count(columns), 1) / work, 2);
  lists = std::min(std::ssize(recipe.lengths), room_);
  call.bounds = static_cast<Bounds>(recipe.bounds);
  call.variant = recipe.axis / 2 % 2 == 1;
  rows = add_lists();
}

std::int64_t ListDeriver::add_lists() {
  const int level = static_cast<int>(call.offsets.size());
  const int outside = recipe.outside >> 4 * level;
  const Shape entries = offsets(level, lists, outside % 4, room_);
  call.offsets.push_back(laid_out(vector_of(index_type(1 + level), entries), 4));
  return entries.back() + outside / 4 % 4;
}

Shape ListDeriver::with_columns(std::int64_t count) const {
  Shape shape = columns;
  shape.insert(shape.begin(), count);
  return shape;
}

void spoil_lists(Call& call, int fault) {
  const std::size_t chosen = static_cast<std::size_t>(fault / 4) % (call.inputs.size() + 1);
  Argument& argument = chosen < call.inputs.size() ? call.inputs[chosen] : call.output;
  Shape shape = argument.array.shape;
  if (fault % 4 == 0) {
    Bits rows = call.output.array.shape[0];
    for (const Argument& input : call.inputs)
      rows = std::max<Bits>(rows, input.array.shape.empty() ? 0 : input.array.shape[0]);
    call.offsets[static_cast<std::size_t>(fault / 4) % call.offsets.size()].array.bits.back() = rows + 1;
  } else if (fault % 4 == 1 && shape.size() > 1) {
    ++shape.back();
    replace(argument, shape);
  } else if (fault % 4 == 2 && !shape.empty()) {
    replace(argument, {});
  } else {
    shape.insert(shape.end(), {2, 2});
    replace(argument, shape);
  }
}

}  // namespace properties
