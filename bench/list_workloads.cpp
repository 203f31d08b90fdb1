// The padding ops and the per-list ops.

#include <algorithm>
#include <memory>
#include <numeric>

#include "bench/workloads.hpp"
#include "reference/offsets.hpp"

namespace bench {
namespace {

constexpr std::int64_t kTableRows = 20'000;
constexpr const char* kPaddingOps[] = {"jagged_to_dense", "dense_to_jagged", "jagged_add", "jagged_mul",
                                       "jagged_add_two"};

Recipe recipe_for(const std::string& op, const JaggedShape& shape) {
  Recipe recipe = op_named(op).recipe(shape.type, shape.lengths, shape.columns > 1 ? Shape{shape.columns} : Shape{});
  recipe.padded.back() = shape.padded;
  recipe.table = kTableRows;
  return recipe;
}

// Lists of lists, cut on both levels.
Call nested_call(const std::string& op) {
  const Shape outer = reference::from_lengths(uniform_lengths(128, 20));
  Recipe recipe = recipe_for(op, {uniform_lengths(outer.back(), 20), 32});
  recipe.padded = {128, 16, 16};
  Call call = recipe.call();
  call.inputs.insert(call.inputs.end() - 1, {"outer", vector_of(Type::i64, outer), Role::offsets});
  return call;
}

struct Batch {
  std::string name;
  std::function<JaggedShape()> shape;
  bool is_counted = true;
};

// Each uniform batch has about the rows, and the columns, of the skewed one after it.
const Batch k1d = {"1d", [] { return JaggedShape{uniform_lengths(31'500, 128)}; }};
const Batch kShort = {"short", [] { return JaggedShape{poisson_lengths(kMillion, 2), 1, 8}; }};
const Batch kUniform32 = {"uniform_32", [] { return JaggedShape{uniform_lengths(9300, 128), 32}; }, false};
const Batch kHeavyTail = {"heavy_tail", [] { return JaggedShape{heavy_tailed_lengths(4096), 32, 512}; }};
const Batch kUniform4 = {"uniform_4", [] { return JaggedShape{uniform_lengths(15'750, 128), 4}; }};
const Batch kOneHuge = {"one_huge", [] { return JaggedShape{{10, 10, 10, kMillion, 10, 10, 10, 10}, 4, kMillion}; }};
const Batch k64 = {"64", [] { return JaggedShape{uniform_lengths(512, 128), 64}; }};
const Batch k128 = {"128_bfloat16", [] { return JaggedShape{uniform_lengths(256, 128), 128, 0, Type::bf16}; }};
const Batch kLong = {"long", [] { return JaggedShape{uniform_lengths(8, 2048), 128}; }};

struct Row {
  std::vector<std::string> ops;
  std::vector<Batch> batches;
  bool needs_columns = false;
};

const std::vector<Row> kTable = {
    {{"jagged_sum", "jagged_max", "jagged_softmax", "jagged_filter"},
     {k1d, kShort, kUniform32, kHeavyTail, kUniform4, kOneHuge}},
    {{"jagged_mean", "jagged_argmax", "jagged_cumsum", "jagged_log_softmax", "jagged_softmax_backward",
      "jagged_broadcast", "jagged_select", "jagged_window", "jagged_concat"},
     {k1d, k64}},
    {{"jagged_min", "jagged_argmin", "jagged_any", "jagged_all", "jagged_list_index", "jagged_local_index",
      "jagged_take", "jagged_partition"},
     {k1d}},
    {{"jagged_sort", "jagged_argsort", "jagged_top_k"}, {k1d, kShort}},
    {{"jagged_pairs", "jagged_cross"}, {kShort}},
    {{"jagged_index_add"}, {k64}},
    {{"jagged_pool", "embedding_bag", "jagged_dot", "embedding_dot"}, {k64, k128}, true},
    {{"jagged_dense_bmm", "jagged_jagged_bmm"}, {k64, kLong}, true}};

Workload list_workload(const std::string& name, const Batch& batch) {
  return growing(name + "/" + batch.name, [=](std::int64_t times) {
    JaggedShape shape = batch.shape();
    const Shape once = shape.lengths;
    while (--times > 0) shape.lengths.insert(shape.lengths.end(), once.begin(), once.end());
    if (op_named(name).inputs[0].holds == Holds::mask) shape.type = Type::boolean;
    return recipe_for(name, shape).call();
  });
}

bool takes(const Op& op, const JaggedShape& shape) {
  if (op.inputs[0].holds != Holds::values) return true;  // lists alone, or a mask of that shape
  return std::ranges::count(op.types, shape.type) > 0 &&
         (shape.columns == 1 || op.has(Counts::columns) || op.has(Counts::width));
}

// The reference's steps or elements for an op that may have far more of them than there are values, and otherwise 0.
double work_beyond_the_values(const Op& op, const JaggedShape& shape) {
  const auto columns = static_cast<double>(shape.columns);
  double work = 0;
  for (const std::int64_t length : shape.lengths) {
    if (op.makes_pairs) work += static_cast<double>(length) * static_cast<double>(length);
    if (op.has_matrices()) work += static_cast<double>(length + 1) * columns * columns;
  }
  return op.has(Counts::table) ? kTableRows * columns : work;
}

}  // namespace

std::vector<Workload> padding_workloads(const std::string& variant, const std::function<JaggedShape()>& shape) {
  std::vector<Workload> all;
  const std::string suffix = "/" + variant;
  for (const std::string op : kPaddingOps) {
    all.push_back({op + suffix, [=] {
                     Call call = recipe_for(op, shape()).call();
                     if (shape().left) lay_out_by_columns(call);
                     return call;
                   }});
  }
  return all;
}

void add_padding_workloads(std::vector<Workload>& all) {
  // On skewed lists, which have no large form, the last two ops walk as jagged_add does.
  const auto add = [&](const Batch& batch, std::size_t ops, bool has_large_form, bool has_peers = true) {
    const std::vector<Workload> workloads = padding_workloads(batch.name, batch.shape);
    for (std::size_t i = 0; i < ops; ++i) {
      Workload& added = all.emplace_back(workloads[i]);
      added.is_counted = has_large_form || i < 3;
      added.has_peers = has_peers;
      if (has_large_form) all.push_back(large({added.name + "/", added.make}));
    }
  };
  add({"512", [] { return JaggedShape{uniform_lengths(128, 128), 512, 128, Type::f16}; }}, 5, true);
  add({"512_left", [] { return JaggedShape{uniform_lengths(128, 128), 512, 128, Type::f16, true}; }}, 5, true, false);
  add({"1d", [] { return JaggedShape{uniform_lengths(128, 128), 1, 128}; }}, 2, true);
  for (const std::string op : kPaddingOps) all.push_back({op + "/nested", [=] { return nested_call(op); }});
  for (const Batch& batch : {kShort, kHeavyTail, kOneHuge}) add(batch, 5, false);
}

std::vector<Workload> list_workloads(const std::string& variant, const JaggedShape& shape,
                                     std::vector<std::string>& too_large) {
  constexpr double kMostWork = 5e7;
  const Batch batch{variant, [shared = std::make_shared<JaggedShape>(shape)] { return *shared; }};
  std::vector<Workload> all;
  for (const Row& row : kTable) {
    for (const std::string& name : row.ops) {
      if (!takes(op_named(name), shape) || (row.needs_columns && shape.columns == 1)) continue;
      if (work_beyond_the_values(op_named(name), shape) > kMostWork) {
        too_large.push_back(name);
      } else {
        all.push_back(list_workload(name, batch));
      }
    }
  }
  return all;
}

void add_list_workloads(std::vector<Workload>& all) {
  for (const Row& row : kTable) {
    for (const std::string& name : row.ops) {
      for (const Batch& batch : row.batches) all.emplace_back(list_workload(name, batch)).is_counted = batch.is_counted;
    }
  }
}

}  // namespace bench
