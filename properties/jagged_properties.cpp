#include <algorithm>
#include <cmath>

#include "properties/derive.hpp"

namespace properties {
namespace {

struct Shapes {
  Shape values, dense;
  Shape longest;  // list of each level
};

// Adds the offsets to the call.
Shapes add_lists(Deriver& d) {
  const Recipe& recipe = d.recipe;
  const int depth = 1 + recipe.depth;
  d.call.padding = {static_cast<serrate::Side>(recipe.broadcast % 2),
                    static_cast<serrate::Keep>(recipe.broadcast / 2 % 2)};
  // The first extent is left out, so that 1-D values are common.
  Shape columns(recipe.extents.begin() + std::min<std::ptrdiff_t>(std::ssize(recipe.extents), 1), recipe.extents.end());
  columns.resize(std::min<std::size_t>(columns.size(), static_cast<std::size_t>(7 - depth)));
  columns = Deriver::fitted(columns, recipe.axis % 2 == 0 ? 6 : d.budget / 8);
  const std::int64_t room = d.budget / std::max<std::int64_t>(count(columns), 1);

  const std::int64_t batch = std::min(std::ssize(recipe.lengths), room);
  Shapes shapes{{}, {batch}, {}};
  std::int64_t lists = batch;
  for (int level = 0, outside = recipe.outside; level < depth; ++level, outside /= 16) {
    const Shape offsets = d.offsets(level, lists, outside % 4, room >> (depth - 1 - level));
    d.call.offsets.push_back(d.laid_out({d.index_type(level), {lists + 1}, {offsets.begin(), offsets.end()}}, 4));
    shapes.longest.push_back(0);
    for (std::size_t i = 1; i < offsets.size(); ++i)
      shapes.longest.back() = std::max(shapes.longest.back(), offsets[i] - offsets[i - 1]);
    lists = offsets.back() + outside / 4 % 4;
  }

  // Lists are padded to a drawn extent, or else just so that the longest fits.
  Shape padded = shapes.longest;
  if (recipe.bounds > 0)
    std::copy_n(recipe.other_extents.begin(), std::min(recipe.other_extents.size(), padded.size()), padded.begin());
  padded = Deriver::fitted(padded, 2 * room / std::max<std::int64_t>(batch, 1));
  shapes.dense.insert(shapes.dense.end(), padded.begin(), padded.end());
  shapes.dense.insert(shapes.dense.end(), columns.begin(), columns.end());
  shapes.values = columns;
  shapes.values.insert(shapes.values.begin(), lists);
  return shapes;
}

Call jagged_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const Shapes shapes = add_lists(d);
  if (op.name != "dense_to_jagged") d.add_input(d.values(shapes.values));
  if (op.name == "jagged_to_dense") {
    d.call.scalar = mixed_values(d.type, {}, d.random, op.low, op.high).bits[0];
    return d.with_output(shapes.dense);
  }
  d.add_input(d.values(shapes.dense));
  if (op.name == "jagged_add_two") d.add_input(d.values(shapes.dense));
  if (op.name == "jagged_add_to_dense") return d.with_output(shapes.dense, 1);
  return d.with_output(shapes.values, op.computes ? 0 : kNoInput);
}

Call uncut_call(const Op& op, Recipe recipe) {
  recipe.outside = 0;
  recipe.budget = std::min(recipe.budget, recipe.depth == 0 ? 1 : 0);
  recipe.skew %= 4;
  recipe.length_scale = recipe.depth == 0 ? recipe.length_scale : 0;
  Deriver d(op, recipe);
  Shapes shapes = add_lists(d);
  std::ranges::copy(shapes.longest, shapes.dense.begin() + 1);
  d.add_input(d.values(shapes.values));
  return d.with_output(shapes.dense);
}

void spoil_offsets(Call& call, int kind, int fault) {
  Argument& level = call.offsets[static_cast<std::size_t>(fault) % call.offsets.size()];
  std::vector<Bits>& entries = level.array.bits;
  const std::size_t at = static_cast<std::size_t>(fault / 8) % entries.size();
  if (kind == 0) {
    replace(level, {0});
  } else if (kind == 1 && at > 0) {
    entries[at - 1] = entries[at] + 1;
  } else if (kind == 2) {
    // Just past the rows, or the lists of the next level.
    const Argument& values = call.op == "dense_to_jagged" ? call.output : call.inputs[0];
    entries.back() =
        static_cast<Bits>(&level == &call.offsets.back() ? values.array.shape[0] + 1 : (&level)[1].array.shape[0]);
  } else if (kind == 3) {
    call.offsets.resize(fault % 2 == 0 ? 0 : 6, Argument(call.offsets[0]));
  } else {
    entries[at] = bits_of(level.array.type, -1);
  }
}

void spoil(Call& call, int fault) {
  const int kind = fault % 8;
  fault /= 8;
  if (kind < 5) return spoil_offsets(call, kind, fault);
  const bool converts = call.inputs.size() == 1;
  if (kind == 5 && !converts)
    return change_shape(fault % 2 == 0 && call.inputs.size() == 3 ? call.inputs[2] : call.output, fault / 2);

  // Any axis of the dense operands but the padded ones, or their rank.
  Shape shape = (call.op == "jagged_to_dense" ? call.output : call.inputs.back()).array.shape;
  const std::size_t axis = static_cast<std::size_t>(fault) % shape.size();
  if (kind == 6) {
    shape.pop_back();
  } else {
    ++shape[axis > call.offsets.size() ? axis : 0];
  }
  if (call.op.ends_with("to_dense")) replace(call.output, shape);
  for (std::size_t i = call.op == "dense_to_jagged" ? 0 : 1; i < call.inputs.size(); ++i)
    replace(call.inputs[i], shape);
}

Call lengths_call(const Op& op, const Recipe& recipe) {
  Deriver d(op, recipe);
  const std::int64_t lists = recipe.extents.empty() ? 0 : recipe.extents[0];
  const double longest = std::ldexp(1.0, std::min(8 * size_of(d.type) - (recipe.type % 2 == 0 ? 1 : 0), 40));
  d.add_input(typical_values(d.type, {lists}, d.random, 0, recipe.values == 0 ? 3 : longest));
  d.call.output = {{Type::i64, {lists + 1}}};
  return d.call;
}

// A negative length, or a sum past 64 bits.
Call bad_lengths_call(const Op& op, Recipe recipe) {
  recipe.extents = {2 + (recipe.extents.empty() ? 0 : recipe.extents[0])};
  constexpr int kTypesThatCanBeBad[] = {0, 2, 4, 6, 7};
  recipe.type = kTypesThatCanBeBad[recipe.type % 5];
  Call call = lengths_call(op, recipe);
  Array& lengths = call.inputs[0].array;
  const bool overflow = size_of(lengths.type) == 8 && recipe.fault % 2 == 0;
  lengths.bits[1 + static_cast<std::size_t>(recipe.fault) % (lengths.bits.size() - 1)] =
      bits_of(lengths.type, overflow ? 0x1p62 : -1);
  if (overflow) lengths.bits[0] = Bits{1} << 62;
  return call;
}

const Family jagged("jagged", [](const Op& op) {
  const int in_place_input = op.name == "jagged_add_to_dense" ? 1 : op.computes ? 0 : kNoInput;
  add_basic_properties(op, [&op](const Recipe& recipe) { return jagged_call(op, recipe); }, spoil, in_place_input);
  if (op.name == "jagged_to_dense") {
    registry().push_back({op.name, "round_trips", [&op](const Recipe& r) {
                            return SERRATE_CASE(check_padding_round_trip, uncut_call(op, r));
                          }});
  }
});

const Family offsets("offsets", [](const Op& op) {
  registry().push_back(
      {op.name, "agrees", [&op](const Recipe& r) { return SERRATE_CASE(check_agreement, lengths_call(op, r)); }});
  registry().push_back(
      {op.name, "refuses", [&op](const Recipe& r) { return SERRATE_CASE(check_refusal, bad_lengths_call(op, r)); }});
});

}  // namespace
}  // namespace properties
