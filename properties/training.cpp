// Attention, and the gradients of the products.

#include "properties/product_cases.hpp"

namespace properties::training {
namespace {

using namespace products;

Call attention_call(Call call, Case c) {
  constexpr double kScales[] = {1, 0.125, -0.3};
  // Beside a large or special number a score has no bound, and so would check nothing.
  Values::Style& style = c.basics.values.style;
  if (style == Values::Style::counting || (style > Values::Style::ties && !c.takes_max)) style = Values::Style::typical;
  const bool looks_up = c.unweighted;
  const Jagged jagged = Product(c, true).jagged;
  call.form = looks_up ? "of a table" : "of values";
  call.options.scale = kScales[c.lookup.table_rows % 3];
  if (looks_up) add_lookup(call, c, jagged);
  if (!looks_up) add_row_factors(call, c, "values", jagged, jagged.per_row());
  jagged.add_offsets(call);
  add_factors(call, c, "queries", jagged.per_list());
  return finished(std::move(call), c, jagged.per_list());
}

Call two_gradients_call(Call call, Case c) {
  const bool of_pooling = record_of(call.op)["factors"].has(Counts::rows), shows_values = c.unweighted;
  c.writes_float = false;
  const Jagged jagged = Product(c, true).jagged;
  call.form = shows_values ? "of the values" : "of the other factor";
  call.options.shows_other = !shows_values;
  add_row_factors(call, c, "values", jagged, jagged.per_row());
  jagged.add_offsets(call);
  add_row_factors(call, c, of_pooling ? "factors" : "gradient", jagged, per_head(c, jagged));
  add_factors(call, c, of_pooling ? "gradient" : "factors", jagged.per_list());
  const Argument like = call.argument(shows_values ? "values" : "factors");
  call.stays_near = call.argument(shows_values ? "factors" : "values").rows_of == jagged.name;
  call.most_scratch = count(call[shows_values ? "factors" : "values"].shape) * size_of(call.type);
  return finished(std::move(call), c, like.array.shape, like.rows_of);
}

Call bag_gradient_call(Call call, Case c) {
  const bool has_float_gradient = std::exchange(c.float_weights, false);
  c.lookup.index_type = size_of(c.lookup.index_type) == 8 ? Type::i64 : Type::i32;
  const Jagged jagged = pooled(c);
  // Ids of more than a byte take a further pass of the sort.
  if (count(jagged.columns) <= 4 && c.lookup.table_rows % 2 == 0) c.lookup.table_rows += 400;
  make_a_bag(call, c);
  add_lookup(call, c, jagged);
  jagged.add_offsets(call);
  if (has_weights(c)) add_weights(call, c, jagged);
  call.add("gradient", c.basics.values.array("gradient", same_or_float(call.type, has_float_gradient),
                                             jagged.per_list(), kFactors));
  const std::int64_t found = planned_lists(call).back(), spare = c.is_shared ? 2 : 0, room = found + spare;
  if (found > 0) call.faults.push_back(with_rows_of("out", found - 1));
  const std::int64_t columns = count(jagged.columns);
  call.most_scratch = 160 * count(per_head(c, jagged)) + 32 * (jagged.lists + room) * columns + 8 * room;
  call.refit = fitting_the_plan(spare);
  return finished(std::move(call), c, with_rows(room, jagged.columns));
}

// Many lists have the same largest row.
Call hot_maximum_call(Case c) {
  c.basics = c.basics.repeating();
  c.basics.type = c.basics.type == Type::f64 ? Type::f64 : Type::f32;
  c.lists.lengths.assign(static_cast<std::size_t>(c.basics.budget / 4), 1);
  c.lists.extra_rows = 0;
  c.columns.extents = fitted(c.columns.extents, 2);
  c.heads = 0;
  c.takes_max = true;
  return bag_gradient_call(c.basics.start(record_of("embedding_bag_backward")), c);
}

Call weights_gradient_call(Call call, Case c) {
  c.takes_max = false;
  const Jagged jagged = Product(c, true).jagged;
  make_a_bag(call, c);
  add_lookup(call, c, jagged);
  jagged.add_offsets(call);
  add_factors(call, c, "gradient", jagged.per_list());
  call.faults.emplace_back([](Call& spoiled, Random&) { spoiled.options = {.max = true}; });
  call.most_scratch = 32 * (count(per_head(c, jagged)) + jagged.lists);
  return finished(std::move(call), c, per_head(c, jagged), jagged.name);
}

std::vector<Op> ops() {
  const std::vector<std::string> sides = {"of the values", "of the other factor"};
  Op of_table = with_laws("embedding_bag_backward", bag_gradient_call, kBagForms);
  of_table.add_agrees_on_hot_indices(calls_from(cases(), hot_maximum_call));
  return {with_laws("jagged_attention", attention_call, {"of values", "of a table"}),
          with_laws("jagged_pool_backward", two_gradients_call, sides),
          with_laws("jagged_dot_backward", two_gradients_call, sides), of_table,
          with_laws("embedding_bag_weights_backward", weights_gradient_call)};
}

}  // namespace
}  // namespace properties::training

std::vector<properties::Op> properties::training_ops() { return training::ops(); }
