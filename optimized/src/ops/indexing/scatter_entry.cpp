#include <algorithm>

#include <serrate/detail/ops.hpp>

#include "engine/core/branches.hpp"
#include "engine/core/dtypes.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/walk/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {
namespace {

double bytes_of(const Tensor& tensor) { return static_cast<double>(element_count(tensor)) * size_of(tensor.dtype); }

// Rows are grouped by sorting, in batches. A batch and the scratch already held are together no larger than the
// arguments, or than 4096 rows' worth if that is more.
std::int64_t rows_per_batch(double argument_bytes, double held_bytes) {
  const std::int64_t least_bytes = std::min<std::int64_t>(4096, tuning().piece_rows) * kGroupingBytesPerRow;
  const double free_bytes = std::max(argument_bytes, static_cast<double>(least_bytes)) - held_bytes;
  return std::max<std::int64_t>(static_cast<std::int64_t>(free_bytes / kGroupingBytesPerRow), 1);
}

// The host's additions to one element, before its sum is set aside. The sums' error bound has room for one long chain,
// and then for a short one in each further round.
std::int64_t first_chain() { return tuned_limit(256, 16); }
std::int64_t later_chain() { return tuned_limit(32, 8); }

struct Addition {
  const char* name;
  Tensor values, indices, out;
  int axis;
  Axis rows;
  Cuts cuts;
  std::int64_t batch;
};

void add_rows(Exec exec, const Addition& call) {
  const auto& [name, values, indices, out, axis, rows, cuts, batch] = call;
  Scratch scratch(exec, name);
  Tensor aside = out;
  aside.extent[axis] = cuts.count;
  if (cuts.count > 0) aside = UsedRows().blank_like(scratch, aside, out.dtype);
  const auto along_axis = [&call](const Tensor& tensor) {
    return ListOperand{
        .data = tensor.data, .dtype = tensor.dtype, .per_row = byte_stride(tensor, call.axis), .per_list = 0};
  };
  IndexAdd job({.name = name,
                .lists = Lists::even(1, indices.extent[0]),
                .operand = {along_axis(out), along_axis(values), along_axis(aside)},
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
  if (cuts.count == 0) return;

  const Tensor targets = vector_tensor(cuts.targets, cuts.count);
  const Axis plain{.extent = rows.extent, .stride = rows.stride, .bounds = Bounds::trusted, .index_type = DType::i64};
  const bool is_long = cuts.count > later_chain();
  const Cuts later = is_long ? find_cuts(exec, name, scratch, targets, plain, later_chain()).value_or(Cuts()) : Cuts();
  add_rows(exec, {name, aside, targets, out, axis, plain, later, batch});
}

}  // namespace

void put_along_axis(Exec exec, const Tensor& values, const Tensor& indices, const Tensor& out, TakeOptions options) {
  put_as(exec, "put_along_axis", values, *WideIndices(exec, "put_along_axis", {"indices", indices}, &out), out,
         options);
}

void put_as(Exec exec, const char* name, const Tensor& values, const Tensor& indices, const Tensor& out,
            TakeOptions options) {
  const int axis = check_axis(name, options.axis, {"out", out});
  check_rank(name, {"indices", indices}, out.rank);
  Tensor written = out;
  written.extent[axis] = indices.extent[axis];
  check_broadcasts(name, {"indices", indices}, {"the indexed part of out", written});
  check_broadcasts(name, {"values", values}, {"the indexed part of out", written});
  check_memory(name, {"out", out}, {{"values", values}, {"indices", indices}});
  const bool is_used = std::ranges::count(shape_of(written), 0) == 0;
  Put job{.name = name,
          .out = operand_of(out),
          .values = operand_of(values),
          .indices = entries_by_byte(indices),
          .axis = checked_axis(exec, name, {"out", out}, axis, indices, options.bounds, is_used)};
  if (!is_used) return;
  if (std::int64_t count = 0;
      __builtin_mul_overflow(element_count(out) / out.extent[axis], written.extent[axis], &count)) {
    fail(name, "the number of writes, of shape ", shape_of(written), ", overflows 64 bits");
  }

  job.places = job.axis;
  for (int d = out.rank - 1; d >= 0; job.out_size *= out.extent[d--]) {
    const Steps stride{d == axis ? 0 : byte_stride(out, d), broadcast_stride(values, d, out.rank),
                       d == axis ? 0 : job.out_size, broadcast_stride(indices, d, out.rank)};
    if (d == axis) {
      job.along = {written.extent[d], stride};
      job.places.stride = job.out_size;
    } else {
      job.others.add(out.extent[d], stride);
    }
  }
  job.others.add(out.words, {word_stride(out), word_stride(values)});
  job.others.merge();
  if (use_simd(exec)) return host_put(exec, job);
  portable_put(exec, job);
}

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
  const std::optional<Cuts> found = needs_cuts ? find_cuts(exec, name, scratch, indices, rows, first_chain()) : Cuts();
  if (!found) checked(Bounds::check);
  const Cuts cuts = found.value_or(Cuts());

  const double inputs = bytes_of(values) + static_cast<double>(indices.extent[0]) * size_of(given_index_type);
  const std::int64_t batch = rows_per_batch(inputs + bytes_of(out), 0);
  // The host sorts only where a float copy of the output would cost more.
  const bool prefers_a_copy = use_simd(exec) && element_count(out) <= element_count(values);
  const bool sorts_once = indices.extent[0] <= batch && !prefers_a_copy && cuts.count == 0;
  if (!is_short_float(out.dtype) || sorts_once)
    return add_rows(exec, {name, values, indices, out, axis, rows, cuts, batch});

  // A 16-bit element is rounded only once, so its sum waits in float.
  reach(Branch::add_to_float_copy);
  const Tensor sums = packed_in_its_order(out, scratch.take<float>(element_count(out)), DType::f32);
  map(exec, name, MapOp::cast, sums, {&out});
  const std::int64_t batch_beside_sums = rows_per_batch(inputs + bytes_of(sums), bytes_of(sums));
  add_rows(exec, {name, values, indices, sums, axis, rows, cuts, batch_beside_sums});
  map(exec, name, MapOp::cast, out, {&sums});
}

}  // namespace serrate::detail
