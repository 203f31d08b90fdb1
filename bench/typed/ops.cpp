// What the workloads of typed.hpp and the examples' whole jobs take, and what they must give.

#include "bench/ops.hpp"

#include <algorithm>
#include <cmath>

#include "bench/typed/typed.hpp"
#include "reference/selection.hpp"
#include "testing/expecting.hpp"

namespace bench {
namespace {

using enum Counts;
using namespace typed;

constexpr Real kRoundings = 64;  // of one term

Expected expect_forces(const Call& c, const Array& out) {
  const std::vector<Real> positions = values_of(c["positions"]);
  const Integers others = integers_of(c["keys"]);
  SumsOfTerms forces(out, kRoundings);
  reference::jagged_for_each(lists_in(c), [&](Integer i, Integer, Integer row) {
    const auto apart = [&](int axis) { return positions[3 * i + axis] - positions[3 * others[row] + axis]; };
    const Real inverse = 1 / (apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2));
    const Real attraction = 24 * inverse * inverse * inverse * inverse;
    const Real repulsion = 2 * attraction * inverse * inverse * inverse;
    for (int axis = 0; axis < 3; ++axis)
      forces.add(3 * i + axis, (repulsion - attraction) * apart(axis),
                 (repulsion + attraction) * std::abs(apart(axis)));
  });
  return forces.expected();
}

Expected expect_sparse_product(const Call& c, const Array& out) {
  const std::vector<Real> values = values_of(c["values"]), x = values_of(c["x"]);
  const Integers columns = integers_of(c["keys"]);
  SumsOfTerms y(out, kRoundings);
  reference::jagged_for_each(lists_in(c),
                             [&](Integer i, Integer, Integer row) { y.add(i, values[row] * x[columns[row]]); });
  return y.expected();
}

Expected expect_running_max(const Call& c, const Array& out) {
  std::vector<Real> x = values_of(c["values"]);
  reference::jagged_for_each(lists_in(c), [&](Integer, Integer position, Integer row) {
    if (position > 0) x[row] = std::max(x[row - 1], x[row]);
  });
  return {.array = array_of(out.type, out.shape, x)};
}

Expected expect_scaled_rows(const Call& c, const Array& out) {
  std::vector<Real> x = values_of(c["values"]);
  const std::vector<Real> factors = values_of(c["factors"]);
  reference::jagged_for_each(lists_in(c), [&](Integer i, Integer, Integer row) { x[row] *= factors[i]; });
  return {.array = array_of(out.type, out.shape, x)};
}

Expected expect_roots(const Call& c, const Array& out) {
  std::vector<Real> x = values_of(c["values"]);
  for (Real& value : x) value = std::sqrt(std::abs(value));
  return {.array = array_of(out.type, out.shape, x)};
}

Expected expect_sum_of_squares(const Call& c, const Array& out) {
  SumsOfTerms sum(out, kRoundings);
  for (const Real value : values_of(c["values"])) sum.add(0, value * value);
  return sum.expected();
}

Expected expect_positive(const Call& c, const Array& /*out*/) {
  std::vector<Real> x = values_of(c["values"]);
  std::erase_if(x, [](Real value) { return value <= 0; });
  return {.array = array_of(Type::f32, {std::ssize(x)}, x)};
}

Expected expect_transposed(const Call& c, const Array& out) {
  Integers row_of_entry;
  reference::jagged_for_each(lists_in(c), [&](Integer i, Integer, Integer) { row_of_entry.push_back(i); });
  Integers entries = reference::jagged_transpose(lists_in(c), indices(c["keys"]), c.options.length).rows;
  for (Integer& entry : entries) entry = row_of_entry[entry];
  return {.array = vector_of(out.type, entries)};
}

Expected expect_run_lengths(const Call& c, const Array& /*out*/) {
  return {.array = vector_of(Type::i32, reference::jagged_lengths(reference::from_runs(c["keys"].bits)))};
}

// A float may fall on the other side of a cut or of a bin's edge than a double does, but only for a few events.
Expected expect_histograms(int query, const Call& c) {
  constexpr Real kShareOfEvents = 2e-5, kLargestValue = 1000;
  const GuardedArguments arguments(c);
  adl_query_in_double(query, Operands(arguments));
  Expected expected{.array = arguments.memory.read().output};
  expected.exact = values_of(expected.array);
  const Real events = 1 + kShareOfEvents * static_cast<Real>(reference::list_count(c.levels()[0]));
  expected.slack.assign(kAdlResults, events);
  expected.slack[kAdlResults / 2 - 1] = kLargestValue * events;
  return expected;
}

Parameter of(Type type, const std::string& name, const std::vector<Extent>& shape) {
  return {.name = name, .shape = shape, .type = type};
}

Parameter keys_below(Extent limit) {
  return {.name = "keys", .shape = {rows}, .holds = Holds::indices, .below = limit, .type = Type::i32};
}

Op op_of(const std::string& name, const std::vector<Parameter>& inputs, const Parameter& out = {},
         const Expect& expect = {}) {
  return Record{.name = name, .types = {}, .inputs = inputs, .out = out, .run = {}, .expect = expect, .source = {}};
}

// Each row has another list, at most 2,000 after its own.
Op with_neighbours(Op op) {
  op.edit = [](Call& call, Random& random) {
    const std::int64_t count = call["lists"].shape[0] - 1, reach = std::min<std::int64_t>(2000, count - 1);
    std::vector<Bits>& others = call.argument("keys").array.bits;
    reference::jagged_for_each(lists_in(call), [&](Integer list, Integer, Integer row) {
      others[row] = (list + 1 + random.below(reach)) % count;
    });
  };
  return op;
}

// Its output has as many elements as are expected of it.
Op planning(Op op) {
  op.expect_returned = [](const Call& call) { return std::vector<Returned>{{"", call.expect(call, {}).array.shape}}; };
  return op;
}

// The library's record, with the types of its hand loop.
Op on_int32(const std::string& name, Type values = Type::i32) {
  Op op = record_of(name);
  for (Parameter& input : op.inputs) input.type = input.is_offsets() ? Type::i64 : input.type_in(values, Type::i32);
  op["out"].type = values;
  return op;
}

void set_contenders(Op& op, Contenders contenders) {
  if (contenders.serrate != nullptr) op.run = as_run(contenders.serrate);
  op.by_hand = contenders.by_hand;
  op.checks_hand_loop = contenders.is_comparable;
  op.is_typed = true;
}

}  // namespace

