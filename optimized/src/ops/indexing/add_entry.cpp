// index_add.

#include <algorithm>

#include <serrate/detail/ops.hpp>

#include "engine/core/branches.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/host/stream.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/kept.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {
namespace {

double bytes_of(const Tensor& tensor) { return static_cast<double>(element_count(tensor)) * size_of(tensor.dtype); }

// Rows are grouped by sorting, in batches. A batch and the scratch already held are together no larger than the
// arguments, or than a least batch if that is more. On a device that is enough rows to fill it.
std::int64_t rows_per_batch(Exec exec, std::int64_t rows_of_out, double argument_bytes, double held_bytes) {
  const std::int64_t per_row = grouping_bytes_per_row(exec, rows_of_out);
  const std::int64_t least_rows = exec.space == Space::device ? 1 << 20 : 4096;
  const std::int64_t least_bytes = std::min(least_rows, tuning().piece_rows) * per_row;
  const double free_bytes = std::max(argument_bytes, static_cast<double>(least_bytes)) - held_bytes;
  return std::max<std::int64_t>(static_cast<std::int64_t>(free_bytes) / per_row, 1);
}

// The host's additions to one element, before its sum is set aside. The sums' error bound has room for one long chain,
// and then for a short one in each further round.
std::int64_t first_chain() { return tuned_limit(256, 16); }
std::int64_t later_chain() { return tuned_limit(16, 8); }

struct Addition {
  const char* name;
  Tensor values, indices, out;
  int axis;
  Axis rows;
  Cuts cuts;
  std::int64_t batch;
};

void add_rows(Exec exec, const Addition& call);

// The next round, which adds the sums that were set aside at those cuts.
void add_back(Exec exec, Addition call, const Tensor& aside, Cuts cuts) {
  if (cuts.count == 0) return;
  Scratch scratch(exec, call.name);
  call.values = aside;
  call.values.extent[call.axis] = cuts.count;
  call.indices = vector_tensor(cuts.targets, cuts.count);
  call.rows = {
      .extent = call.rows.extent, .stride = call.rows.stride, .bounds = Bounds::trusted, .index_type = DType::i64};
  call.cuts = {};
  if (cuts.count > later_chain())
    call.cuts = find_cuts(exec, scratch, {call.name, call.indices, call.rows, later_chain()}).value_or(Cuts());
  add_rows(exec, call);
}

ListOperand along(int axis, const Tensor& tensor) {
  return {.data = tensor.data, .dtype = tensor.dtype, .per_row = byte_stride(tensor, axis), .per_list = 0};
}

// Returns false at an index out of range, when the output is half written.
bool add_one_column(Exec exec, const Addition& call) {
  const Chains chains{call.name, call.indices, call.rows, first_chain()};
  Scratch scratch(exec, call.name);
  Tensor aside = call.out;
  aside.extent[call.axis] = chains.most_cuts();
  aside = UsedRows().blank_like(scratch, aside, aside.dtype);
  const auto cuts =
      add_and_cut(exec, scratch, chains, along(call.axis, call.out), along(call.axis, call.values), aside.data);
  if (cuts) add_back(exec, call, aside, *cuts);
  return cuts.has_value();
}

void add_rows(Exec exec, const Addition& call) {
  const auto& [name, values, indices, out, axis, rows, cuts, batch] = call;
  Scratch scratch(exec, name);
  Tensor aside = out;
  aside.extent[axis] = cuts.count;
  if (cuts.count > 0) aside = UsedRows().blank_like(scratch, aside, out.dtype);
  IndexAdd job({.name = name,
                .lists = Lists::even(1, indices.extent[0]),
                .operand = {along(axis, out), along(axis, values), along(axis, aside)},
                .columns = {}});
  job.indices = entries_of(indices);
  job.axis = rows;
  job.axis.stride = byte_stride(out, axis);
  job.batch = batch;
  job.cuts = cuts;
  for (int d = out.rank - 1; d >= 0; --d) {
    if (d != axis) job.columns.add(out.extent[d], {byte_stride(out, d), byte_stride(values, d), byte_stride(aside, d)});
  }
  job.columns.merge();
  if (use_simd(exec)) {
    host_index_add(exec, job);
  } else if (!use_teams(exec) && !is_short_float(values.dtype)) {
    plain_index_add(exec, job);
  } else {
    portable_index_add(exec, job);
  }
  add_back(exec, call, aside, cuts);
}

}  // namespace

void index_add(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options) {
  const WideIndices wide(exec, "index_add", {"indices", indices}, &out);
  index_add_as(exec, "index_add", values, *wide, indices.dtype, out, options);
}

