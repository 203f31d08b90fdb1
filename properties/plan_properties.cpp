// The ops that make new lists.

#include "properties/list_deriver.hpp"

namespace properties {
namespace {

// Mostly short, and now and then as long as can be.
std::int64_t length_for(const Recipe& recipe) {
  return recipe.fault % 16 == 15 ? INT64_MAX : recipe.other_extents.empty() ? 1 : recipe.other_extents[0];
}

// Adds what the plan is made from, beside the lists.
void add_choice(ListDeriver& d) {
  const std::string& op = d.op.name;
  const Type mask = mask_type(d.recipe.index_types);
  if (op == "jagged_top_k") return;
  if (op == "jagged_concat") return d.add_input(d.values(d.with_columns(d.add_lists())));
  if (op == "jagged_filter" || (op == "jagged_index_add" && d.call.variant)) return d.add_input(d.mask(mask, {d.rows}));
  if (op == "jagged_window") {
    const bool is_scalar = !d.call.variant;
    d.add_input(
        mixed_values(is_scalar ? Type::i64 : d.index_type(0), is_scalar ? Shape{} : Shape{d.lists}, d.random, -12, 12));
    d.call.inputs[1].is_scalar = is_scalar;
  } else if (d.recipe.in_place != 0) {
    d.add_input(d.mask(mask, {d.lists}));
  } else {
    // Few where one list is long, as each might choose that one.
    const std::int64_t most = d.lists == 0 ? 0 : d.recipe.skew > 0 ? 4 : 2 * d.lists;
    d.add_input(d.indices({d.random.below(most + 1)}, d.lists));
  }
}

Call plan_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe, op.name == "jagged_top_k" ? 0 : 3);
  const Shape shape = d.with_columns(d.rows);
  d.call.length = length_for(recipe);
  d.add_input(op.types.size() == 13 ? d.values(shape) : d.values_to_fold(shape));
  add_choice(d);
  const Shape planned = d.with_columns(planned_rows(d.call) + recipe.outside / 256 % 3);
  if (!op.updates) return d.with_output(planned);
  const Array source = d.call.inputs[0].array;
  d.call.inputs[0] = d.laid_out(d.values_to_fold(planned), 1);
  return d.with_output_of(source);
}

void spoil_plan(Call& call, int fault) {
  const std::int64_t rows = planned_rows(call);
  const std::int64_t lists = call.offsets[0].array.shape[0] - 1;
  const bool selects = call.op == "jagged_select" && size_of(call.inputs[1].array.type) > 1;
  Argument& planned = call.op == "jagged_index_add" ? call.inputs[0] : call.output;
  const int kind = fault % 4;
  fault /= 4;
  if (kind == 0 && rows > 0) {
    Shape shape = planned.array.shape;
    shape[0] = rows - 1;
    replace(planned, shape);
  } else if (kind == 1 && (call.op == "jagged_window" || call.op == "jagged_top_k")) {
    call.length = -1;
  } else if (kind == 1 && call.op == "jagged_concat") {
    replace(call.offsets[1], {lists + 2});
  } else if (kind == 1 && selects && !call.inputs[1].array.bits.empty()) {
    put_index_outside(call, call.inputs[1].array, 0, lists, fault);
  } else {
    // A start of rank 0 is a scalar, which is valid.
    spoil_lists(call, call.op == "jagged_window" && fault % 4 == 2 ? fault + 1 : fault);
  }
}

Call pairs_call(const Op& op, Recipe recipe) {
  recipe.skew %= 100;
  ListDeriver d(op, recipe, 0, 32);
  if (op.name == "jagged_cross") d.add_lists();
  d.call.output = {{Type::i64, {2, planned_rows(d.call)}}, {}, recipe.layouts[0].offset};
  return d.call;
}

Call partition_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe, 0);
  d.call.length = 1 + recipe.fault % (recipe.bounds == 0 ? 100 : 8);
  d.call.output = {{Type::i64, {d.call.length, 4}}};
  return d.call;
}

const Family plan(
    "plan",
    [](const Op& op) {
      add_basic_properties(op, [&op](const Recipe& recipe) { return plan_call(op, recipe); }, spoil_plan, kNoInput);
    },
    2);

const Family pairs(
    "pairs",
    [](const Op& op) {
      const auto spoil = [](Call& call, int /*fault*/) {
        // Lists that do not match, or one with more pairs than can be counted.
        if (call.op == "jagged_cross") return replace(call.offsets[1], {call.offsets[0].array.shape[0] + 1});
        call.offsets[0] = {vector_of(Type::i64, {0, std::int64_t{1} << 32})};
      };
      add_basic_properties(op, [&op](const Recipe& recipe) { return pairs_call(op, recipe); }, spoil, kNoInput);
    },
    4);

const Family partition(
    "partition",
    [](const Op& op) {
      add_basic_properties(
          op, [&op](const Recipe& recipe) { return partition_call(op, recipe); },
          [](Call& call, int fault) { call.length = -(fault % 2); }, kNoInput);
    },
    8);

}  // namespace
}  // namespace properties