std::vector<Op> typed_ops() {
  const Parameter offsets = {.name = "lists", .holds = Holds::offsets, .type = Type::i64};
  const Parameter values = of(Type::f32, "values", {rows}), per_row = of(Type::f32, "out", {rows});
  const Parameter positions = {.name = "positions", .shape = {lists, 3}, .low = 0, .high = 10, .type = Type::f64};
  std::vector<Op> all = {
      with_neighbours(op_of("sparse_product",
                            {of(Type::f64, "values", {rows}), keys_below(lists), of(Type::f64, "x", {lists}), offsets},
                            of(Type::f64, "out", {lists}), expect_sparse_product)),
      op_of("jagged_scan", {values, offsets}, per_row, expect_running_max),
      op_of("transform", {values, offsets}, per_row, expect_roots),
      op_of("transform_reduce", {values, offsets}, of(Type::f64, "out", {1}), expect_sum_of_squares),
      planning(op_of("filter_by_test", {values, offsets}, of(Type::f32, "out", {planned}), expect_positive)),
      planning(op_of("from_runs", {keys_below(2)}, of(Type::i32, "out", {planned}), expect_run_lengths)),
      op_of("rebased", {offsets}, of(Type::i32, "out", {lists}), record_of("jagged_lengths").expect)};
  for (const char* name : {"force_sum", "jagged_transform_reduce"})
    all.push_back(with_neighbours(
        op_of(name, {positions, keys_below(lists), offsets}, of(Type::f64, "out", {lists, 3}), expect_forces)));
  for (const char* name : {"jagged_for_each", "jagged_transform"})
    all.push_back(op_of(name, {values, of(Type::f32, "factors", {lists}), offsets}, per_row, expect_scaled_rows));
  for (const char* name : {"group_by_key", "bincount", "jagged_unique"}) all.push_back(on_int32(name));
  // Nine in ten rows have one key.
  all.emplace_back(on_int32("weighted_bincount", Type::f32)).edit = [](Call& call, Random& random) {
    for (Bits& key : call.argument("keys").array.bits) key = random.below(10) > 0 ? 0 : key;
  };
  all.push_back(
      op_of("jagged_transpose", {keys_below(lists), offsets}, of(Type::i32, "out", {rows}), expect_transposed));
  all.back().edit = [](Call& call, Random&) { call.options.length = call["lists"].shape[0] - 1; };

  std::map<std::string, Contenders> contenders = typed::patterns();
  contenders.merge(building());
  for (Op& op : all) set_contenders(op, contenders.at(op.name));
  for (int query = 3; query <= 8; ++query) {
    const auto expect = [query](const Call& call, const Array&) { return expect_histograms(query, call); };
    set_contenders(all.emplace_back(op_of("adl" + std::to_string(query), {}, {}, expect)), adl_query(query));
  }
  // Their calls come whole from testing/jobs.hpp.
  all.insert(all.end(), {op_of("attention", {{"table", {table, width}}}), op_of("dimuon", {})});
  return all;
}

}  // namespace bench
