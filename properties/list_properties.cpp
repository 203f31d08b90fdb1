// The per-list ops that leave the lists as they are.

#include <algorithm>
#include <cmath>

#include "properties/list_deriver.hpp"

namespace properties {
namespace {

Call reduction_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe);
  const Type result = reduced_type(d);
  d.add_input(d.values_to_fold(d.with_columns(d.rows)));
  d.call.scalar = mixed_values(result == Type::u8 ? Type::boolean : result, {}, d.random, op.low, op.high).bits[0];
  return d.with_output_of({result, d.with_columns(d.lists)});
}

Call scan_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe);
  const Shape shape = d.with_columns(d.rows);
  Array x = d.values_to_fold(shape);
  if (op.name.ends_with("softmax") && d.call.variant) {
    // Far from 0, and masked by stretches of -inf.
    for (std::size_t i = 0; i < x.bits.size(); ++i) {
      const bool masked = recipe.bounds == 2 && (i >> recipe.seed % 12) % 2 == 0;
      x.bits[i] =
          bits_of(d.type, masked ? -HUGE_VALL : value_of(d.type, x.bits[i]) + (recipe.bounds == 1 ? -500 : 500));
    }
  }
  d.add_input(std::move(x));
  if (op.name == "jagged_softmax_backward") d.add_input(d.values_to_fold(shape));
  if (d.type == Type::i32 && d.call.variant) return d.with_output_of({Type::i64, shape});
  return d.with_output(shape, recipe.axis / 4 % static_cast<int>(d.call.inputs.size()));
}

Call pooling_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe);
  const bool looks_up = op.name == "embedding_bag";
  const std::int64_t table = 1 + recipe.fault % 20;
  d.add_input(d.values_to_fold(d.with_columns(looks_up ? table : d.rows)));
  if (looks_up) d.add_input(d.indices({d.rows}, table));
  if (!looks_up || recipe.in_place == 0) d.add_input(d.values_to_fold({d.rows}));
  return d.with_output(d.with_columns(d.lists));
}

Call product_call(const Op& op, const Recipe& recipe) {
  constexpr std::int64_t kMostCells[] = {12, 600, 5000, 40000};
  Shape sizes(recipe.other_extents.begin(), recipe.other_extents.end());
  sizes.resize(2, 5);
  const bool is_dot = op.name.ends_with("dot");
  if (is_dot) sizes[1] = 1;
  sizes = Deriver::fitted(sizes, kMostCells[(recipe.budget + 6) / 7]);
  const auto [inner, outer] = std::pair(sizes[0], sizes[1]);
  ListDeriver d(op, recipe, 0, 1 + std::max({inner * outer / 16, inner / 2, outer / 2}));
  const bool looks_up = op.name == "embedding_dot";
  const std::int64_t table = 1 + recipe.fault % 20;
  d.add_input(d.values_to_fold({looks_up ? table : d.rows, inner}));
  if (looks_up) d.add_input(d.indices({d.rows}, table));
  if (op.name == "jagged_jagged_bmm") {
    d.add_input(d.values_to_fold({d.rows, outer}));
    return d.with_output({d.lists, inner, outer});
  }
  d.add_input(d.values_to_fold(is_dot ? Shape{d.lists, inner} : Shape{d.lists, inner, outer}));
  return d.with_output(is_dot ? Shape{d.rows} : Shape{d.rows, outer});
}

Call elements_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe);
  if (op.name == "jagged_broadcast") {
    d.add_input(d.values(d.with_columns(d.lists)));
    return d.with_output(d.with_columns(d.rows));
  }
  d.add_input(d.values(d.with_columns(d.rows)));
  const Shape lists = integers_of(d.call.offsets[0].array);
  Shape positions(static_cast<std::size_t>(d.call.variant ? d.add_lists() : d.lists), 1000000);
  const Shape groups = integers_of(d.call.offsets.back().array);
  for (std::int64_t list = 0; list < d.lists; ++list) {
    const std::int64_t length = lists[list + 1] - lists[list];
    for (std::int64_t i = d.call.variant ? groups[list] : list; i < (d.call.variant ? groups[list + 1] : list + 1);
         ++i) {
      positions[i] = recipe.bounds == 0 && length > 0 ? d.random.below(length) : d.random.below(length + 1) - 1;
    }
  }
  d.add_input(vector_of(d.index_type(0), positions));
  d.call.scalar = mixed_values(d.type, {}, d.random, op.low, op.high).bits[0];
  return d.with_output(d.with_columns(std::ssize(positions)));
}

Call numbering_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe, 0);
  return d.with_output({d.rows});
}

Call sort_call(const Op& op, const Recipe& recipe) {
  ListDeriver d(op, recipe, 0);
  d.add_input(d.values_to_fold({d.rows}));
  return d.with_output_of({op.name == "jagged_sort" ? d.type : d.index_type(0), {d.rows}});
}

// Also an index outside the table, or a position outside its list, such as that of the next list's first element.
void spoil(Call& call, int fault) {
  const Shape lists = integers_of(call.offsets[0].array);
  const Shape groups = integers_of(call.offsets.back().array);
  const bool per_list = call.op == "jagged_take" && call.offsets.size() == 1;
  const std::size_t list = static_cast<std::size_t>(fault / 16) % lists.size();
  const bool has_index = list + 1 < lists.size() && (per_list || groups[list] < groups[list + 1]);
  if (fault % 2 == 0 || !has_index || (!call.op.starts_with("embedding") && call.op != "jagged_take"))
    return spoil_lists(call, fault / 2);
  Array& indices = call.inputs[1].array;
  const std::size_t at = per_list ? list : static_cast<std::size_t>(groups[list]);
  if (call.op.starts_with("embedding"))
    return put_index_outside(call, indices, at, call.inputs[0].array.shape[0], fault / 2);
  indices.bits[at] =
      bits_of(indices.type, fault % 4 == 1 ? -2 : static_cast<long double>(lists[list + 1] - lists[list]));
}

template <Call (*kDerive)(const Op&, const Recipe&)>
void add(const Op& op) {
  const auto valid = [&op](const Recipe& recipe) { return kDerive(op, recipe); };
  add_basic_properties(op, valid, spoil, op.family == "scan" ? kAnyInput : kNoInput);
  // The others owe the reference every bit.
  if (op.computes && (op.family != "list_reduction" || op.name == "jagged_sum" || op.name == "jagged_mean"))
    add_thread_independence(op, valid);
}

const Family list_reduction("list_reduction", add<reduction_call>, 4);
const Family scan("scan", add<scan_call>, 4);
const Family pooling("pooling", add<pooling_call>, 4);
const Family product("product", add<product_call>, 4);
const Family elements("elements", add<elements_call>, 2);
const Family numbering("numbering", add<numbering_call>, 8);
const Family sort("sort", add<sort_call>, 4);

}  // namespace
}  // namespace properties
