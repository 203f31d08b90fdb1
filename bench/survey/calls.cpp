#include "bench/survey/calls.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "bench/workloads.hpp"
#include "reference/offsets.hpp"

namespace bench::survey {
namespace {

constexpr std::int64_t kTableColumns = 4;  // of the table that a layout of `column` takes one from
constexpr std::int64_t kFewKeys = 1000;
constexpr std::int64_t kWindow = 32;

// More values than a branch predictor can learn.
const std::vector<Bits>& pool_of(Type type, double low, double high) {
  static std::map<std::tuple<Type, double, double>, Array> pools;
  const auto [place, is_new] = pools.try_emplace({type, low, high});
  Random random(1);
  if (is_new) place->second = typical_values(type, {(1 << 17) - 1}, random, low, high);
  return place->second.bits;
}

// About `units` rows and lists together.
Shape lengths_of(Lengths kind, std::int64_t units) {
  const auto lists = [&](double mean) {
    return std::max<std::int64_t>(std::llround(static_cast<double>(units) / (mean + 1)), 2);
  };
  Shape lengths;
  Random random(3);
  switch (kind) {
  case Lengths::ones: lengths.assign(lists(1), 1); break;
  case Lengths::poisson_3: lengths = poisson_lengths(lists(3), 3); break;
  case Lengths::poisson_30: lengths = poisson_lengths(lists(30), 30); break;
  case Lengths::to_127: lengths = uniform_lengths(lists(63.5), 128); break;
  case Lengths::log_normal: lengths = heavy_tailed_lengths(lists(144)); break;
  case Lengths::mostly_empty:
    lengths.resize(lists(0.03 * 8.5));
    for (std::int64_t& length : lengths) length = random.below(100) < 3 ? 1 + random.below(16) : 0;
    break;
  case Lengths::one_huge:
    lengths = poisson_lengths(lists(60) + 1, 5);
    lengths[lengths.size() / 3] = 54 * std::ssize(lengths);
    break;
  case Lengths::sorted:
    lengths = uniform_lengths(lists(31.5), 64);
    std::ranges::sort(lengths);
    break;
  }
  if (kind != Lengths::ones)
    lengths.back() = std::max<std::int64_t>(lengths.back(), 2);  // so that every op has something to do
  return lengths;
}

// Makes one call, with about `units` rows and lists.
class Maker {
 public:
  Maker(const Case& of, std::int64_t units)
      : case_(of), op_(op_named(of.op)), type_(of.type.value_or(Type::boolean)), rows_(units) {
    call_.op = of.op;
    call_.offset_type = of.index_type.value_or(Type::i64);
    if (!of.lengths) return;
    lengths_ = lengths_of(*of.lengths, units);
    call_.offsets = {reference::from_lengths(lengths_)};
    lists_ = std::ssize(lengths_);
    rows_ = call_.offsets[0].back();
  }

  Call make() {
    const std::string& family = op_.family;
    if (family == "typed") return case_.lengths ? typed_list_call(op_.name, lengths_) : typed_call_on_keys();
    if (family == "jagged") {
      padding();
    } else if (family == "plan") {
      restructuring();
    } else if (family == "product" || family == "pooling") {
      product();
    } else if (family == "indexing" || family == "scatter") {
      indexing();
    } else if (family.ends_with("reduction") || family.ends_with("statistic")) {
      reduction();
    } else if (family == "dense_rows") {
      dense_rows();
    } else if (family == "per_list") {
      per_list();
    } else if (family == "keyed") {
      keyed();
    } else if (family == "levels") {
      levels();
    } else if (family == "training" || family == "bag") {
      training();
    } else if (!case_.columns) {
      of_lists_alone();
    } else if (case_.lengths) {
      per_row();
    } else {
      elementwise();
    }
    lay_out();
    return std::move(call_);
  }

 private:
  Shape with_columns(Shape shape) const {
    if (case_.columns > 1) shape.push_back(*case_.columns);
    return shape;
  }

