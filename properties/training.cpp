// Attention, and the gradients of the products.

#include "properties/product_cases.hpp"
#include "reference/gradients.hpp"
#include "testing/statistics.hpp"

namespace properties::training {
namespace {

using namespace products;

Call attention_call(const Case& c) {
  constexpr double kScales[] = {1, 0.125, -0.3};
  const serrate::AttentionOptions options{.scale = kScales[c.lookup.table_rows % 3], .bounds = c.lookup.bounds};
  const bool looks_up = c.unweighted;
  const Jagged jagged = Product(c, true).jagged;
  Call call = c.basics.start("jagged_attention");
  call.form = looks_up ? "of a table" : "of values";
  if (looks_up) add_lookup(call, c, jagged);
  if (!looks_up) add_factors(call, c, "values", jagged.per_row());
  jagged.add_offsets(call);
  add_factors(call, c, "queries", jagged.per_list());
  call.run =
      with_lists_and_output([options]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
        const auto queries = view<T>(exec, in["queries"]);
        if (in.call.has("values"))
          return serrate::jagged_attention(exec, view<T>(exec, in["values"]), lists, queries, out, options);
        with_indices<T>(exec, in["indices"], [&](const auto& indices) {
          serrate::jagged_attention(exec, view<T>(exec, in["table"]), indices, lists, queries, out, options);
        });
      });
  call.expect = [options, lists = jagged.entries](const Call& made, const Array& out) {
    const Tensor<Real> rows = made.has("values")
                                  ? reals(made["values"])
                                  : reference::looked_up(reals(made["table"]), table_rows(made, options.bounds), lists,
                                                         for_reference(options.bounds));
    const Tensor<Real> queries = reals(made["queries"]);
    const Tensor<Real> slack = slack_of_attention(out.type, rows, lists, queries, options.scale);
    return within(out.type, reference::jagged_attention(rows, lists, queries, options.scale),
                  [&](std::size_t i) { return slack.flat(i); });
  };
  return finished(std::move(call), c, jagged.per_list(),
                  "serrate::AttentionOptions{.scale = " + std::to_string(options.scale) +
                      ", .bounds = " + source_of(options.bounds) + "}");
}

// One of the two gradients is the output, and the other goes into a spare View.
Call two_gradients_call(Case c, bool of_pooling) {
  const bool shows_values = c.unweighted;
  c.writes_float = false;
  const Product product(c, true);
  const Jagged& jagged = product.jagged;
  const Shape of_factors = of_pooling ? per_head(c, jagged) : jagged.per_list();
  const Shape spare = shows_values ? of_factors : jagged.per_row();
  Call call = c.basics.start(of_pooling ? "jagged_pool_backward" : "jagged_dot_backward");
  call.form = shows_values ? "of the values" : "of the other factor";
  add_factors(call, c, "values", jagged.per_row());
  jagged.add_offsets(call);
  add_factors(call, c, "factors", of_factors);
  add_factors(call, c, "gradient", of_pooling ? jagged.per_list() : per_head(c, jagged));
  call.run = for_types<Floating>([=]<class T>(const auto& exec, T, Arguments& in) {
    const auto run = [&](const auto& first, const auto& second) {
      const auto values = view<T>(exec, in["values"]), factors = view<T>(exec, in["factors"]),
                 gradient = view<T>(exec, in["gradient"]);
      const serrate::Offsets lists = lists_of(exec, in);
      if (of_pooling) return serrate::jagged_pool_backward(exec, values, lists, factors, gradient, first, second);
      serrate::jagged_dot_backward(exec, values, lists, factors, gradient, first, second);
    };
    if (shows_values) return run(view<T>(exec, in["out"]), spare_view<T>(exec, spare));
    run(spare_view<T>(exec, spare), view<T>(exec, in["out"]));
  });
  const auto definition = [=](const Call& made, const Integers& lists, Read read) {
    const auto both =
        (of_pooling ? reference::jagged_pool_backward<Real>
                    : reference::jagged_dot_backward<Real>)(read(made["values"]), lists, read(made["factors"]),
                                                            read(made["gradient"]));
    return shows_values ? both.values : both.other;
  };
  call.expect = shows_values ? per_row(definition, 1)
                : of_pooling ? per_row(definition, product.inner())
                             : products::per_list(definition, &Terms::slack_of_sum);
  call = finished(std::move(call), c, shows_values ? jagged.per_row() : of_factors);
  const std::string other = "spare_view<typename decltype(out)::value_type>(exec, " + text_of(spare) + ")";
  call.source = "serrate::" + call.op + "(exec, values, lists, factors, gradient, " +
                (shows_values ? "out, " + other : other + ", out") + ");";
  call.most_scratch += count(spare) * size_of(call.type);
  return call;
}

void set_gradient_options(Call& call, serrate::BagOptions options) {
  call.run =
      with_lists_and_output([options]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
        const auto ids = zeroed_integers(exec, out.extent(0));
        const auto table = view<T>(exec, in["table"]);
        std::int64_t found = 0;
        with_view(Indices{}, exec, in["indices"], [&](const auto& indices) {
          with_same_or_float<T>(exec, in["gradient"], [&](const auto& gradient) {
            found = in.call.has("weights")
                        ? serrate::embedding_bag_backward(exec, table, indices, lists, view<T>(exec, in["weights"]),
                                                          gradient, ids, out, options)
                        : serrate::embedding_bag_backward(exec, table, indices, lists, gradient, ids, out, options);
          });
        });
        exec.fence();
        in.returned = {integers_in(ids), {found}};
      });
  call.source =
      "const auto ids = zeroed_integers(exec, out.extent(0));\n"
      "const std::int64_t found = serrate::embedding_bag_backward(exec, table, indices, lists, " +
      std::string(call.has("weights") ? "weights, " : "") + "gradient, ids, out, " + bag_source(options) +
      ");\n"
      "static_cast<void>(found);";
}

