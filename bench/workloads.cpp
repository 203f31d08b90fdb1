#include "bench/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bench/ops.hpp"
#include "reference/offsets.hpp"

namespace bench {
namespace {

constexpr const char* kJaggedOps[] = {"jagged_to_dense", "dense_to_jagged", "jagged_add", "jagged_mul",
                                      "jagged_add_two"};

Workload unary(const std::string& op, Type type, const std::string& size, std::int64_t elements) {
  const auto make = [=, n = std::min(elements, kMillion)] {
    Random random(1);
    return Call{.op = op,
                .inputs = {random_argument(type, {n}, random, op_named(op).low, op_named(op).high)},
                .output = {{type, {n}}}};
  };
  return {op + "/" + name_of(type) + "/" + size, make, std::max<std::int64_t>(elements / kMillion, 1)};
}

Workload unary(const std::string& op, Type type, int decade) {
  return unary(op, type, "1e" + std::to_string(decade), std::llround(std::pow(10, decade)));
}

Workload masked_fill(const std::string& variant, std::int64_t n, bool in_place) {
  return {"masked_fill/" + variant, [=] {
            Random random(1);
            return Call{
                .op = "masked_fill",
                .inputs = {random_argument(Type::f32, {n}, random), random_argument(Type::boolean, {n}, random, 0, 2)},
                .output = {{Type::f32, {n}}},
                .in_place = in_place,
                .fill = bits_of(Type::f32, -1.5)};
          }};
}

Workload take(const std::string& variant, const Shape& shape, Bounds bounds) {
  return {"take/" + variant, [=] {
            Random random(1);
            return Call{
                .op = "take",
                .inputs = {random_argument(Type::f32, shape, random), {permutation(Type::i64, shape[1], random)}},
                .output = {{Type::f32, shape}},
                .axis = 1,
                .bounds = bounds};
          }};
}

Call take_along_axis() {
  const Shape shape = {8, 1023, 256};
  Random random(1);
  return {.op = "take_along_axis",
          .inputs = {random_argument(Type::f32, shape, random), random_argument(Type::i64, shape, random, 0, 1023)},
          .output = {{Type::f32, shape}},
          .axis = 1};
}

Call jagged_call(const std::string& op, const JaggedShape& shape) {
  const Shape offsets = reference::from_lengths(shape.lengths);
  Shape values = {offsets.back()};
  Shape dense = {std::ssize(shape.lengths), shape.padded};
  if (shape.columns != 1) {
    values.push_back(shape.columns);
    dense.push_back(shape.columns);
  }
  Random random(1);
  Call call{.op = op, .offsets = {offsets}, .output = {{shape.type, op.ends_with("to_dense") ? dense : values}}};
  if (op != "dense_to_jagged") call.inputs.push_back(random_argument(shape.type, values, random));
  if (op != "jagged_to_dense") call.inputs.push_back(random_argument(shape.type, dense, random));
  if (op == "jagged_add_two") call.inputs.push_back(random_argument(shape.type, dense, random));
  if (shape.left) {
    for (Argument& input : call.inputs) input.strides = column_major_strides(input.array.shape);
    call.output.strides = column_major_strides(call.output.array.shape);
  }
  return call;
}

// Lists of lists, cut on both levels.
Call nested_call(const std::string& op) {
  const Shape outer = reference::from_lengths(uniform_lengths(128, 20));
  Call call = jagged_call(op, {uniform_lengths(outer.back(), 20), 32, 16});
  call.offsets.insert(call.offsets.begin(), outer);
  const Shape dense = {128, 16, 16, 32};
  Random random(2);
  for (Argument& input : call.inputs) {
    if (input.array.shape.size() == 3) input = random_argument(Type::f32, dense, random);
  }
  if (op == "jagged_to_dense") call.output.array.shape = dense;
  return call;
}

void add_jagged(std::vector<Workload>& all) {
  const auto add = [&](const std::string& variant, const std::function<JaggedShape()>& shape, std::size_t ops = 5,
                       bool is_large = false) {
    std::vector<Workload> workloads = padding_workloads(variant, shape);
    workloads.resize(ops);
    for (const Workload& workload : workloads) all.push_back(is_large ? large(workload) : workload);
  };
  const auto right = [] { return JaggedShape{uniform_lengths(128, 128), 512, 128, Type::f16}; };
  const auto left = [] { return JaggedShape{uniform_lengths(128, 128), 512, 128, Type::f16, true}; };
  const auto flat = [] { return JaggedShape{uniform_lengths(128, 128), 1, 128}; };
  add("512", right);
  add("1d", flat, 2);
  add("512_left", left);
  add("512/", right, 5, true);
  add("512_left/", left, 5, true);
  add("1d/", flat, 2, true);
  for (const char* op : kJaggedOps) all.push_back({std::string(op) + "/nested", [=] { return nested_call(op); }});
  add("short", [] { return JaggedShape{poisson_lengths(kMillion, 2), 1, 8}; });
  add("heavy_tail", [] { return JaggedShape{heavy_tailed_lengths(4096), 32, 512}; });
  add("one_huge", [] { return JaggedShape{{10, 10, 10, kMillion, 10, 10, 10, 10}, 4, kMillion}; });
}

std::int64_t bytes_of(const Argument& argument) { return count(argument.array.shape) * size_of(argument.array.type); }
std::int64_t bytes_of(const Integers& offsets) { return std::ssize(offsets) * size_of(Type::i64); }

// The rows under lists [first, last) of a level that are not cut off.
std::int64_t rows_kept(const Call& call, const Shape& dense, std::size_t level, std::int64_t first, std::int64_t last) {
  if (level == call.offsets.size()) return last - first;
  const Integers& offsets = call.offsets[level];
  std::int64_t rows = 0;
  for (std::int64_t list = first; list < last; ++list) {
    const std::int64_t end = std::min(offsets[list + 1], offsets[list] + dense[level + 1]);
    rows += rows_kept(call, dense, level + 1, offsets[list], end);
  }
  return rows;
}

}  // namespace

Workload large(Workload workload) {
  workload.name = workload.name.substr(0, workload.name.rfind('/')) + "/large";
  workload.repeats = 1;
  workload.large = true;
  return workload;
}

std::vector<Workload> padding_workloads(const std::string& variant, const std::function<JaggedShape()>& shape) {
  std::vector<Workload> all;
  for (const char* op : kJaggedOps) {
    all.push_back({std::string(op) + "/" + variant, [=] { return jagged_call(op, shape()); }});
  }
  return all;
}

std::vector<Workload> standard_workloads() {
  std::vector<Workload> all;
  add_jagged(all);
  for (const Type type : {Type::f16, Type::f32, Type::f64}) {
    for (const int decade : {4, 5}) all.push_back(unary("acos", type, decade));
  }
  all.push_back(large(unary("acos", Type::f32, 6)));
  for (const char* op : {"ceil", "floor", "round", "trunc", "sqrt"}) {
    for (int decade = 0; decade <= 8; ++decade) all.push_back(unary(op, Type::f32, decade));
    all.push_back(large(unary(op, Type::f32, 6)));
  }
  for (const Op& op : ops()) {
    if (op.family != "unary" ||
        std::ranges::any_of(all, [&](const Workload& w) { return w.name.starts_with(op.name + "/"); }))
      continue;
    for (const Type type : {Type::f16, Type::f32, Type::f64}) all.push_back(unary(op.name, type, 5));
  }
  all.push_back(take("8x1023x256", {8, 1023, 256}, Bounds::check));
  all.push_back(take("1x25x4", {1, 25, 4}, Bounds::check));
  all.push_back(take("8x1024x4", {8, 1024, 4}, Bounds::check));
  all.push_back(large(take("8x1023x256/", {8, 1023, 256}, Bounds::check)));
  if (on_device()) {
    all.push_back(take("8x1023x256/clip", {8, 1023, 256}, Bounds::clip));
    all.push_back(take("8x1024x4/clip", {8, 1024, 4}, Bounds::clip));
  }
  all.push_back({"take_along_axis/8x1023x256", take_along_axis});
  all.push_back(masked_fill("in_place/1e2", 100, true));
  all.push_back(masked_fill("in_place/1e7", 10 * kMillion, true));
  all.push_back(masked_fill("out/1e7", 10 * kMillion, false));
  all.push_back(large(masked_fill("out/", kMillion, false)));
  add_dense_workloads(all);
  add_list_workloads(all);
  if (is_default_space()) add_typed_workloads(all);
  return all;
}

std::vector<Workload> headline_workloads() {
  std::vector<std::string> names = {// The standard five: padding, a math function, rounding, a gather and a mask.
                                    "jagged_to_dense/512", "dense_to_jagged/512", "jagged_add/512", "jagged_mul/512",
                                    "jagged_to_dense/1d", "acos/half/1e5", "acos/float/1e5", "floor/float/1e6",
                                    "sqrt/float/1e6", "take/8x1023x256", "masked_fill/in_place/1e7",
                                    // The other families.
                                    "add/float/1e5", "index_add/16384x64", "sum/1e5", "jagged_sum/1d",
                                    "jagged_max/short", "jagged_cumsum/1d", "jagged_softmax/1d", "embedding_bag/64",
                                    "jagged_dense_bmm/64", "jagged_sort/short", "jagged_filter/1d", "jagged_top_k/1d"};
  if (is_default_space())
    names.insert(names.end(), {"force_sum/even", "group_by_key/4e6_into_1e5", "attention/4096", "dimuon/1e7"});

  const std::vector<Workload> all = standard_workloads();
  std::vector<Workload> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all, name, &Workload::name);
    if (found == all.end()) throw std::logic_error("there is no workload named " + name);
    chosen.push_back(*found);
  }
  return chosen;
}

