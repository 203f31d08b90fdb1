// Attention, and the gradients of the products.

#include "reference/gradients.hpp"
#include "testing/ops/products.hpp"
#include "testing/statistics.hpp"

namespace testbed::ops::training {
namespace {

using namespace products;

Parameter small(const std::string& name, const std::vector<Extent>& shape) { return factors(name, shape, 1); }

// The other overload has a "table" and "indices" in place of the values.
Record jagged_attention() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in, const auto& offsets, const auto& out) {
    const serrate::AttentionOptions options{.scale = in.call.options.scale, .bounds = in.call.options.bounds};
    const auto attend = SERRATE_FUNCTION(jagged_attention);
    const auto queries = view<T>(exec, in["queries"]);
    if (in.call.has("values"))
      return in.invoke(attend, exec, view<T>(exec, in["values"]), offsets, queries, out, options);
    with_indices<T>(exec, in["indices"], [&](const auto& ids) {
      in.invoke(attend, exec, view<T>(exec, in["table"]), ids, offsets, queries, out, options);
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    const Integers entries = lists_in(call);
    const Tensor<Real> values = call.has("values") ? reals(call["values"])
                                                   : reference::looked_up(reals(call["table"]), table_rows(call),
                                                                          entries, for_reference(call.options.bounds));
    const Tensor<Real> queries = reals(call["queries"]);
    const Tensor<Real> slack = slack_of_attention(out.type, values, entries, queries, call.options.scale);
    return within(out.type, reference::jagged_attention(values, entries, queries, call.options.scale),
                  [&](std::size_t i) { return slack.flat(i); });
  };
  const auto options = [](const Call& call) {
    return "serrate::AttentionOptions{.scale = " + std::to_string(call.options.scale) +
           ", .bounds = " + source_of(call.options.bounds) + "}";
  };
  return {.name = "jagged_attention",
          .types = Floating::list(),
          .inputs = {small("values", {rows, width}), kLists, small("queries", {lists, width})},
          .out = Parameter{"out", {lists, width}},
          .run = with_lists_and_output(run),
          .expect = expect,
          .source = statement("jagged_attention", options)};
}

// One of the two gradients is the output, and the other goes into a spare View.
template <class Function, class Both>
Record two_gradients(const std::string& name, Function function, Both both, const Parameter& factor,
                     const Parameter& gradient) {
  const auto run = [function]<class T>(const auto& exec, T, Arguments& in) {
    const auto values = view<T>(exec, in["values"]), others = view<T>(exec, in["factors"]);
    const auto out = view<T>(exec, in["out"]);
    const bool shows_other = in.call.options.shows_other;
    const auto spare = spare_like(exec, shows_other ? values : others);
    in.invoke(function, exec, values, lists_of(exec, in), others, view<T>(exec, in["gradient"]),
              shows_other ? spare.view : out, shows_other ? out : spare.view);
  };
  const auto definition = [both](const Call& call, const Integers& entries, Read read) {
    const auto gradients = both(read(call["values"]), entries, read(call["factors"]), read(call["gradient"]));
    return call.options.shows_other ? gradients.other : gradients.values;
  };
  const auto expect = [definition, is_per_row = factor.has(rows)](const Call& call, const Array& out) {
    if (!call.options.shows_other) return sums_per_row(definition)(call, out);
    return (is_per_row ? sums_per_row(definition, "values") : sums_per_list(definition, &Terms::slack_of_sum))(call,
                                                                                                               out);
  };
  const auto source = [name](const Call& call) {
    return "serrate::" + name + "(exec, values, lists, factors, gradient, " +
           (call.options.shows_other ? "spare_like(exec, values).view, out);"
                                     : "out, spare_like(exec, factors).view);");
  };
  return {.name = name,
          .types = Floating::list(),
          .inputs = {small("values", {rows, width}), kLists, factor, gradient},
          .out = Parameter{"out", {rows, width}},
          .run = for_types<Floating>(run),
          .expect = expect,
          .source = source};
}

reference::TableGradient<Real> table_gradient(const Call& call, Read read) {
  const Tensor<Real> weights = call.has("weights")
                                   ? read(call["weights"])
                                   : reals(filled(Type::f32, call["indices"].shape, bits_of(Type::f32, 1)));
  return reference::embedding_bag_backward(reals(call["table"]), table_rows(call), lists_in(call), weights,
                                           read(call["gradient"]), for_reference(bag_options(call)));
}

Expected expect_table_gradient(const Call& call, const Array& out) {
  const reference::TableGradient<Real> exact = table_gradient(call, reals);
  const Tensor<Real> magnitudes = table_gradient(call, magnitudes_of).rows;
  const auto uses = static_cast<Real>(call["indices"].shape[0]);
  // A mean's share of the gradient may underflow before it is weighted.
  Real heaviest = 1;
  for (const Real weight : call.has("weights") ? values_of(call["weights"]) : std::vector<Real>())
    heaviest = std::fmax(heaviest, std::abs(weight));
  const Precision precision(out.type);
  const auto slack = [&](std::size_t i) {
    return Terms{precision, uses, magnitudes.flat(i)}.slack(growth(uses) + 2) +
           (call.options.mean ? uses * heaviest * precision.least : 0);
  };
  return in_rows(out, 0, std::ssize(exact.ids), within(out.type, exact.rows, slack));
}

// The other overload has "weights" too.
Record embedding_bag_backward() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in, const auto& offsets, const auto& out) {
    const auto used = zeroed_integers(exec, out.extent(0));
    const auto looked_up = view<T>(exec, in["table"]);
    const serrate::BagOptions options = bag_options(in.call);
    std::int64_t found = 0;
    const auto backward = [&](const auto&... given) { found = serrate::embedding_bag_backward(given...); };
    with_view(Indices{}, exec, in["indices"], [&](const auto& ids) {
      with_same_or_float<T>(exec, in["gradient"], [&](const auto& gradient) {
        if (!in.call.has("weights"))
          return in.invoke(backward, exec, looked_up, ids, offsets, gradient, used, out, options);
        in.invoke(backward, exec, looked_up, ids, offsets, view<T>(exec, in["weights"]), gradient, used, out, options);
      });
    });
    exec.fence();
    in.returned = {{found}, integers_in(used)};
  };
  const auto returned = [](const Call& call) -> std::vector<Returned> {
    Integers used = table_gradient(call, reals).ids;
    const Integer found = std::ssize(used);
    if (call.out) used.resize(call["out"].shape[0]);
    return {{"Integers{found}", {found}}, {"integers_in(used)", used}};
  };
  const auto source = [](const Call& call) {
    return "const auto used = zeroed_integers(exec, out.extent(0));\n"
           "[[maybe_unused]] const auto found = serrate::embedding_bag_backward(exec, table, indices, lists, " +
           std::string(call.has("weights") ? "weights, " : "") + "gradient, used, out, " + bag_source(call) + ");";
  };
  return {.name = "embedding_bag_backward",
          .types = Floating::list(),
          .inputs = {small("table", {keys, columns}), indices_of("indices", {rows}, keys), kLists,
                     small("gradient", {lists, columns})},
          .out = Parameter{"out", {keys, columns}},
          .run = with_lists_and_output(run),
          .expect = expect_table_gradient,
          .expect_returned = returned,
          .source = source};
}