reference::TableGradient<Real> table_gradient(const Call& call, serrate::BagOptions options, Read read) {
  const Tensor<Real> weights = call.has("weights")
                                   ? read(call["weights"])
                                   : reals(filled(Type::f32, call["indices"].shape, bits_of(Type::f32, 1)));
  return reference::embedding_bag_backward(
      reals(call["table"]), table_rows(call, options.bounds, options.padding_index), integers_of(call["lists"]),
      weights, read(call["gradient"]), for_reference(options));
}

Call bag_gradient_call(Case c) {
  const bool has_float_gradient = std::exchange(c.float_weights, false);
  c.lookup.index_type = size_of(c.lookup.index_type) == 8 ? Type::i64 : Type::i32;
  const Jagged jagged = pooled(c);
  // Ids of more than a byte take a further pass of the sort.
  if (count(jagged.columns) <= 4 && c.lookup.table_rows % 2 == 0) c.lookup.table_rows += 400;
  const serrate::BagOptions options = bag_options(c);
  Call call = c.basics.start("embedding_bag_backward");
  call.form = form_of_bag(c);
  add_lookup(call, c, jagged, options.padding_index);
  jagged.add_offsets(call);
  if (has_weights(c)) add_weights(call, c, jagged);
  call.add("gradient", c.basics.values.array("gradient", same_or_float(call.type, has_float_gradient),
                                             jagged.per_list(), kFactors));

  Integers ids = table_gradient(call, options, reals).ids;
  const std::int64_t found = std::ssize(ids), room = found + (c.is_shared ? 2 : 0);
  ids.resize(room);
  call.expected_returned = {{"integers_in(ids)", ids}, {"Integers{found}", {found}}};
  call.expect = [options, found, uses = jagged.rows](const Call& made, const Array& out) {
    const Tensor<Real> magnitudes = table_gradient(made, options, magnitudes_of).rows;
    // A mean's share of the gradient may underflow before it is weighted.
    Real heaviest = 1;
    for (const Real weight : made.has("weights") ? values_of(made["weights"]) : std::vector<Real>())
      heaviest = std::fmax(heaviest, std::abs(weight));
    const auto slack = [&](std::size_t i) {
      const Terms terms{Precision(out.type), static_cast<Real>(uses), magnitudes.flat(i)};
      return terms.slack(growth(terms.count) + 2) + (options.mean ? terms.count * heaviest * terms.precision.least : 0);
    };
    return in_rows(out, 0, found, within(out.type, table_gradient(made, options, reals).rows, slack));
  };
  add_bag_faults(call, c, set_gradient_options);
  if (found > 0) call.faults.push_back(with_rows_of("out", found - 1));
  const std::int64_t columns = count(jagged.columns);
  call.most_scratch = 160 * count(per_head(c, jagged)) + 32 * (jagged.lists + room) * columns + 8 * room;
  call = finished(std::move(call), c, with_rows(room, jagged.columns));
  set_gradient_options(call, options);
  return call;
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
  return bag_gradient_call(c);
}

