// The per-list ops, and the examples' whole jobs.

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <utility>

#include "bench/ops.hpp"
#include "bench/workloads.hpp"
#include "reference/offsets.hpp"

namespace bench {
namespace {

constexpr std::int64_t kTableRows = 20'000;

struct Batch {
  std::function<Shape()> lengths;
  Shape columns = {};
  Type type = Type::f32;
};

// Each uniform batch has about the rows, and the columns, of the skewed one after it.
const std::map<std::string, Batch>& batches() {
  static const std::map<std::string, Batch> all = {
      {"1d", {[] { return uniform_lengths(31'500, 128); }}},
      {"short", {[] { return poisson_lengths(kMillion, 2); }}},
      {"uniform_32", {[] { return uniform_lengths(9300, 128); }, {32}}},
      {"heavy_tail", {[] { return heavy_tailed_lengths(4096); }, {32}}},
      {"uniform_4", {[] { return uniform_lengths(15'750, 128); }, {4}}},
      {"one_huge", {[] { return Shape{10, 10, 10, kMillion, 10, 10, 10, 10}; }, {4}}},
      {"64", {[] { return uniform_lengths(512, 128); }, {64}}},
      {"128_bfloat16", {[] { return uniform_lengths(256, 128); }, {128}, Type::bf16}},
      {"long", {[] { return uniform_lengths(8, 2048); }, {128}}},
  };
  return all;
}

class ListCall {
 public:
  ListCall(const std::string& op, const Batch& batch, std::int64_t times)
      : batch_(batch), op_(op_named(op)), call_{.op = op} {
    const Shape once = batch.lengths();
    while (times-- > 0) lengths_.insert(lengths_.end(), once.begin(), once.end());
    call_.offsets = {reference::from_lengths(lengths_)};
    lists_ = std::ssize(lengths_);
    rows_ = call_.offsets[0].back();
  }

  Call make() {
    call_.output.array = op_.family == "plan" || op_.family == "pairs" ? restructuring()
                         : op_.family == "product"                     ? product()
                                                                       : other();
    return std::move(call_);
  }

 private:
  Array blank(std::int64_t rows, Type type) const {
    Shape shape = batch_.columns;
    shape.insert(shape.begin(), rows);
    return {type, shape};
  }
  Array blank(std::int64_t rows) const { return blank(rows, batch_.type); }

  void add(const Array& like, double low, double high) {
    call_.inputs.push_back(random_argument(like.type, like.shape, random_, low, high));
  }
  void add(const Array& like) { add(like, op_.low, op_.high); }

  // The values, or a table and its indices.
  void add_rows() {
    if (!op_.name.starts_with("embedding")) return add(blank(rows_));
    add(blank(kTableRows));
    add({Type::i64, {rows_}}, 0, kTableRows);
  }

  Array restructuring() {
    const std::string& op = op_.name;
    if (op == "jagged_cross" || op == "jagged_concat")
      call_.offsets.push_back(reference::from_lengths({lengths_.rbegin(), lengths_.rend()}));
    if (op_.family == "pairs") return {Type::i64, {2, planned_rows(call_)}};
    add(blank(rows_));
    call_.length = op == "jagged_top_k" ? 8 : 32;
    call_.descending = op == "jagged_top_k";
    if (op == "jagged_filter") add({Type::boolean, {rows_}}, 0, 2);
    if (op == "jagged_select" || op == "jagged_index_add") add({Type::i64, {lists_}}, 0, static_cast<double>(lists_));
    if (op == "jagged_window") call_.inputs.push_back({.array = array_of(Type::i64, {}, {-32}), .is_scalar = true});
    if (op == "jagged_concat") add(blank(rows_));
    Array planned = blank(planned_rows(call_));
    if (!op_.updates) return planned;
    return std::exchange(call_.inputs[0], random_argument(planned.type, planned.shape, random_)).array;
  }

  Array product() {
    const std::int64_t width = batch_.columns[0];
    const Array matrices{batch_.type, {lists_, width, width}};
    const bool is_dot = op_.name.ends_with("dot");
    add_rows();
    add(is_dot ? blank(lists_) : op_.name == "jagged_dense_bmm" ? matrices : blank(rows_));
    return is_dot ? Array{batch_.type, {rows_}} : op_.name == "jagged_dense_bmm" ? blank(rows_) : matrices;
  }

  Array other() {
    const std::string& op = op_.name;
    if (op_.family == "numbering") return {Type::i64, {rows_}};
    if (op == "jagged_partition") return {Type::i64, {call_.length = 8, 4}};
    if (op == "jagged_any" || op == "jagged_all") {
      add(blank(rows_, Type::boolean), op == "jagged_any" ? 0 : 0.98, op == "jagged_any" ? 1.02 : 2);
      return blank(lists_, Type::boolean);
    }
    op == "jagged_broadcast" ? add(blank(lists_)) : add_rows();
    if (op == "jagged_softmax_backward") add(blank(rows_));
    if (op == "jagged_pool") add({batch_.type, {rows_}});
    if (op == "jagged_take") {
      Shape positions;
      for (const std::int64_t length : lengths_) positions.push_back(length == 0 ? -1 : random_.below(length));
      call_.inputs.push_back({vector_of(Type::i64, positions)});
    }
    const bool per_list = op_.family == "list_reduction" || op_.family == "pooling" || op == "jagged_take";
    const bool gives_int64 = op.starts_with("jagged_arg") || (op == "jagged_sum" && !is_floating(batch_.type));
    return blank(per_list ? lists_ : rows_, gives_int64 ? Type::i64 : batch_.type);
  }

  const Batch& batch_;
  const Op& op_;
  Call call_;
  Shape lengths_;
  std::int64_t lists_, rows_;
  Random random_{1};
};

Workload list_workload(const std::string& op, const std::string& variant, const Batch& batch) {
  return {.name = op + "/" + variant, .make = {}, .make_times = [=](std::int64_t times) {
            return ListCall(op, batch, times).make();
          }};
}

bool takes(const Op& op, const JaggedShape& shape) {
  const bool has_columns = shape.columns > 1;
  if (op.family == "numbering" || op.family == "pairs" || op.family == "partition") return true;  // lists alone
  if (op.name == "jagged_any" || op.name == "jagged_all") return true;  // a mask of that shape
  if (op.is_floating_only && !is_floating(shape.type)) return false;
  if (op.family == "sort" || op.name == "jagged_top_k") return !has_columns;
  if (op.family == "pooling" || op.family == "product") return has_columns;
  return op.family == "list_reduction" || op.family == "scan" || op.family == "elements" || op.family == "plan";
}

// The reference's steps or elements for an op that may have far more of them than there are values, and otherwise 0.
double work_beyond_the_values(const Op& op, const JaggedShape& shape) {
  const Shape& lengths = shape.lengths;
  const auto columns = static_cast<double>(shape.columns);
  if (op.family == "pairs") {
    return std::accumulate(lengths.begin(), lengths.end(), 0.0, [](double pairs, std::int64_t length) {
      return pairs + static_cast<double>(length) * static_cast<double>(length);
    });
  }
  if (op.name.ends_with("bmm")) {
    return std::accumulate(lengths.begin(), lengths.end(), static_cast<double>(lengths.size())) * columns * columns;
  }
  return op.name.starts_with("embedding") ? kTableRows * columns : 0;
}

}  // namespace

std::vector<Workload> list_workloads(const std::string& variant, const JaggedShape& shape,
                                     std::vector<std::string>& too_large) {
  constexpr double kMostWork = 5e7;
  const Batch batch{.lengths = [lengths = std::make_shared<Shape>(shape.lengths)] { return *lengths; },
                    .columns = shape.columns > 1 ? Shape{shape.columns} : Shape{},
                    .type = shape.type};
  std::vector<Workload> all;
  for (const Op& op : ops()) {
    if (!takes(op, shape)) continue;
    if (work_beyond_the_values(op, shape) > kMostWork) {
      too_large.push_back(op.name);
    } else {
      all.push_back(list_workload(op.name, variant, batch));
    }
  }
  return all;
}

void add_list_workloads(std::vector<Workload>& all) {
  const auto add = [&](const std::vector<std::string>& names, const std::vector<std::string>& variants) {
    for (const std::string& name : names) {
      for (const std::string& variant : variants) {
        const std::string op = name.starts_with("embedding") ? name : "jagged_" + name;
        all.push_back(list_workload(op, variant, batches().at(variant)));
      }
    }
  };
  add({"sum", "max", "softmax", "filter"}, {"1d", "short", "uniform_32", "heavy_tail", "uniform_4", "one_huge"});
  add({"mean", "argmax", "cumsum", "log_softmax", "softmax_backward", "broadcast", "select", "window", "concat"},
      {"1d", "64"});
  add({"min", "argmin", "any", "all", "list_index", "local_index", "take", "partition"}, {"1d"});
  add({"sort", "argsort", "top_k"}, {"1d", "short"});
  add({"pairs", "cross"}, {"short"});
  add({"index_add"}, {"64"});
  add({"pool", "embedding_bag", "dot", "embedding_dot"}, {"64", "128_bfloat16"});
  add({"dense_bmm", "jagged_bmm"}, {"64", "long"});
  // The jobs are written for the default execution space.
  if (!is_default_space()) return;
  all.push_back({.name = "attention/4096", .make = {}, .make_times = [](std::int64_t times) {
                   return attention_call(4096 * times, 100'000);
                 }});
  all.push_back({"dimuon/1e5", [] { return dimuon_call(100'000); }});
  all.push_back({"dimuon/1e7", [] { return dimuon_call(kMillion); }, 10});
}

}  // namespace bench
