// Sums of products per list. The reference, given the magnitudes of the factors, gives the sum of those of the terms.

#include "reference/products.hpp"

#include <algorithm>

#include "properties/common/family.hpp"

namespace properties::products {
namespace {

constexpr Range kFactors = {-2, 2};

// The rows are table[indices[i]].
struct Lookup {
  std::int64_t table_rows = 1;
  Type index_type = Type::i64;
  Bounds bounds = Bounds::check;
};

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;  // of what is pooled
  Shape matrix;     // the inner and outer extent of a dot or matrix product
  Lookup lookup;
  bool writes_float = false;   // for a 16-bit type
  bool float_weights = false;  // the same
  bool unweighted = false;     // an embedding bag
  bool takes_mean = false;     // an embedding bag
};

Gen<Case> cases() {
  const auto lookups = build<Lookup>(set(&Lookup::table_rows, between(1, 20)),
                                     set(&Lookup::index_type, integer_types()), set(&Lookup::bounds, bounds()));
  return build<Case>(set(&Case::basics, basics(Floating::list(), values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::columns, columns()), set(&Case::matrix, shapes_of_rank(2)), set(&Case::lookup, lookups),
                     set(&Case::writes_float, once_in(3)), set(&Case::float_weights, once_in(3)),
                     set(&Case::unweighted, once_in(2)), set(&Case::takes_mean, once_in(2)));
}

void add_factors(Call& call, const Case& c, const std::string& name, const Shape& shape) {
  call.add(name, c.basics.values.array(name, call.type, shape, kFactors));
}

void add_weights(Call& call, const Case& c, const Jagged& jagged) {
  call.add("weights",
           c.basics.values.array("weights", same_or_float(call.type, c.float_weights), {jagged.rows}, kFactors));
}

void add_lookup(Call& call, const Case& c, const Jagged& jagged) {
  const auto& [rows, index_type, bounds] = c.lookup;
  add_factors(call, c, "table", with_rows(rows, jagged.columns));
  call.add("indices", c.basics.values.indices(c.basics.index_type(index_type), {jagged.rows}, rows, bounds),
           Role::choice);
  const Integers& entries = jagged.entries;
  if (bounds == Bounds::check && entries.back() > entries.front())
    call.faults.insert(call.faults.end(), 8, index_outside("indices", rows, entries.front(), entries.back()));
}

reference::Indices table_rows(const Call& call, Bounds bounds) {
  return indices(as_signed(call["indices"], call["table"].shape[0], bounds));
}

Call finished(Call call, const Case& c, const Shape& out, const std::string& options = "") {
  call.add_output({same_or_float(call.type, c.writes_float), out});
  call.set_source(options);
  add_list_faults(call);
  call.faults.emplace_back(one_more_list);
  call.most_scratch = usual_scratch(call);
  return c.basics.laid_out(std::move(call));
}

// A Run that calls f(exec, T{}, arguments, lists, out).
template <class F>
Run with_lists_and_output(F f) {
  return for_types<Floating>([f]<class T>(const auto& exec, T element, Arguments& in) {
    with_same_or_float<T>(exec, in["out"],
                          [&](const auto& out) { f(exec, element, in, offsets(exec, in["lists"]), out); });
  });
}

// Calls the reference with each factor passed through `read`.
using Read = Tensor<Real> (*)(const Array&);
using Definition = std::function<Tensor<Real>(const Call&, const Integers& lists, Read read)>;
using Tolerance = Real (Terms::*)() const;

// Of a result with a row per list, whose terms are the list's rows. A mean's magnitudes come divided by the length.
Expect per_list(const Definition& definition, Tolerance tolerance) {
  return [=](const Call& call, const Array& out) {
    const Integers lists = integers_of(call["lists"]);
    const Tensor<Real> magnitudes = definition(call, lists, magnitudes_of);
    const Precision precision(out.type);
    return within_per_list(out.type, definition(call, lists, reals), lists, [&](std::size_t i, Real length) {
      const Real magnitude = magnitudes.data()[i] * (tolerance == &Terms::slack_of_mean ? length : 1);
      return (Terms{precision, length, magnitude}.*tolerance)();
    });
  };
}

// Of a jagged result, each element of which has that many terms.
Expect per_row(const Definition& definition, std::int64_t terms) {
  return [=](const Call& call, const Array& out) {
    const Integers lists = integers_of(call["lists"]);
    const Tensor<Real> magnitudes = definition(call, lists, magnitudes_of);
    const Precision precision(out.type);
    const auto slack = [&](std::size_t i) {
      return Terms{precision, static_cast<Real>(terms), magnitudes.data()[i]}.slack_of_dot();
    };
    return in_lists(out, lists, within(out.type, definition(call, lists, reals), slack));
  };
}

Call pool_call(const Case& c) {
  Call call = c.basics.start("jagged_pool");
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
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

Call bag_call(const Case& c) {
  Call call = c.basics.start("embedding_bag");
  call.form = c.unweighted ? "without weights" : "with weights";
  const Jagged jagged(c.lists, c.columns.within(c.basics.budget), c.basics.budget);
  const serrate::BagOptions options{.mean = c.takes_mean, .bounds = c.lookup.bounds};
  add_lookup(call, c, jagged);
  jagged.add_offsets(call);
  if (!c.unweighted) add_weights(call, c, jagged);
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
  const auto definition = [options](const Call& made, const Integers& lists, Read read) {
    const reference::Bag bag{.mean = options.mean, .bounds = for_reference(options.bounds)};
    const reference::Indices rows = table_rows(made, options.bounds);
    if (!made.has("weights")) return reference::embedding_bag(read(made["table"]), rows, lists, bag);
    return reference::embedding_bag(read(made["table"]), rows, lists, read(made["weights"]), bag);
  };
  call.expect = per_list(definition, options.mean ? &Terms::slack_of_mean : &Terms::slack_of_sum);
  return finished(
      std::move(call), c, jagged.per_list(),
      "serrate::BagOptions{.mean = " + source_of(options.mean) + ", .bounds = " + source_of(options.bounds) + "}");
}

// The extents of a product within the budget, and lists whose rows have the inner one.
struct Product {
  Product(const Case& c, bool is_dot)
      : extents(fitted({c.matrix[0], is_dot ? 1 : c.matrix[1]}, c.basics.budget / (c.basics.budget < 100 ? 5 : 2))),
        jagged(c.lists, {}, c.basics.budget, 1 + std::max({inner() * outer() / 16, inner() / 2, outer() / 2})) {
    jagged.columns = {inner()};
  }

  std::int64_t inner() const { return extents[0]; }
  std::int64_t outer() const { return extents[1]; }

  Shape extents;
  Jagged jagged;
};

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
  return finished(std::move(call), c, {product.jagged.rows});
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
  return finished(std::move(call), c, {product.jagged.rows}, source_of(bounds));
}

Call dense_bmm_call(const Case& c) {
  Call call = c.basics.start("jagged_dense_bmm");
  const Product product(c, false);
  add_factors(call, c, "values", product.jagged.per_row());
  product.jagged.add_offsets(call);
  add_factors(call, c, "matrices", with_rows(product.jagged.lists, product.extents));
  call.run = with_lists_and_output([]<class T>(const auto& exec, T, Arguments& in, const auto& lists, const auto& out) {
    serrate::jagged_dense_bmm(exec, view<T>(exec, in["values"]), lists, view<T>(exec, in["matrices"]), out);
  });
  const auto definition = [](const Call& made, const Integers& lists, Read read) {
    return reference::jagged_dense_bmm(read(made["values"]), lists, read(made["matrices"]));
  };
  call.expect = per_row(definition, product.inner());
  return finished(std::move(call), c, {product.jagged.rows, product.outer()});
}

Call jagged_bmm_call(const Case& c) {
  Call call = c.basics.start("jagged_jagged_bmm");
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
  return finished(std::move(call), c, with_rows(product.jagged.lists, product.extents));
}

Op op_of(const std::string& name, Call (*call_of)(const Case&), const std::vector<std::string>& forms = {}) {
  Op op{.name = name, .types = Floating::list(), .share = 4, .forms = forms};
  const auto calls = calls_from(cases(), call_of);
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

std::vector<Op> ops() {
  return {op_of("jagged_pool", pool_call),
          op_of("embedding_bag", bag_call, {"with weights", "without weights"}),
          op_of("jagged_dot", dot_call),
          op_of("embedding_dot", embedding_dot_call),
          op_of("jagged_dense_bmm", dense_bmm_call),
          op_of("jagged_jagged_bmm", jagged_bmm_call)};
}

}  // namespace
}  // namespace properties::products

std::vector<properties::Op> properties::products_ops() { return products::ops(); }