void set_weights_options(Call& call, serrate::BagOptions options) {
  call.run =
      with_lists_and_output([options]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
        with_indices<T>(exec, in["indices"], [&](const auto& indices) {
          serrate::embedding_bag_weights_backward(exec, view<T>(exec, in["table"]), indices, lists,
                                                  view<T>(exec, in["gradient"]), out, options);
        });
      });
  call.set_source(bag_source(options));
}

Expected expect_weights_gradient(const Call& call, const Array& out, serrate::BagOptions options) {
  const Integers lists = integers_of(call["lists"]);
  const reference::Indices ids = table_rows(call, options.bounds, options.padding_index);
  const auto definition = [&](Read read, bool takes_mean) {
    reference::Bag bag = for_reference(options);
    bag.mean = takes_mean;
    return reference::embedding_bag_weights_backward(read(call["table"]), ids, lists, read(call["gradient"]), bag);
  };
  const Tensor<Real> magnitudes = definition(magnitudes_of, options.mean), undivided = definition(magnitudes_of, false);
  const std::size_t heads = out.shape.size() == 2 ? static_cast<std::size_t>(out.shape[1]) : 1;
  const auto columns = static_cast<Real>(call["table"].shape.back());
  const Precision precision(out.type);
  const auto slack = [&](std::size_t i) -> Real {
    if (ids.flat(i / heads) == options.padding_index) return 0;
    // A mean is divided after its sum, which may overflow.
    if (std::isinf(Terms{precision, columns, undivided.flat(i)}.slack_of_dot())) return HUGE_VALL;
    return Terms{precision, columns + 1, magnitudes.flat(i)}.slack(columns + 2);
  };
  return in_lists(out, lists, within(out.type, definition(reals, options.mean), slack));
}

Call weights_gradient_call(Case c) {
  c.takes_max = false;
  const serrate::BagOptions options = bag_options(c);
  const Jagged jagged = Product(c, true).jagged;
  Call call = c.basics.start("embedding_bag_weights_backward");
  add_lookup(call, c, jagged, options.padding_index);
  jagged.add_offsets(call);
  add_factors(call, c, "gradient", jagged.per_list());
  call.expect = [options](const Call& made, const Array& out) { return expect_weights_gradient(made, out, options); };
  call.faults.emplace_back([](Call& spoiled, Random&) { set_weights_options(spoiled, {.max = true}); });
  call.most_scratch = 32 * (count(per_head(c, jagged)) + jagged.lists);
  call = finished(std::move(call), c, per_head(c, jagged));
  set_weights_options(call, options);
  return call;
}

std::vector<Op> ops() {
  const std::vector<std::string> sides = {"of the values", "of the other factor"};
  Op of_table = op_of("embedding_bag_backward", [](const Case& c) { return bag_gradient_call(c); },
                      {"with weights", "without weights", "with max"});
  of_table.add_agrees_on_hot_indices(calls_from(cases(), hot_maximum_call));
  return {op_of("jagged_attention", attention_call, {"of values", "of a table"}),
          op_of(
              "jagged_pool_backward", [](const Case& c) { return two_gradients_call(c, true); }, sides),
          op_of(
              "jagged_dot_backward", [](const Case& c) { return two_gradients_call(c, false); }, sides),
          of_table, op_of("embedding_bag_weights_backward", [](const Case& c) { return weights_gradient_call(c); })};
}

}  // namespace
}  // namespace properties::training

std::vector<properties::Op> properties::training_ops() { return training::ops(); }