Expected expect_weights_gradient(const Call& call, const Array& out) {
  const Integers entries = lists_in(call);
  const reference::Indices ids = table_rows(call);
  const auto definition = [&](Read read, bool takes_mean) {
    reference::Bag bag = for_reference(bag_options(call));
    bag.mean = takes_mean;
    return reference::embedding_bag_weights_backward(read(call["table"]), ids, entries, read(call["gradient"]), bag);
  };
  const bool takes_mean = call.options.mean;
  const Tensor<Real> magnitudes = definition(magnitudes_of, takes_mean), undivided = definition(magnitudes_of, false);
  const std::size_t heads = out.shape.size() == 2 ? static_cast<std::size_t>(out.shape[1]) : 1;
  const auto terms = static_cast<Real>(call["table"].shape.back());
  const Precision precision(out.type);
  const auto slack = [&](std::size_t i) -> Real {
    if (ids.flat(i / heads) == call.options.padding_index) return 0;
    // A mean is divided after its sum, which may overflow.
    if (std::isinf(Terms{precision, terms, undivided.flat(i)}.slack_of_dot())) return HUGE_VALL;
    return Terms{precision, terms + 1, magnitudes.flat(i)}.slack(terms + 2);
  };
  return in_lists(out, entries, within(out.type, definition(reals, takes_mean), slack));
}

Record embedding_bag_weights_backward() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in, const auto& offsets, const auto& out) {
    with_indices<T>(exec, in["indices"], [&](const auto& ids) {
      in.invoke(SERRATE_FUNCTION(embedding_bag_weights_backward), exec, view<T>(exec, in["table"]), ids, offsets,
                view<T>(exec, in["gradient"]), out, bag_options(in.call));
    });
  };
  return {.name = "embedding_bag_weights_backward",
          .types = Floating::list(),
          .inputs = {small("table", {table, width}), kIds, kLists, small("gradient", {lists, width})},
          .out = Parameter{"out", {rows}},
          .options = {.padding_index = 0},
          .run = with_lists_and_output(run),
          .expect = expect_weights_gradient,
          .source = statement("embedding_bag_weights_backward", bag_source)};
}

Records all() {
  return {jagged_attention(),
          two_gradients(SERRATE_OP(jagged_pool_backward), small("factors", {rows}), small("gradient", {lists, width})),
          two_gradients(SERRATE_OP(jagged_dot_backward), small("factors", {lists, width}), small("gradient", {rows})),
          embedding_bag_backward(), embedding_bag_weights_backward()};
}

}  // namespace
}  // namespace testbed::ops::training

testbed::ops::Records testbed::ops::training_records() { return training::all(); }