  static Argument values(Type type, const Shape& shape, double low, double high) {
    const std::vector<Bits>& pool = pool_of(type, low, high);
    return {{type, shape, {pool.begin(), pool.begin() + std::min(count(shape), std::ssize(pool))}}};
  }
  Argument values(const Shape& shape) const {
    return type_ == Type::boolean ? mask(shape) : values(type_, shape, op_.low, op_.high);
  }
  static Argument mask(const Shape& shape) { return values(Type::boolean, shape, 0, 2); }
  Argument rows(std::int64_t count) const { return values(with_columns({count})); }
  Argument scalar(double value) const { return {.array = array_of(type_, {}, {value}), .is_scalar = true}; }

  Argument indices(const Shape& shape, std::int64_t extent) {
    Array array{call_.offset_type, shape, std::vector<Bits>(count(shape))};
    for (Bits& bits : array.bits) bits = random_.below(extent);
    return {std::move(array)};
  }

  void give(Type type, const Shape& shape) { call_.output = {{type, shape}}; }
  void give_rows(std::int64_t count) { give(type_, with_columns({count})); }

  std::int64_t keys() const {
    return std::max<std::int64_t>(case_.variant == "few_keys" ? std::min(kFewKeys, rows_ / 16) : rows_ / 4, 1);
  }

  Call typed_call_on_keys() const { return typed_key_call(op_.name, rows_, op_.name == "from_runs" ? 2 : keys()); }

  void elementwise() {
    const std::string& op = op_.name;
    const Shape shape = with_columns({rows_});
    call_.inputs = {values(shape)};
    give(op_.family == "predicate" ? Type::boolean : type_, shape);
    if (op == "cast") {
      const auto is_named = [&](Type type) { return case_.variant == std::string("to_") + name_of(type); };
      const Type to = *std::ranges::find_if(kTypes, is_named);
      give(to != type_ ? to : Type::i64, shape);
      // A loop goes from double to half through float, so these must be floats for it to round once.
      if (type_ == Type::f64) call_.inputs[0] = floats_as_doubles(shape);
    } else if (op == "clamp") {
      call_.inputs.insert(call_.inputs.end(), {scalar(-50), scalar(50)});
    } else if (op == "masked_fill") {
      call_.inputs.push_back(mask(shape));
      call_.fill = bits_of(type_, 3);
    } else if (op_.family != "unary" && op != "logical_not") {
      const Shape other = case_.variant == "per_row"      ? Shape{rows_, 1}
                          : case_.variant == "per_column" ? with_columns({})
                                                          : shape;
      call_.inputs.push_back(values(other));
      std::ranges::reverse(call_.inputs[1].array.bits);
    }
    if (op == "where") call_.inputs.push_back(mask(shape));
  }

  Argument floats_as_doubles(const Shape& shape) const {
    Argument doubles = values(shape);
    for (Bits& bits : doubles.array.bits) bits &= ~Bits{0} << 29;
    return doubles;
  }

  void indexing() {
    const std::string& op = op_.name;
    const bool along_rows = case_.columns > 1 && op.ends_with("along_axis");
    const std::int64_t extent = along_rows ? *case_.columns : rows_;
    call_.axis = along_rows ? 1 : 0;
    if (op == "index_add") {
      call_.inputs = {rows(rows_), indices({rows_}, keys())};
      call_.output = rows(keys());
    } else if (op == "put_along_axis") {
      const Shape one_per_row = along_rows ? Shape{rows_, 1} : Shape{rows_};
      call_.inputs = {values(one_per_row), indices(one_per_row, extent)};
      call_.output = rows(rows_);
    } else {
      call_.inputs = {rows(rows_), indices(along_rows ? with_columns({rows_}) : Shape{rows_}, extent)};
      give_rows(rows_);
    }
  }

