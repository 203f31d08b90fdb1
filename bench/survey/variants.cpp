#include "bench/survey/variants.hpp"

#include <algorithm>
#include <map>

namespace bench::survey {
namespace {

using Variants = std::vector<Variant>;
using enum Counts;

void as_it_is(Recipe& /*recipe*/) {}

Variant along(int place) {
  return {"axis_" + std::to_string(place), [=](Recipe& recipe) { recipe.op.options.axis = place; }};
}

Variant with_shape(const std::string& name, const std::string& input, const std::vector<Extent>& shape) {
  return {name, [=](Recipe& recipe) { recipe.op[input].shape = shape; }};
}

// A loop goes from double to half through float, so doubles must be floats for it to round once.
Variant cast_to(Type to) {
  return {std::string("to_") + name_of(to),
          [to](Recipe& recipe) {
            recipe.op["out"].type = to != recipe.type ? to : Type::i64;
            if (recipe.type != Type::f64) return;
            recipe.edit = [](Call& call, Random&) {
              for (Bits& bits : call.inputs[0].array.bits) bits &= ~Bits{0} << 29;
            };
          },
          to == Type::f16};
}

void one_per_row(Recipe& recipe) {
  recipe.op.options.axis = 1;
  recipe.op["values"].shape = recipe.op["indices"].shape = {rows, 1};
}

// Empty lists fill up the last key.
void in_whole_keys(Recipe& recipe) {
  const std::size_t key_count = recipe.op.options.length;
  recipe.lengths.resize((recipe.lengths.size() + key_count - 1) / key_count * key_count);
}

const Variants kAxes = {along(0), along(1)};
const Variants kOperands = {
    {"whole", as_it_is}, with_shape("per_row", "b", {rows, 1}), with_shape("per_column", "b", {columns})};
const Variants kPerList = {{"row", as_it_is}, with_shape("value", "per_list", {lists})};
const Variants kKeys = {
    {"few_keys", [](Recipe& recipe) { recipe.keys = std::clamp<std::int64_t>(recipe.rows / 16, 1, 1000); }},
    {"many_keys", as_it_is}};
const Variants kOrders = {{"shuffled", as_it_is},
                          {"in_order", [](Recipe& recipe) { recipe.op["values"].holds = Holds::sorted; }}};
const Variants kEachListOnce = {{"", [](Recipe& recipe) { recipe.op["indices"].holds = Holds::permutation; }}};

const std::map<std::string, Variants> kWithColumns = {{"add", kOperands},
                                                      {"mul", kOperands},
                                                      {"cumsum", kAxes},
                                                      {"jagged_add_per_list", kPerList},
                                                      {"jagged_sub_per_list", kPerList},
                                                      {"jagged_mul_per_list", kPerList},
                                                      {"jagged_div_per_list", kPerList},
                                                      {"take_along_axis", {{"", along(1).change}}},
                                                      {"put_along_axis", {{"", one_per_row}}}};

const std::map<std::string, Variants> kAlways = {
    {"cast", {cast_to(Type::f16), cast_to(Type::f32), cast_to(Type::f64), cast_to(Type::i32)}},
    {"jagged_sort", kOrders},
    {"jagged_argsort", kOrders},
    {"jagged_top_k", {{"k_1", [](Recipe& recipe) { recipe.op.options.length = 1; }}, {"k_8", as_it_is}}},
    {"jagged_select", kEachListOnce},
    {"jagged_index_add", kEachListOnce},
    {"permute_keys", {{"", in_whole_keys}}},
    {"select_samples", {{"", in_whole_keys}}},
    {"index_add", kKeys},
    {"group_by_key", kKeys},
    {"bincount", kKeys},
    {"weighted_bincount", kKeys},
    {"embedding_bag_backward", kKeys}};

}  // namespace

Variants variants_of(const Op& op, std::int64_t column_count) {
  if (column_count > 1 && op.has(unreduced)) return kAxes;
  if (column_count > 1 && kWithColumns.contains(op.name)) return kWithColumns.at(op.name);
  return kAlways.contains(op.name) ? kAlways.at(op.name) : Variants{{"", as_it_is}};
}

}  // namespace bench::survey
