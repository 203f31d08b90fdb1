// Sums of products per list.

#include "properties/product_cases.hpp"

namespace properties::products {
namespace {

Call pool_call(const Case& c) {
  Call call = c.basics.start("jagged_pool");
  const Jagged jagged = pooled(c);
  add_factors(call, c, "values", jagged.per_row());
  jagged.add_offsets(call);
  add_weights(call, c, jagged);
  call.run = with_lists_and_output([]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
    with_same_or_float<T>(exec, in["weights"], [&](const auto& weights) {
      serrate::jagged_pool(exec, view<T>(exec, in["values"]), lists, weights, out);
    });
  });
  const auto definition = [](const Call& made, const Integers& lists, Read read) {
    return reference::jagged_pool(read(made["values"]), lists, read(made["weights"]));
  };
  call.expect = per_list(definition, &Terms::slack_of_sum);
  return finished(std::move(call), c, jagged.per_list());
}

void set_bag_options(Call& call, serrate::BagOptions options) {
  call.run =
      with_lists_and_output([options]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
        const auto table = view<T>(exec, in["table"]);
        with_indices<T>(exec, in["indices"], [&](const auto& indices) {
          if (in.call.has("weights")) {
            with_same_or_float<T>(exec, in["weights"], [&](const auto& weights) {
              serrate::embedding_bag(exec, table, indices, lists, weights, out, options);
            });
          } else {
            serrate::embedding_bag(exec, table, indices, lists, out, options);
          }
        });
      });
  call.set_source(bag_source(options));
}

Call bag_call(const Case& c) {
  Call call = c.basics.start("embedding_bag");
  call.form = form_of_bag(c);
  const Jagged jagged = pooled(c);
  const serrate::BagOptions options = bag_options(c);
  add_lookup(call, c, jagged, options.padding_index);
  jagged.add_offsets(call);
  if (has_weights(c)) add_weights(call, c, jagged);
  const auto definition = [options](const Call& made, const Integers& lists, Read read) {
    const reference::Indices rows = table_rows(made, options.bounds, options.padding_index);
    if (!made.has("weights")) return reference::embedding_bag(read(made["table"]), rows, lists, for_reference(options));
    return reference::embedding_bag(read(made["table"]), rows, lists, read(made["weights"]), for_reference(options));
  };
  call.expect = per_list(definition, options.mean ? &Terms::slack_of_mean : &Terms::slack_of_sum);
  if (options.max)
    call.expect = [=](const Call& made, const Array& out) {
      return computed(out.type, definition(made, jagged.entries, reals));
    };
  add_bag_faults(call, c, set_bag_options);
  call.most_scratch = padding_scratch(c, jagged);
  call = finished(std::move(call), c, jagged.per_list());
  set_bag_options(call, options);
  return call;
}

Call dot_call(const Case& c) {
  Call call = c.basics.start("jagged_dot");
  const Product product(c, true);
  add_factors(call, c, "values", product.jagged.per_row());
  product.jagged.add_offsets(call);
  add_factors(call, c, "vectors", product.jagged.per_list());
  call.run = with_lists_and_output([]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
    serrate::jagged_dot(exec, view<T>(exec, in["values"]), lists, view<T>(exec, in["vectors"]), out);
  });
  const auto definition = [](const Call& made, const Integers& lists, Read read) {
    return reference::jagged_dot(read(made["values"]), lists, read(made["vectors"]));
  };
  call.expect = per_row(definition, product.inner());
  return finished(std::move(call), c, per_head(c, product.jagged));
}

