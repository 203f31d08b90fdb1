#include "bench/workloads.hpp"

#include <algorithm>
#include <stdexcept>

namespace bench {
namespace {

std::int64_t bytes_of(const Array& array) { return count(array.shape) * size_of(array.type); }

// The rows under lists [first, last) of a level that are not cut off.
std::int64_t rows_kept(const std::vector<Integers>& levels, const Shape& dense, std::size_t level, std::int64_t first,
                       std::int64_t last) {
  if (level == levels.size()) return last - first;
  const Integers& offsets = levels[level];
  std::int64_t rows = 0;
  for (std::int64_t list = first; list < last; ++list) {
    const std::int64_t end = std::min(offsets[list + 1], offsets[list] + dense[level + 1]);
    rows += rows_kept(levels, dense, level + 1, offsets[list], end);
  }
  return rows;
}

// Of an operand on the other side than the output, only the rows that both sides have.
std::int64_t bytes_moved_in_padding(const Op& op, const Call& call) {
  const std::vector<Integers> levels = call.levels();
  const auto is_padded = [](const Parameter& parameter) { return parameter.has(Counts::padded); };
  const Array& dense = call[is_padded(op["out"]) ? "out" : std::ranges::find_if(op.inputs, is_padded)->name];
  const std::int64_t row =
      count({dense.shape.begin() + 1 + std::ssize(levels), dense.shape.end()}) * size_of(dense.type);
  const std::int64_t shared = row * rows_kept(levels, dense.shape, 0, 0, std::ssize(levels[0]) - 1);
  std::int64_t bytes = bytes_of(call["out"]) + bytes_of(call["lists"]);
  for (const Parameter& input : op.inputs) {
    if (!input.shape.empty()) bytes += is_padded(input) == is_padded(op["out"]) ? bytes_of(call[input.name]) : shared;
  }
  return bytes;
}

}  // namespace

Workload large(Workload workload) {
  workload.name = workload.name.substr(0, workload.name.rfind('/')) + "/large";
  workload.repeats = 1;
  workload.large = workload.is_counted = true;
  workload.has_peers = false;
  return workload;
}

std::vector<Workload> standard_workloads() {
  std::vector<Workload> all;
  for (const auto add : {add_padding_workloads, add_dense_workloads, add_list_workloads}) add(all);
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
  const Op& op = op_named(call.op);
  if (op.has(Counts::padded)) return bytes_moved_in_padding(op, call);
  std::int64_t bytes = call.bytes();
  for (const Parameter& input : op.inputs) {
    const Array& array = call[input.name];
    if (input.is_scalar || input.is_read_in_part) bytes -= bytes_of(array);
    if (input.is_read_in_part) bytes += bytes_of(call["out"]);
    if (input.has(Counts::table))
      bytes += (call["indices"].shape[0] - array.shape[0]) * (bytes_of(array) / array.shape[0]);
  }
  // A plan of lists has offsets of its own.
  const bool plans_lists = op.has(Counts::planned) && !op.is_typed && !op.makes_pairs && op.takes_lists();
  return bytes + (plans_lists ? bytes_of(call.inputs.back().array) : 0);
}

}  // namespace bench