void index_add_as(Exec exec, const char* name, const Tensor& values, const Tensor& indices, DType given_index_type,
                  const Tensor& out, TakeOptions options) {
  const int axis = check_axis(name, options.axis, {"out", out});
  check_rank(name, {"indices", indices}, 1);
  Tensor added = out;
  added.extent[axis] = indices.extent[0];
  check_shape(name, {"values", values}, shape_of(added));
  check_memory(name, {"out", out}, {{"values", values}, {"indices", indices}});
  const bool is_used = element_count(values) > 0;
  const auto checked = [&](Bounds bounds) {
    return checked_axis(exec, name, {"out", out}, axis, indices, bounds, is_used);
  };
  // The portable kernel has no need of cuts. Finding them also checks the indices.
  const bool adds_in_turn = use_simd(exec) || (!use_teams(exec) && !is_short_float(values.dtype));
  const bool needs_cuts = is_used && adds_in_turn && is_floating(out.dtype) && indices.extent[0] > first_chain();
  const Axis rows = checked(needs_cuts && options.bounds == Bounds::check ? Bounds::trusted : options.bounds);
  if (!is_used) return;
  Scratch scratch(exec, name);
  if (needs_cuts && element_count(values) == indices.extent[0] && !is_short_float(values.dtype)) {
    // A small output is cheaper to copy than the indices are to check first.
    const bool adds_to_a_copy = options.bounds == Bounds::check && 8 * out.extent[axis] <= indices.extent[0];
    if (!adds_to_a_copy) checked(options.bounds);
    const Tensor sums = adds_to_a_copy ? converted(exec, name, scratch, out, {}, out.dtype) : out;
    if (!add_one_column(exec, {name, values, indices, sums, axis, rows, {}, 0})) checked(Bounds::check);
    if (adds_to_a_copy) convert_all(exec, name, out, sums);
    return;
  }
  const std::optional<Cuts> found =
      needs_cuts ? find_cuts(exec, scratch, {name, indices, rows, first_chain()}) : Cuts();
  if (!found) checked(Bounds::check);
  const Cuts cuts = found.value_or(Cuts());

  const double inputs = bytes_of(values) + static_cast<double>(indices.extent[0]) * size_of(given_index_type);
  const std::int64_t batch = rows_per_batch(exec, rows.extent, inputs + bytes_of(out), 0);
  // The host sorts only where a float copy of the output would cost more.
  const bool prefers_a_copy = use_simd(exec) && element_count(out) <= element_count(values);
  const bool sorts_once = indices.extent[0] <= batch && !prefers_a_copy && cuts.count == 0;
  if (!is_short_float(out.dtype) || sorts_once)
    return add_rows(exec, {name, values, indices, out, axis, rows, cuts, batch});

  // A 16-bit element is rounded only once, so its sum waits in float.
  reach(Branch::add_to_float_copy);
  const Tensor sums = packed_in_its_order(out, scratch.take<float>(element_count(out)), DType::f32);
  map(exec, name, MapOp::cast, sums, {&out});
  const std::int64_t batch_beside_sums = rows_per_batch(exec, rows.extent, inputs + bytes_of(sums), bytes_of(sums));
  add_rows(exec, {name, values, indices, sums, axis, rows, cuts, batch_beside_sums});
  map(exec, name, MapOp::cast, out, {&sums});
}

bool add_runs(Exec exec, const RunJob& given) {
  RunJob job = given;
  const ListOperand &out = job.operand[0], &values = job.operand[1];
  if (!use_simd(exec) || is_short_float(out.dtype) || out.per_row != values.per_row) return false;
  const Dim& across = given.columns.dim[0];
  const std::int64_t size = size_of(out.dtype);
  const bool are_packed = across.stride[0] == size && across.stride[1] == size && across.extent * size == out.per_row;
  if (!are_packed && out.per_row != size) return false;
  if (are_packed) job.columns = given.columns.outer();
  // An empty run would count as a use of the next one's rows.
  const KeptLists kept(exec, job.name, given.lists, KeptLists::Drop::every_empty);
  // Each further column would find the runs again, which only long ones pay for.
  if (job.columns.size > 1 && kept.total() * out.per_row < kLine * kept.size) return false;
  Scratch scratch(exec, job.name);
  auto* starts = scratch.take<std::int64_t>(kept.size);
  for (std::int64_t list = 0; list < kept.size; ++list) starts[list] = given.starts[kept.number(list)];
  job.lists = kept;
  job.starts = entries_of(starts);
  if (is_floating(out.dtype) && kept.size > first_chain()) {
    const Axis rows{.extent = job.a.last, .stride = 1, .bounds = Bounds::trusted, .index_type = DType::i64};
    const Tensor keys = vector_tensor(starts, kept.size);
    if (find_cuts(exec, scratch, {job.name, keys, rows, first_chain()}).value_or(Cuts()).count > 0) return false;
  }
  reach(Branch::runs_added);
  host_add_runs(exec, job, out.per_row / size);
  return true;
}

void sum_by_key(Exec exec, const char* name, const Tensor& weights, const Tensor& keys, DType given_key_type,
                const Tensor& out) {
  run_without_overflow(exec, {name, weights, {}, out, {}}, [&](const Tensor& terms, const Tensor& sums) {
    const Tensor zero = scalar_tensor(sums.dtype, 0);
    map(exec, name, MapOp::copy, sums, {&zero});
    index_add_as(exec, name, terms, keys, given_key_type, sums, {.bounds = Bounds::trusted});
  });
}

}  // namespace serrate::detail
