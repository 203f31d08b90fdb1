#include <algorithm>
#include <initializer_list>

#include <serrate/detail/ops.hpp>

#include "engine/core/check.hpp"
#include "engine/core/tensors.hpp"
#include "engine/core/tuning.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/padding/padding.hpp"

namespace serrate::detail {
namespace {

void check_lists(const char* op, Exec exec, const Levels& lists, const Tensor& values, const Argument& output) {
  if (lists.depth < 1 || lists.depth > kMaxDepth) fail(op, "lists has ", lists.depth, " levels, but must have 1 to 5");
  if (values.rank == 0) fail(op, "values has rank 0, but must have rows");
  for (int j = 0; j < lists.depth; ++j) {
    const Level& level = lists.level[j];
    if (!(exec.space == Space::device ? level.on_device : level.on_host)) {
      fail(op, "the execution space cannot reach the memory of the offsets at level ", j);
    }
    check_unchanged(op, exec, level);
    if (j + 1 == lists.depth) {
      (&values == &output.tensor ? check_room : check_rows)(op, level, {"values", values});
    } else if (const std::int64_t below = lists.level[j + 1].size; level.last > below) {
      fail(op, "the last offset of level ", j, " is ", level.last, ", but level ", j + 1, " has ", below, " lists");
    } else if (level.rows != kAnyRows && level.rows != below) {
      fail(op, "level ", j, " was made for ", level.rows, " lists, but level ", j + 1, " has ", below,
           "; pass a slice of just those");
    }
    check_memory(op, output, {{"the offsets", entries_tensor(level)}});
  }
}

void check_dense(const char* op, const Argument& dense, const Levels& lists, const Tensor& values) {
  const int depth = static_cast<int>(lists.depth);
  if (dense.tensor.rank != values.rank + depth) {
    fail(op, dense.name, " has rank ", dense.tensor.rank, ", but must have rank ", values.rank + depth,
         " for values of rank ", values.rank, " in ", depth, depth == 1 ? " level" : " levels", " of lists");
  }
  std::int64_t shape[kMaxRank] = {lists.level[0].size};
  std::copy(values.extent + 1, values.extent + values.rank, std::copy_n(dense.tensor.extent + 1, depth, shape + 1));
  check_shape(op, dense, {shape, shape + dense.tensor.rank});
}

struct Call {
  const char* name;
  MapOp op;
  const Tensor& values;
  Argument dense;
  Argument output;
  std::uint64_t pad = 0;
  PadOptions options = {};
};

// The kernels take an end to keep. Where nothing is cut, the head is the quicker one.
Keep checked_keep(Exec exec, const Levels& lists, const Call& call) {
  for (int j = 0; j < lists.depth; ++j) {
    const std::int64_t holds = call.dense.tensor.extent[j + 1];
    if (lists.level[j].max_length <= holds) continue;
    if (call.options.keep != Keep::all) return call.options.keep;
    const LongList found = first_longer_than(exec, call.name, lists, j, holds);
    if (found.list < 0) continue;
    const bool may_mean_broadcast = holds == 1 && call.op != MapOp::copy;
    fail(call.name, "list ", found.list, lists.depth > 1 ? " of level " + text(j) : "", " has ", found.length,
         j + 1 < lists.depth ? " lists, and " : " rows, and ", call.dense.name, " holds ", holds,
         "; pass {.keep = Keep::head} to cut it",
         may_mean_broadcast ? ", or for one value per list call jagged_add_per_list or jagged_mul_per_list" : "");
  }
  return Keep::head;
}

// For lists without rows. A dense output is all padding, or the dense input plus 0, and a jagged one stays as it is.
void pad_everything(Exec exec, const Call& call, std::initializer_list<Argument> inputs) {
  const Tensor& out = call.output.tensor;
  const Tensor pad = scalar_tensor(out.dtype, call.pad);
  if (out.rank == call.values.rank) return;
  if (call.op == MapOp::copy) return map(exec, call.name, MapOp::copy, out, {&pad});
  map(exec, call.name, call.op, out, {&inputs.begin()->tensor, &pad});
}

// The inputs are those on the output's side, then those on the other.
void run(Exec exec, const Levels& lists, const Call& call, std::initializer_list<Argument> inputs) {
  const Tensor& out = call.output.tensor;
  if (call.options.side > Side::left)
    fail(call.name, "side is ", static_cast<int>(call.options.side), ", which is not right or left");
  if (call.options.keep > Keep::all)
    fail(call.name, "keep is ", static_cast<int>(call.options.keep), ", which is not head, tail or all");
  check_lists(call.name, exec, lists, call.values, call.output);
  check_dense(call.name, call.dense, lists, call.values);
  check_memory(call.name, call.output, inputs);

  PaddingJob job;
  job.name = call.name;
  job.op = call.op;
  job.dtype = out.dtype;
  job.dense_output = out.rank != call.values.rank;
  job.depth = static_cast<int>(lists.depth);
  job.level = lists.level;
  job.options = {.side = call.options.side, .keep = checked_keep(exec, lists, call)};
  job.first_located = call.op == MapOp::copy ? 1 : 2;
  job.operands = 1;
  const Tensor* tensors[1 + kMaxInputs] = {&out};
  for (const Argument& input : inputs) tensors[job.operands++] = &input.tensor;

  job.row = {};
  std::fill_n(job.stride, job.depth + 1, Steps{});
  std::copy_n(call.dense.tensor.extent, job.depth + 1, job.extent);
  for (int i = 0; i < job.operands; ++i) {
    const Tensor& tensor = *tensors[i];
    job.operand[i] = {tensor.data, call.pad, size_of(out.dtype)};
    if (tensor.rank == call.values.rank) {
      job.row[i] = byte_stride(tensor, 0);
    } else {
      for (int axis = 0; axis <= job.depth; ++axis) job.stride[axis][i] = byte_stride(tensor, axis);
    }
  }
  for (int back = 1; back < call.values.rank; ++back) {
    Steps stride{};
    for (int i = 0; i < job.operands; ++i) stride[i] = byte_stride(*tensors[i], tensors[i]->rank - back);
    job.columns.add(out.extent[out.rank - back], stride);
  }
  if (out.words > 1) job.columns.add(out.words, {word_stride(out), word_stride(out)});
  if (std::ranges::count(shape_of(out), 0) > 0) return;
  // A default Offsets has no entries for a kernel to read.
  if (std::any_of(lists.level, lists.level + job.depth,
                  [](const Level& level) { return level.entries.data == nullptr; }))
    return pad_everything(exec, call, inputs);
  job.columns.merge();

  // The host's spans shift only the innermost level.
  if (use_simd(exec) && (job.depth == 1 || !is_shifted(job.options))) return host_padding(exec, job);
  portable_padding(exec, job);
}

void combine(Exec exec, const char* name, MapOp op, const Tensor& values, const Levels& lists, const Tensor& dense,
             const Tensor& out, PadOptions options) {
  check_shape(name, {"out", out}, shape_of(values));
  run(exec, lists,
      {.name = name, .op = op, .values = values, .dense = {"dense", dense}, .output = {"out", out}, .options = options},
      {updatable("values", values), {"dense", dense}});
}

}  // namespace

void jagged_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, std::uint64_t pad,
                     PadOptions options) {
  run(exec, lists,
      {.name = "jagged_to_dense",
       .op = MapOp::copy,
       .values = values,
       .dense = {"dense", dense},
       .output = {"dense", dense},
       .pad = pad,
       .options = options},
      {{"values", values}});
}