Call embedding_dot_call(const Case& c) {
  Call call = c.basics.start("embedding_dot");
  const Product product(c, true);
  const Bounds bounds = c.lookup.bounds;
  add_lookup(call, c, product.jagged);
  product.jagged.add_offsets(call);
  add_factors(call, c, "vectors", product.jagged.per_list());
  call.run =
      with_lists_and_output([bounds]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
        with_indices<T>(exec, in["indices"], [&](const auto& indices) {
          serrate::embedding_dot(exec, view<T>(exec, in["table"]), indices, lists, view<T>(exec, in["vectors"]), out,
                                 bounds);
        });
      });
  const auto definition = [bounds](const Call& made, const Integers& lists, Read read) {
    return reference::embedding_dot(read(made["table"]), table_rows(made, bounds), lists, read(made["vectors"]),
                                    for_reference(bounds));
  };
  call.expect = per_row(definition, product.inner());
  return finished(std::move(call), c, per_head(c, product.jagged), source_of(bounds));
}

// Narrow products have kernels of their own, which free extents and layouts would seldom reach.
Case narrowed(Case c) {
  if (!c.is_narrow) return c;
  for (std::int64_t& extent : c.matrix) extent = 2 + extent % 3;
  for (Placement& placement : c.basics.layouts.placements) placement.kind = Placement::Kind::as_the_others;
  return c;
}

Call dense_bmm_call(const Case& drawn) {
  const Case c = narrowed(drawn);
  Call call = c.basics.start("jagged_dense_bmm");
  call.form = c.is_shared ? "shared" : "per list";
  const Product product(c, false);
  add_factors(call, c, "values", product.jagged.per_row());
  product.jagged.add_offsets(call);
  add_factors(call, c, "matrices", c.is_shared ? product.extents : with_rows(product.jagged.lists, product.extents));
  call.run = with_lists_and_output([]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
    serrate::jagged_dense_bmm(exec, view<T>(exec, in["values"]), lists, view<T>(exec, in["matrices"]), out);
  });
  const auto definition = [](const Call& made, const Integers& lists, Read read) {
    return reference::jagged_dense_bmm(read(made["values"]), lists, read(made["matrices"]));
  };
  call.expect = per_row(definition, product.inner());
  return finished(std::move(call), c, {product.jagged.rows, product.outer()});
}

Call jagged_bmm_call(const Case& drawn) {
  const Case c = narrowed(drawn);
  Call call = c.basics.start("jagged_jagged_bmm");
  call.form = c.is_shared ? "shared" : "per list";
  const Product product(c, false);
  add_factors(call, c, "a", product.jagged.per_row());
  add_factors(call, c, "b", {product.jagged.rows, product.outer()});
  product.jagged.add_offsets(call);
  call.run = with_lists_and_output([]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
    serrate::jagged_jagged_bmm(exec, view<T>(exec, in["a"]), view<T>(exec, in["b"]), lists, out);
  });
  const auto definition = [](const Call& made, const Integers& lists, Read read) {
    return reference::jagged_jagged_bmm(read(made["a"]), read(made["b"]), lists);
  };
  call.expect = per_list(definition, &Terms::slack_of_dot);
  if (!c.is_shared) return finished(std::move(call), c, with_rows(product.jagged.lists, product.extents));
  call.expect = [of_each = call.expect](Call made, const Array& out) {
    const Integers lists = integers_of(made["lists"]);
    made.argument("lists").array = vector_of(Type::i64, {lists.front(), lists.back()});
    Expected expected = of_each(made, out);
    expected.array.shape = out.shape;
    return expected;
  };
  return finished(std::move(call), c, product.extents);
}

std::vector<Op> ops() {
  return {op_of("jagged_pool", pool_call),
          op_of("embedding_bag", bag_call, {"with weights", "without weights", "with max"}),
          op_of("jagged_dot", dot_call),
          op_of("embedding_dot", embedding_dot_call),
          op_of("jagged_dense_bmm", dense_bmm_call, {"per list", "shared"}),
          op_of("jagged_jagged_bmm", jagged_bmm_call, {"per list", "shared"})};
}

}  // namespace
}  // namespace properties::products

std::vector<properties::Op> properties::products_ops() { return products::ops(); }