std::int64_t bytes_moved(const Call& call) {
  std::int64_t bytes = bytes_of(call.output);
  if (op_named(call.op).family != "jagged") {
    for (const Argument& input : call.inputs) bytes += input.is_scalar ? 0 : bytes_of(input);
    for (const Integers& level : call.offsets) bytes += bytes_of(level);
    if (op_named(call.op).family == "plan") bytes += bytes_of(call.offsets[0]);
    // These read only the rows that they choose.
    if (call.op == "jagged_take" || call.op == "jagged_select" || call.op == "jagged_window") {
      bytes += bytes_of(call.output) - bytes_of(call.inputs[0]);
    } else if (call.op.starts_with("embedding") || call.op == "attention") {
      const std::int64_t table = bytes_of(call.inputs[0]);
      bytes += call.inputs[1].array.shape[0] * (table / call.inputs[0].array.shape[0]) - table;
    }
    return bytes;
  }
  // Of an operand on the other side than the output, only the rows that both sides have.
  const Array& dense = (call.op.ends_with("to_dense") ? call.output : call.inputs.back()).array;
  const std::int64_t shared_rows = rows_kept(call, dense.shape, 0, 0, reference::list_count(call.offsets[0]));
  const std::int64_t row =
      count({dense.shape.begin() + 1 + std::ssize(call.offsets), dense.shape.end()}) * size_of(dense.type);
  for (const Argument& input : call.inputs) {
    bytes += input.array.shape.size() == call.output.array.shape.size() ? bytes_of(input) : shared_rows * row;
  }
  return bytes + bytes_of(call.offsets.back());
}

}  // namespace bench