  // A dense any or all must read every element. Per list, one element in fifty decides it. A tenth of the elements are
  // NaN where those are skipped, and half are zero where those are counted.
  void reduction() {
    const std::string& op = op_.name;
    const Shape shape = with_columns({rows_});
    const double rare = case_.lengths ? 0.02 : 0;
    call_.inputs = {op.ends_with("any")   ? values(type_, shape, 0, 1 + rare)
                    : op.ends_with("all") ? values(type_, shape, 1 - rare, 2)
                                          : values(shape)};
    call_.axis = case_.variant == "axis_1" ? 1 : 0;
    std::vector<Bits>& bits = call_.inputs[0].array.bits;
    for (Bits& element : bits) {
      if (op.find("nan_") != std::string::npos && random_.below(10) == 0) element = bits_of(type_, NAN);
      if (op.ends_with("nonzero") && random_.below(2) == 0) element = 0;
    }
    call_.all_axes = !case_.lengths && shape.size() == 1;
    const bool gives_int64 = op.find("arg") != std::string::npos || op.ends_with("nonzero") ||
                             ((op.ends_with("sum") || op.ends_with("prod")) && !is_floating(type_));
    give(gives_int64 ? Type::i64 : type_, case_.lengths     ? with_columns({lists_})
                                          : call_.axis == 1 ? Shape{rows_}
                                                            : with_columns({}));
  }

  // Lists are padded to the longest, but to no more than four times the mean of those that have rows.
  void padding() {
    const std::string& op = op_.name;
    const std::int64_t with_rows = lists_ - std::ranges::count(lengths_, 0);
    const Shape dense = with_columns({lists_, std::min(std::ranges::max(lengths_), 4 * rows_ / with_rows)});
    if (op != "dense_to_jagged") call_.inputs.push_back(rows(rows_));
    if (op != "jagged_to_dense") call_.inputs.push_back(values(dense));
    if (op == "jagged_add_two") call_.inputs.push_back(values(dense));
    give(type_, op.ends_with("to_dense") ? dense : with_columns({rows_}));
  }

  void product() {
    const std::string& op = op_.name;
    const std::int64_t table_rows = rows_ / 4 + 1;
    const Shape matrices = with_columns(with_columns({lists_}));
    call_.inputs = {rows(op.starts_with("embedding") ? table_rows : rows_)};
    if (op.starts_with("embedding")) call_.inputs.push_back(indices({rows_}, table_rows));
    if (op == "jagged_pool") call_.inputs.push_back(values({rows_}));
    if (op_.family == "pooling") {
      give_rows(lists_);
    } else if (op.ends_with("dot")) {
      call_.inputs.push_back(rows(lists_));
      give(type_, {rows_});
    } else if (op == "jagged_dense_bmm") {
      call_.inputs.push_back(values(matrices));
      give_rows(rows_);
    } else {
      call_.inputs.push_back(rows(rows_));
      give(type_, matrices);
    }
  }

  // The scans and sorts, jagged_broadcast and jagged_take.
  void per_row() {
    const std::string& op = op_.name;
    call_.inputs = {rows(op == "jagged_broadcast" ? lists_ : rows_)};
    give_rows(op == "jagged_take" ? lists_ : rows_);
    if (op == "jagged_argsort") call_.output.array.type = Type::i64;
    if (op == "jagged_softmax_backward") call_.inputs.push_back(rows(rows_));
    if (case_.variant == "in_order") put_in_order();
    if (op != "jagged_take") return;
    Integers positions;
    for (const std::int64_t length : lengths_) positions.push_back(length == 0 ? -1 : random_.below(length));
    call_.inputs.push_back({vector_of(call_.offset_type, positions)});
  }

  // Each list takes evenly spaced ones of the sorted values.
  void put_in_order() {
    std::vector<Bits>& bits = call_.inputs[0].array.bits;
    std::vector<Bits> sorted(bits.begin(), bits.begin() + std::min<std::int64_t>(std::ssize(bits), 4096));
    std::ranges::sort(sorted, {}, [&](Bits element) { return value_of(type_, element); });
    bits.clear();
    for (const std::int64_t length : lengths_) {
      for (std::int64_t i = 0; i < length; ++i) bits.push_back(sorted[i * std::ssize(sorted) / length]);
    }
  }

  std::int64_t rows_of_at_most(std::int64_t most) const {
    std::int64_t total = 0;
    for (const std::int64_t length : lengths_) total += std::min(length, most);
    return total;
  }

