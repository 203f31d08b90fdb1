#pragma once

// What the properties of the products and of their gradients share.

#include <algorithm>
#include <optional>

#include "properties/common/family.hpp"

namespace properties::products {

inline constexpr Range kFactors = {-2, 2};

// The rows are table[indices[i]].
struct Lookup {
  std::int64_t table_rows = 1;
  Type index_type = Type::i64;
  Bounds bounds = Bounds::check;
};

enum class PaddingIndex : std::uint8_t { none, minus_one, a_row, past_the_table };

struct Case {
  Basics basics;
  Lists lists;
  Columns columns;  // of what is pooled
  Shape matrix;     // the inner and outer extent of a dot or matrix product
  Lookup lookup;
  bool writes_float = false;                  // for a 16-bit type
  bool float_weights = false;                 // the same
  bool unweighted = false;                    // an embedding bag
  bool takes_mean = false;                    // an embedding bag
  bool takes_max = false;                     // an embedding bag, in place of the last two
  PaddingIndex padding = PaddingIndex::none;  // of an embedding bag
  std::int64_t heads = 0;                     // of pooling and dot products
  bool is_shared = false;                     // the matrix
  bool is_narrow = false;  // a matrix product, whose extents are then 2 to 4 and whose arguments have no gaps
};

inline Gen<Case> cases() {
  const auto lookups = build<Lookup>(set(&Lookup::table_rows, between(1, 20)),
                                     set(&Lookup::index_type, integer_types()), set(&Lookup::bounds, bounds()));
  return build<Case>(set(&Case::basics, basics(Floating::list(), values_to_fold())), set(&Case::lists, lists()),
                     set(&Case::columns, columns()), set(&Case::matrix, shapes_of_rank(2)), set(&Case::lookup, lookups),
                     set(&Case::writes_float, once_in(3)), set(&Case::float_weights, once_in(3)),
                     set(&Case::unweighted, once_in(2)), set(&Case::takes_mean, once_in(2)),
                     set(&Case::takes_max, once_in(4)), set(&Case::padding, rc::gen::cast<PaddingIndex>(rarely(2, 3))),
                     set(&Case::heads, one_of<std::int64_t>({0, 0, 0, 1, 3})), set(&Case::is_shared, once_in(3)),
                     set(&Case::is_narrow, once_in(3)));
}

inline void add_factors(Call& call, const Case& c, const std::string& name, const Shape& shape) {
  call.add(name, c.basics.values.array(name, call.type, shape, kFactors));
}

inline void add_row_factors(Call& call, const Case& c, const std::string& name, const Jagged& jagged,
                            const Shape& shape) {
  add_factors(call, c, name, shape);
  call.inputs.back().rows_of = jagged.name;
}

// A number for each row and head.
inline Shape per_head(const Case& c, const Jagged& jagged) {
  return c.heads > 0 ? Shape{jagged.rows, c.heads} : Shape{jagged.rows};
}

// The lists of rows that are pooled.
inline Jagged pooled(const Case& c) {
  Shape columns = c.columns.within(c.basics.budget / (1 + c.heads), c.heads > 0 ? 2 : 3);
  if (c.heads > 0) columns = with_rows(c.heads, columns.empty() ? Shape{1} : columns);
  return {c.lists, columns, c.basics.budget};
}

inline void add_weights(Call& call, const Case& c, const Jagged& jagged) {
  jagged.add_rows(
      call, "weights",
      c.basics.values.array("weights", same_or_float(call.type, c.float_weights), per_head(c, jagged), kFactors));
}

// A quarter of the indices are the padding index, if their type can name it.
inline void add_lookup(Call& call, const Case& c, const Jagged& jagged) {
  const auto& [rows, index_type, bounds] = c.lookup;
  const std::optional<std::int64_t> padding = call.options.padding_index;
  call.options.bounds = bounds;
  add_factors(call, c, "table", with_rows(rows, jagged.columns));
  Array ids = c.basics.values.indices(c.basics.index_type(index_type), {jagged.rows}, rows, bounds);
  if (padding && (*padding >= 0 || !is_unsigned(ids.type) || ids.type == Type::u64)) {
    for (std::int64_t i = 0; Bits & id : ids.bits) {
      if (c.basics.values.at("padding", i++).below(4) == 0) id = bits_of(ids.type, static_cast<Real>(*padding));
    }
  }
  jagged.add_rows(call, "indices", std::move(ids), Role::lookup);
  const Integers& entries = jagged.entries;
  if (bounds == Bounds::check && entries.back() > entries.front())
    call.faults.insert(call.faults.end(), 8, index_outside("indices", rows, entries.front(), entries.back(), padding));
}

inline std::optional<std::int64_t> padding_index(const Case& c) {
  switch (c.padding) {
  case PaddingIndex::none: break;
  case PaddingIndex::minus_one: return -1;
  case PaddingIndex::a_row: return c.lookup.table_rows / 2;
  case PaddingIndex::past_the_table: return c.lookup.table_rows;
  }
  return std::nullopt;
}

inline bool has_weights(const Case& c) { return !c.unweighted && !c.takes_max; }

inline const std::vector<std::string> kBagForms = {"with weights", "without weights", "with max"};

inline void make_a_bag(Call& call, const Case& c) {
  call.form = kBagForms[c.takes_max ? 2 : has_weights(c) ? 0 : 1];
  call.options = {.mean = c.takes_mean && !c.takes_max, .max = c.takes_max, .padding_index = padding_index(c)};
  call.faults.emplace_back([](Call& spoiled, Random&) { spoiled.options.mean = spoiled.options.max = true; });
}

// What the manual adds for a padding index.
inline std::int64_t padding_scratch(const Case& c, const Jagged& jagged) {
  return c.padding == PaddingIndex::none ? 0 : 32 * count(per_head(c, jagged)) + 16 * jagged.lists;
}

inline Call finished(Call call, const Case& c, const Shape& out, const std::string& rows_of = "") {
  call.add_output({same_or_float(call.type, c.writes_float), out});
  call.out->rows_of = rows_of;
  add_list_faults(call);
  add_rows_to_spare(call);
  if (call.form != "shared") call.faults.emplace_back(one_more_list);
  call.repeats_on_overflow = true;
  call.most_scratch += usual_scratch(call);
  return c.basics.laid_out(std::move(call));
}

// The extents of a product within the budget, and lists whose rows have the inner one.
struct Product {
  Product(const Case& c, bool is_dot)
      : extents(fitted({c.matrix[0], is_dot ? 1 : c.matrix[1]}, c.basics.budget / (c.basics.budget < 100 ? 5 : 2))),
        jagged(c.lists, {}, c.basics.budget,
               1 + std::max({inner() * outer() / 16, inner() / 2, outer() / 2}) * (is_dot ? 1 + c.heads : 1)) {
    jagged.columns = is_dot && c.heads > 0 ? Shape{c.heads, inner()} : Shape{inner()};
  }

  std::int64_t inner() const { return extents[0]; }
  std::int64_t outer() const { return extents[1]; }

  Shape extents;
  Jagged jagged;
};

// `call_of` completes a call of the op's record.
inline Op with_laws(const std::string& name, const std::function<Call(Call, const Case&)>& call_of,
                    const std::vector<std::string>& forms = {}) {
  const Record& record = record_of(name);
  Op op = op_of(record, 4, forms);
  const auto calls =
      calls_from(cases(), [&record, call_of](const Case& c) { return call_of(c.basics.start(record), c); });
  op.add_common_laws(calls);
  op.add_bounds_scratch(calls);
  op.add_ignores_threads(calls);
  return op;
}

}  // namespace properties::products
