// The ops of typed.hpp, and the examples' whole jobs.

#include "bench/ops.hpp"

#include "bench/typed/expected.hpp"
#include "bench/typed/typed.hpp"
#include "reference/offsets.hpp"
#include "testing/jobs.hpp"

namespace bench {
namespace {

using enum Counts;
using namespace typed;

Parameter of(Type type, const std::string& name, const std::vector<Extent>& shape) {
  return {.name = name, .shape = shape, .type = type};
}

Parameter keys_below(Extent limit) {
  return {.name = "keys", .shape = {rows}, .holds = Holds::indices, .below = limit, .type = Type::i32};
}

const Parameter kOwnLists = {.name = "lists", .holds = Holds::offsets, .type = Type::i64};
const Parameter kValues = of(Type::f32, "values", {rows}), kPerRow = of(Type::f32, "out", {rows});

Op op_of(const std::string& name, Contenders contenders, const std::vector<Parameter>& inputs, const Parameter& out,
         const Expect& expect) {
  Op op({.name = name,
         .types = {},
         .inputs = inputs,
         .out = out,
         .run = as_run(contenders.serrate),
         .expect = expect,
         .source = {}});
  op.by_hand = contenders.by_hand;
  op.checks_hand_loop = contenders.is_comparable;
  return op;
}

// Each row has another list, at most 2,000 after its own.
Op with_neighbours(Op op) {
  op.edit = [](Call& call, Random& random) {
    const Integers entries = integers_of(call["lists"]);
    const std::int64_t count = reference::list_count(entries), reach = std::min<std::int64_t>(2000, count - 1);
    reference::jagged_for_each(entries, [&](std::int64_t list, std::int64_t, std::int64_t row) {
      call.argument("keys").array.bits[row] = (list + 1 + random.below(reach)) % count;
    });
  };
  return op;
}

Op forces(const std::string& name, Contenders contenders) {
  const Parameter positions = {.name = "positions", .shape = {lists, 3}, .low = 0, .high = 10, .type = Type::f64};
  return with_neighbours(op_of(name, contenders, {positions, keys_below(lists), kOwnLists},
                               of(Type::f64, "out", {lists, 3}), expect_forces));
}

Op scaling(const std::string& name, Contenders contenders) {
  return op_of(name, contenders, {kValues, of(Type::f32, "factors", {lists}), kOwnLists}, kPerRow, expect_scaled_rows);
}

// Its output has as many elements as are expected of it.
Op planning(Op op) {
  op.expect_returned = [](const Call& call) -> std::vector<Returned> {
    return {{"", call.expect(call, {}).array.shape}};
  };
  return op;
}

// The library's record, on int32 and on values of that type.
Op with_loop(const std::string& name, HandLoop by_hand, Type values = Type::i32) {
  Op op = record_of(name);
  for (Parameter& input : op.inputs) input.type = input.is_offsets() ? Type::i64 : input.type_in(values, Type::i32);
  op["out"].type = values;
  op.by_hand = by_hand;
  return op;
}

Op job(const std::string& name, const std::vector<Parameter>& inputs, void (*run)(const JobRegions&),
       Expected (*expect)(const JobData&)) {
  const auto bind = [run](Arguments& in) {
    const library::Level level = Operands(in).lists.level[0];
    JobRegions regions{
        .inputs = {}, .lists = in["lists"], .rows = level.last, .longest = level.max_length, .out = in["out"]};
    for (const Argument& input : std::span(in.call.inputs).first(in.call.inputs.size() - 1))
      regions.inputs.push_back(in[input.name]);
    in.invoke(run, regions);
  };
  const auto expect_call = [expect](const Call& call, const Array& out) {
    JobData data{.inputs = {}, .lists = integers_of(call["lists"]), .out = {out.type, out.shape}};
    for (const Argument& input : std::span(call.inputs).first(call.inputs.size() - 1))
      data.inputs.push_back(input.array);
    return expect(data);
  };
  return Record{.name = name, .types = {}, .inputs = inputs, .run = bind, .expect = expect_call, .source = {}};
}

}  // namespace

std::vector<Op> typed_ops() {
  Op hot_key = with_loop("weighted_bincount", weighted_bincount_by_hand, Type::f32);
  hot_key.edit = [](Call& call, Random& random) {
    for (Bits& key : call.argument("keys").array.bits) key = random.below(10) > 0 ? 0 : key;
  };
  Op transposing = op_of("jagged_transpose", transpose(), {keys_below(lists), kOwnLists}, of(Type::i32, "out", {rows}),
                         expect_transposed);
  transposing.edit = [](Call& call, Random&) { call.options.length = call["lists"].shape[0] - 1; };
  std::vector<Op> all = {
      forces("force_sum", force_sum()),
      with_neighbours(
          op_of("sparse_product", sparse_product(),
                {of(Type::f64, "values", {rows}), keys_below(lists), of(Type::f64, "x", {lists}), kOwnLists},
                of(Type::f64, "out", {lists}), expect_sparse_product)),
      op_of("jagged_scan", running_max(), {kValues, kOwnLists}, kPerRow, expect_running_max),
      scaling("jagged_for_each", scale_rows()),
      forces("jagged_transform_reduce", force_formula()),
      scaling("jagged_transform", scaling_formula()),
      op_of("transform", roots(), {kValues, kOwnLists}, kPerRow, expect_roots),
      op_of("transform_reduce", sum_squares(), {kValues, kOwnLists}, of(Type::f64, "out", {1}), expect_sum_of_squares),
      planning(op_of("filter_by_test", keep_positive(), {kValues, kOwnLists}, of(Type::f32, "out", {planned}),
                     expect_positive)),
      with_loop("group_by_key", group_by_hand_on_host()),
      transposing,
      with_loop("bincount", bincount_by_hand),
      hot_key,
      with_loop("jagged_unique", unique_by_hand_on_host()),
      planning(op_of("from_runs", from_runs(), {keys_below(2)}, of(Type::i32, "out", {planned}), expect_run_lengths)),
      op_of("rebased", rebased(), {kOwnLists}, of(Type::i32, "out", {lists}), record_of("jagged_lengths").expect),
      job("attention", {{"table", {table, width}}, {"indices"}, {"queries"}}, run_attention, expect_attention),
      job("dimuon", {{"pt"}, {"eta"}, {"phi"}, {"charge"}}, run_dimuon, expect_dimuon)};
  for (int query = 3; query <= 8; ++query) {
    all.push_back(op_of("adl" + std::to_string(query), adl_query(query), {}, of(Type::f64, "out", {kAdlResults}),
                        [query](const Call& call, const Array&) { return expect_histograms(query, call); }));
  }
  return all;
}

}  // namespace bench
