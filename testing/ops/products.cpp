// Sums of products per list.

#include "testing/ops/products.hpp"

namespace testbed::ops::products {

serrate::BagOptions bag_options(const Call& call) {
  const CallOptions& options = call.options;
  return {.mean = options.mean, .bounds = options.bounds, .max = options.max, .padding_index = options.padding_index};
}

std::string bag_source(const Call& call) {
  const CallOptions& options = call.options;
  const std::string padding =
      options.padding_index ? ", .padding_index = " + std::to_string(*options.padding_index) : "";
  return "serrate::BagOptions{.mean = " + source_of(options.mean) + ", .bounds = " + source_of(options.bounds) +
         ", .max = " + source_of(options.max) + padding + "}";
}

reference::Indices table_rows(const Call& call) {
  const Array& given = call["indices"];
  reference::Indices ids = indices(given, call["table"].shape[0], call.options.bounds);
  // Beside a padding index, a uint64 above the range of int64 reads as negative.
  for (std::size_t i = 0; given.type == Type::u64 && i < ids.size(); ++i) {
    if (const auto id = static_cast<Integer>(given.bits[i]); id == call.options.padding_index) ids.flat(i) = id;
  }
  return ids;
}

Expect sums_per_list(const Definition& definition, Tolerance tolerance) {
  return [=](const Call& call, const Array& out) {
    const Integers entries = lists_in(call);
    const Tensor<Real> magnitudes = definition(call, entries, magnitudes_of);
    const Precision precision(out.type);
    return within_per_list(out.type, definition(call, entries, reals), entries, [&](std::size_t i, Real length) {
      const Real magnitude = magnitudes.flat(i) * (tolerance == &Terms::slack_of_mean ? length : 1);
      return (Terms{precision, length, magnitude}.*tolerance)();
    });
  };
}

Expect sums_per_row(const Definition& definition, const std::string& inner) {
  return [=](const Call& call, const Array& out) {
    const Integers entries = lists_in(call);
    const Tensor<Real> magnitudes = definition(call, entries, magnitudes_of);
    const Precision precision(out.type);
    const auto terms = static_cast<Real>(inner.empty() ? 1 : call[inner].shape.back());
    const auto slack = [&](std::size_t i) { return Terms{precision, terms, magnitudes.flat(i)}.slack_of_dot(); };
    return in_lists(out, entries, within(out.type, definition(call, entries, reals), slack));
  };
}

namespace {

Record jagged_pool() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in, const auto& offsets, const auto& out) {
    with_same_or_float<T>(exec, in["weights"], [&](const auto& weights) {
      in.invoke(SERRATE_FUNCTION(jagged_pool), exec, view<T>(exec, in["values"]), offsets, weights, out);
    });
  };
  const auto definition = [](const Call& call, const Integers& entries, Read read) {
    return reference::jagged_pool(read(call["values"]), entries, read(call["weights"]));
  };
  return {.name = "jagged_pool",
          .types = Floating::list(),
          .inputs = {factors("values", {rows, columns}), kLists, factors("weights", {rows})},
          .out = per_list("out"),
          .run = with_lists_and_output(run),
          .expect = sums_per_list(definition, &Terms::slack_of_sum),
          .source = statement("jagged_pool")};
}

Tensor<Real> bags(const Call& call, const Integers& entries, Read read) {
  const reference::Bag bag = for_reference(bag_options(call));
  if (!call.has("weights")) return reference::embedding_bag(read(call["table"]), table_rows(call), entries, bag);
  return reference::embedding_bag(read(call["table"]), table_rows(call), entries, read(call["weights"]), bag);
}

// The other overload has "weights" too.
Record embedding_bag() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in, const auto& offsets, const auto& out) {
    const auto pool = SERRATE_FUNCTION(embedding_bag);
    const auto looked_up = view<T>(exec, in["table"]);
    with_indices<T>(exec, in["indices"], [&](const auto& ids) {
      if (!in.call.has("weights")) return in.invoke(pool, exec, looked_up, ids, offsets, out, bag_options(in.call));
      with_same_or_float<T>(exec, in["weights"], [&](const auto& weights) {
        in.invoke(pool, exec, looked_up, ids, offsets, weights, out, bag_options(in.call));
      });
    });
  };
  const auto expect = [](const Call& call, const Array& out) {
    if (call.options.max) return computed(out.type, bags(call, lists_in(call), reals));
    return sums_per_list(bags, call.options.mean ? &Terms::slack_of_mean : &Terms::slack_of_sum)(call, out);
  };
  return {.name = "embedding_bag",
          .types = Floating::list(),
          .inputs = {factors("table", {table, columns}), kIds, kLists},
          .out = per_list("out"),
          .run = with_lists_and_output(run),
          .expect = expect,
          .source = statement("embedding_bag", bag_source)};
}

