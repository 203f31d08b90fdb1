// Sums of products per list.

#include "properties/product_cases.hpp"

namespace properties::products {
namespace {

Call pool_call(Call call, const Case& c) {
  const Jagged jagged = pooled(c);
  add_row_factors(call, c, "values", jagged, jagged.per_row());
  jagged.add_offsets(call);
  add_weights(call, c, jagged);
  return finished(std::move(call), c, jagged.per_list());
}

Call bag_call(Call call, const Case& c) {
  const Jagged jagged = pooled(c);
  make_a_bag(call, c);
  add_lookup(call, c, jagged);
  jagged.add_offsets(call);
  if (has_weights(c)) add_weights(call, c, jagged);
  call.most_scratch = padding_scratch(c, jagged);
  return finished(std::move(call), c, jagged.per_list());
}

Call dot_call(Call call, const Case& c) {
  const Jagged jagged = Product(c, true).jagged;
  add_row_factors(call, c, "values", jagged, jagged.per_row());
  jagged.add_offsets(call);
  add_factors(call, c, "vectors", jagged.per_list());
  return finished(std::move(call), c, per_head(c, jagged), jagged.name);
}

Call embedding_dot_call(Call call, const Case& c) {
  const Jagged jagged = Product(c, true).jagged;
  add_lookup(call, c, jagged);
  jagged.add_offsets(call);
  add_factors(call, c, "vectors", jagged.per_list());
  return finished(std::move(call), c, per_head(c, jagged), jagged.name);
}

// Narrow products have kernels of their own, which free extents and layouts would seldom reach.
Case narrowed(Case c) {
  if (!c.is_narrow) return c;
  for (std::int64_t& extent : c.matrix) extent = 2 + extent % 3;
  for (Placement& placement : c.basics.layouts.placements) placement.kind = Placement::Kind::as_the_others;
  return c;
}

Call dense_bmm_call(Call call, const Case& drawn) {
  const Case c = narrowed(drawn);
  call.form = c.is_shared ? "shared" : "per list";
  const Product product(c, false);
  const Jagged& jagged = product.jagged;
  add_row_factors(call, c, "values", jagged, jagged.per_row());
  jagged.add_offsets(call);
  add_factors(call, c, "matrices", c.is_shared ? product.extents : with_rows(jagged.lists, product.extents));
  return finished(std::move(call), c, {jagged.rows, product.outer()}, jagged.name);
}

Call jagged_bmm_call(Call call, const Case& drawn) {
  const Case c = narrowed(drawn);
  call.form = c.is_shared ? "shared" : "per list";
  const Product product(c, false);
  const Jagged& jagged = product.jagged;
  add_row_factors(call, c, "a", jagged, jagged.per_row());
  add_row_factors(call, c, "b", jagged, {jagged.rows, product.outer()});
  jagged.add_offsets(call);
  return finished(std::move(call), c, c.is_shared ? product.extents : with_rows(jagged.lists, product.extents));
}

std::vector<Op> ops() {
  return {with_laws("jagged_pool", pool_call),
          with_laws("embedding_bag", bag_call, kBagForms),
          with_laws("jagged_dot", dot_call),
          with_laws("embedding_dot", embedding_dot_call),
          with_laws("jagged_dense_bmm", dense_bmm_call, {"per list", "shared"}),
          with_laws("jagged_jagged_bmm", jagged_bmm_call, {"per list", "shared"})};
}

}  // namespace
}  // namespace properties::products

std::vector<properties::Op> properties::products_ops() { return products::ops(); }