void dense_to_jagged(Exec exec, const Tensor& dense, const Levels& lists, const Tensor& values, PadOptions options) {
  run(exec, lists,
      {.name = "dense_to_jagged",
       .op = MapOp::copy,
       .values = values,
       .dense = {"dense", dense},
       .output = {"values", values},
       .options = options},
      {{"dense", dense}});
}

void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out,
                PadOptions options) {
  combine(exec, "jagged_add", MapOp::add, values, lists, dense, out, options);
}

void jagged_mul(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out,
                PadOptions options) {
  combine(exec, "jagged_mul", MapOp::mul, values, lists, dense, out, options);
}

void jagged_add(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense0, const Tensor& dense1,
                const Tensor& out, PadOptions options) {
  const char* name = "jagged_add";
  check_shape(name, {"out", out}, shape_of(values));
  check_shape(name, {"dense1", dense1}, shape_of(dense0));
  run(exec, lists,
      {.name = name,
       .op = MapOp::add3,
       .values = values,
       .dense = {"dense0", dense0},
       .output = {"out", out},
       .options = options},
      {updatable("values", values), {"dense0", dense0}, {"dense1", dense1}});
}

void jagged_add_to_dense(Exec exec, const Tensor& values, const Levels& lists, const Tensor& dense, const Tensor& out,
                         PadOptions options) {
  const char* name = "jagged_add_to_dense";
  check_shape(name, {"out", out}, shape_of(dense));
  run(exec, lists,
      {.name = name,
       .op = MapOp::add,
       .values = values,
       .dense = {"dense", dense},
       .output = {"out", out},
       .options = options},
      {updatable("dense", dense), {"values", values}});
}

}  // namespace serrate::detail