// Of an op that is called as function(exec, values, lists, second, out), and adds along the rows of the values.
template <class Function, class Product>
Record along_rows(const std::string& name, Function function, Product product, const Parameter& second,
                  const std::vector<Extent>& result) {
  const auto run = [function, other = second.name]<class T>(const auto& exec, T, Arguments& in, const auto& offsets,
                                                            const auto& out) {
    in.invoke(function, exec, view<T>(exec, in["values"]), offsets, view<T>(exec, in[other]), out);
  };
  const auto definition = [product, other = second.name](const Call& call, const Integers& entries, Read read) {
    return product(read(call["values"]), entries, read(call[other]));
  };
  return {.name = name,
          .types = Floating::list(),
          .inputs = {factors("values", {rows, width}), kLists, second},
          .out = Parameter{"out", result},
          .run = with_lists_and_output(run),
          .expect = sums_per_row(definition, "values"),
          .source = statement(name)};
}

Record embedding_dot() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in, const auto& offsets, const auto& out) {
    with_indices<T>(exec, in["indices"], [&](const auto& ids) {
      in.invoke(SERRATE_FUNCTION(embedding_dot), exec, view<T>(exec, in["table"]), ids, offsets,
                view<T>(exec, in["vectors"]), out, in.call.options.bounds);
    });
  };
  const auto definition = [](const Call& call, const Integers& entries, Read read) {
    return reference::embedding_dot(read(call["table"]), table_rows(call), entries, read(call["vectors"]),
                                    for_reference(call.options.bounds));
  };
  return {.name = "embedding_dot",
          .types = Floating::list(),
          .inputs = {factors("table", {table, width}), kIds, kLists, factors("vectors", {lists, width})},
          .out = Parameter{"out", {rows}},
          .run = with_lists_and_output(run),
          .expect = sums_per_row(definition, "table"),
          .source = statement("embedding_dot", [](const Call& call) { return source_of(call.options.bounds); })};
}

// An output of rank 2 gets the sum over all lists.
Record jagged_jagged_bmm() {
  const auto run = []<class T>(const auto& exec, T, Arguments& in, const auto& offsets, const auto& out) {
    in.invoke(SERRATE_FUNCTION(jagged_jagged_bmm), exec, view<T>(exec, in["a"]), view<T>(exec, in["b"]), offsets, out);
  };
  const auto definition = [](const Call& call, const Integers& entries, Read read) {
    return reference::jagged_jagged_bmm(read(call["a"]), read(call["b"]), entries);
  };
  const auto expect = [definition](Call call, const Array& out) {
    const Integers entries = lists_in(call);
    if (out.shape.size() == 2) call.argument("lists").array = vector_of(Type::i64, {entries.front(), entries.back()});
    Expected expected = sums_per_list(definition, &Terms::slack_of_dot)(call, out);
    expected.array.shape = out.shape;
    return expected;
  };
  return {.name = "jagged_jagged_bmm",
          .types = Floating::list(),
          .inputs = {factors("a", {rows, width}), factors("b", {rows, width}), kLists},
          .out = Parameter{"out", {lists, width, width}},
          .run = with_lists_and_output(run),
          .expect = expect,
          .source = statement("jagged_jagged_bmm")};
}

Records all() {
  return {jagged_pool(),
          embedding_bag(),
          along_rows(SERRATE_OP(jagged_dot), factors("vectors", {lists, width}), {rows}),
          embedding_dot(),
          along_rows(SERRATE_OP(jagged_dense_bmm), factors("matrices", {lists, width, width}), {rows, width}),
          jagged_jagged_bmm()};
}

}  // namespace
}  // namespace testbed::ops::products

testbed::ops::Records testbed::ops::products_records() { return products::all(); }