  void add_reversed_lists() { call_.offsets.push_back(reference::from_lengths({lengths_.rbegin(), lengths_.rend()})); }

  void add_filter() {
    const std::vector<Bits>& kept = call_.inputs.emplace_back(mask({rows_})).array.bits;
    give_rows(rows_ / std::ssize(kept) * std::ranges::count(kept, 1) +
              std::count(kept.begin(), kept.begin() + rows_ % std::ssize(kept), 1));
  }

  // The dense cumsum, filter and unique, whose output is the inverse.
  void dense_rows() {
    call_.inputs = {rows(rows_)};
    call_.axis = case_.variant == "axis_1" ? 1 : 0;
    give_rows(rows_);
    if (op_.name == "filter") add_filter();
    if (op_.name == "unique") call_.output.array.type = Type::i64;
  }

  // A search has as many queries as elements in each list.
  void per_list() {
    call_.inputs = {rows(rows_)};
    give_rows(rows_);
    if (op_.name.ends_with("per_list"))
      call_.inputs.push_back(case_.variant == "value" ? values({lists_}) : rows(lists_));
    if (op_.name != "jagged_searchsorted") return;
    call_.inputs.push_back(rows(rows_));
    call_.output.array.type = Type::i64;
    put_in_order();
  }

  // Every key or sample once, in a random order. Empty lists fill up the last key.
  void keyed() {
    constexpr std::int64_t kKeys = 8;
    const std::int64_t samples = (lists_ + kKeys - 1) / kKeys;
    call_.offsets[0].resize(samples * kKeys + 1, rows_);
    call_.length = kKeys;
    call_.inputs = {rows(rows_),
                    {permutation(call_.offset_type, op_.name == "permute_keys" ? kKeys : samples, random_)}};
    give_rows(rows_);
  }

  // The lists are the outer ones. The output is the merged offsets.
  void levels() {
    call_.offsets.push_back(reference::from_lengths(uniform_lengths(rows_, 4)));
    give(Type::i64, {lists_ + 1});
  }

  // The padding index is 0.
  void pad_a_tenth(Argument& ids) {
    for (Bits& id : ids.array.bits) id = random_.below(10) == 0 ? 0 : id;
  }

  void training() {
    const std::string& op = op_.name;
    const std::int64_t table_rows = op == "embedding_bag_backward" ? keys() : rows_ / 4 + 1;
    const bool looks_up = op.starts_with("embedding");
    call_.inputs = {rows(looks_up ? table_rows : rows_)};
    if (looks_up) call_.inputs.push_back(indices({rows_}, table_rows));
    give_rows(lists_);
    if (op == "embedding_bag_padded") {
      pad_a_tenth(call_.inputs[1]);
    } else if (op == "embedding_bag_weights_backward") {
      pad_a_tenth(call_.inputs[1]);
      call_.inputs.push_back(rows(lists_));
      give(type_, {rows_});
    } else if (op == "embedding_bag_backward") {
      // Every row is used, so the result is the whole table's gradient, which is what a plain loop writes.
      std::vector<Bits>& used = call_.inputs[1].array.bits;
      for (std::int64_t row = 0; row < table_rows; ++row) used[row * (rows_ / table_rows)] = row;
      for (std::int64_t row = 1; row < rows_; ++row) std::swap(used[row], used[random_.below(row + 1)]);
      call_.inputs.push_back(rows(lists_));
      give_rows(table_rows);
    } else if (op.ends_with("attention")) {
      call_.inputs.push_back(rows(lists_));
    } else if (op == "shared_bmm") {
      call_.inputs.push_back(values(with_columns(with_columns({}))));
      give_rows(rows_);
    } else if (op.ends_with("backward")) {
      call_.inputs.insert(call_.inputs.end(), {values({rows_}), rows(lists_)});
      give_rows(rows_);
    }
  }

  void restructuring() {
    const std::string& op = op_.name;
    call_.inputs = {rows(rows_)};
    if (op == "jagged_filter") {
      add_filter();
    } else if (op == "jagged_window") {
      call_.inputs.push_back({.array = array_of(Type::i64, {}, {-kWindow}), .is_scalar = true});
      give_rows(rows_of_at_most(call_.length = kWindow));
    } else if (op == "jagged_top_k") {
      call_.descending = true;
      give_rows(rows_of_at_most(call_.length = case_.variant == "k_1" ? 1 : 8));
    } else if (op == "jagged_concat") {
      add_reversed_lists();
      call_.inputs.push_back(rows(rows_));
      give_rows(2 * rows_);
    } else {
      // Every list once, in a random order.
      call_.inputs.push_back({permutation(call_.offset_type, lists_, random_)});
      give_rows(rows_);
      if (op_.updates) call_.output = rows(rows_);
    }
  }

  void of_lists_alone() {
    const std::string& op = op_.name;
    if (op_.family == "numbering") return give(call_.offset_type, {rows_});
    if (op == "jagged_partition") return give(Type::i64, {call_.length = 8, 4});
    if (op == "from_lengths") {
      call_.inputs = {{vector_of(call_.offset_type, lengths_)}};
      call_.offsets.clear();
      return give(Type::i64, {lists_ + 1});
    }
    std::int64_t pairs = 0;
    for (std::int64_t list = 0; list < lists_; ++list) {
      const std::int64_t length = lengths_[list];
      pairs += op == "jagged_pairs" ? length * (length - 1) / 2 : length * lengths_[lists_ - 1 - list];
    }
    if (op == "jagged_cross") add_reversed_lists();
    give(Type::i64, {2, pairs});
  }

  // LayoutLeft is that of every View. The column of a table is the first one that has a row for each row.
  void lay_out() {
    std::vector<Argument*> all;
    for (Argument& input : call_.inputs) all.push_back(&input);
    all.push_back(&call_.output);
    const bool writes_rows = op_.name == "jagged_broadcast" || op_.name == "dense_to_jagged" || call_.inputs.empty();
    if (case_.layout == Layout::column) (writes_rows ? all.back() : all.front())->strides = {kTableColumns};
    for (Argument* argument : all) {
      const Shape& shape = argument->array.shape;
      if (case_.layout == Layout::left && shape.size() > 1) argument->strides = column_major_strides(shape);
    }
  }

  const Case& case_;
  const Op& op_;
  Type type_;
  Call call_;
  Shape lengths_;
  std::int64_t lists_ = 0, rows_;
  Random random_{2};
};

// The memory of the arguments. Eight multiply-adds of a matrix product count as a byte, so that its loop ends in time.
double size_in_bytes(const Call& call) {
  const auto bytes_of = [](const Argument& argument) {
    return static_cast<double>(
        bytes_reached({argument.array.type, argument.array.shape}, {.strides = argument.strides}));
  };
  double bytes = bytes_of(call.output);
  for (const Argument& input : call.inputs) bytes += bytes_of(input);
  for (const Integers& level : call.offsets)
    bytes += static_cast<double>(std::ssize(level) * size_of(call.offset_type));
  if (!call.op.ends_with("bmm")) return bytes;
  const Shape& rows = call.inputs[0].array.shape;
  return std::max(bytes, static_cast<double>(count(rows) * rows[1]) / 8);
}

}  // namespace

Call call_of(const Case& of, std::int64_t bytes) {
  // The pairs of one huge list grow with the square of its length.
  const double power = of.op == "jagged_pairs" && of.lengths == Lengths::one_huge ? 0.5 : 1;
  constexpr double kTrialUnits = 8192;
  const double scale = static_cast<double>(bytes) / size_in_bytes(Maker(of, kTrialUnits).make());
  return Maker(of, std::max<std::int64_t>(std::llround(kTrialUnits * std::pow(scale, power)), 4)).make();
}

Call in_full(Call call) {
  const auto fill = [](Argument& argument) {
    std::vector<Bits>& bits = argument.array.bits;
    for (std::size_t i = 0; !bits.empty() && std::ssize(bits) < count(argument.array.shape); ++i)
      bits.push_back(bits[i]);
  };
  std::ranges::for_each(call.inputs, fill);
  fill(call.output);
  return call;
}

}  // namespace bench::survey
