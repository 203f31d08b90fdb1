#include <algorithm>
#include <limits>

#include "core/scratch.hpp"
#include "core/tensors.hpp"
#include "core/tuning.hpp"
#include "elementwise/map.hpp"
#include "lists/arguments.hpp"
#include "reduce/reduction.hpp"

namespace serrate::detail {
namespace {

#define SERRATE_ROW(name, ...) {#name, "jagged_" #name},
constexpr struct {
  const char *dense, *jagged;
} kNames[] = {SERRATE_REDUCTIONS(SERRATE_ROW)};
#undef SERRATE_ROW

std::uint64_t empty_list_result(Reduce op, DType dtype) {
  if (finds_position(op)) return ~std::uint64_t{0};
  if (!finds_extreme(op)) return op == Reduce::all ? 1 : 0;
  constexpr long double kInfinity = std::numeric_limits<long double>::infinity();
  if (is_floating(dtype)) return floating_bits(dtype, op == Reduce::min ? kInfinity : -kInfinity);
  return (std::uint64_t{1} << (8 * size_of(dtype) - 1)) - (op == Reduce::min ? 1 : 0);
}

Reduction reduction(const char* name, Reduce op, const Lists& lists, ListOperand out, ListOperand x,
                    const Loop& columns) {
  if (is_mask(x.dtype)) x.dtype = DType::boolean;
  if (is_mask(out.dtype)) out.dtype = DType::boolean;
  return {{name, lists, {out, x}, columns}, op, empty_list_result(op, out.dtype), 1, {}, {}, {}};
}

void run(Exec exec, const Reduction& job) {
  if (job.lists.size == 0 || job.columns.size == 0) return;
  use_simd(exec) ? host_reduce(exec, job) : portable_reduce(exec, job);
}

// Reduces `axis`, whose only stride is that of x. One of the other dimensions serves as the lists.
void reduce_dimension(Exec exec, const char* name, Reduce op, const Tensor& x, const Tensor& out, const Dim& axis,
                      const Loop& others, std::int64_t terms_per_row = 1) {
  if (others.size == 0) return;
  const std::int64_t step = axis.stride[1];
  const int chosen = others.dim[0].stride[1] < step || axis.extent <= 1 ? 1 : 0;
  const Dim& lists = others.dim[chosen];
  Loop columns;
  columns.lead = 1;
  for (int d = 0; d < others.rank; ++d) {
    if (d != chosen) columns.add(others.dim[d].extent, others.dim[d].stride);
  }
  columns.merge();
  const std::int64_t per_row = axis.extent > 1 || columns.size == 1 ? step : columns.dim[0].stride[1] + 1;
  Reduction job = reduction(name, op, Lists::even(lists.extent, axis.extent), {out.data, out.dtype, 0, lists.stride[0]},
                            {x.data, x.dtype, per_row, lists.stride[1] - axis.extent * per_row}, columns);
  job.terms_per_row = terms_per_row;
  if (op == Reduce::mean) job.empty = floating_bits(out.dtype, std::numeric_limits<long double>::quiet_NaN());
  run(exec, job);
}

void reduce_run(Exec exec, const char* name, Reduce op, const Tensor& x, const Tensor& out, std::int64_t count,
                std::int64_t step, std::int64_t terms_per_row = 1) {
  Loop none;
  none.merge();
  reduce_dimension(exec, name, op, x, out, {count, {0, count > 1 ? step : size_of(x.dtype)}}, none, terms_per_row);
}

void reduce_all(Exec exec, const char* name, Reduce op, const Tensor& x, const Tensor& out) {
  // Only a position depends on the order. Its row-major number, as an operand, keeps other orders from merging.
  Loop all;
  all.lead = 1;
  for (int axis = x.rank - 1; axis >= 0; --axis) {
    all.add(x.extent[axis], {finds_position(op) ? all.size : 0, byte_stride(x, axis)});
  }
  all.merge();
  if (all.rank <= 1 || all.size == 0) return reduce_run(exec, name, op, x, out, all.size, all.dim[0].stride[1]);

  Scratch scratch(exec, name);
  if (finds_position(op)) {
    const Tensor packed = packed_like(x, scratch.take<std::byte>(all.size * size_of(x.dtype)), x.dtype);
    map(exec, name, MapOp::copy, packed, {&x});
    return reduce_run(exec, name, op, packed, out, all.size, size_of(x.dtype));
  }
  // Each run of x first, and then their results.
  const DType dtype = op == Reduce::sum || op == Reduce::mean ? summed(x.dtype) : out.dtype;
  Loop runs;
  runs.lead = 1;
  for (int d = 1; d < all.rank; ++d) runs.add(all.dim[d].extent, {runs.size * size_of(dtype), all.dim[d].stride[1]});
  runs.merge();
  const Tensor results = vector_tensor(scratch.take<std::byte>(runs.size * size_of(dtype)), dtype, runs.size);
  reduce_dimension(exec, name, op == Reduce::mean ? Reduce::sum : op, x, results, all.dim[0], runs);
  reduce_run(exec, name, op, results, out, runs.size, size_of(dtype), op == Reduce::mean ? all.dim[0].extent : 1);
}

}  // namespace

void reduce_axis(Exec exec, Reduce op, const Tensor& x, const Tensor& out, ReduceOptions options) {
  const char* name = kNames[static_cast<int>(op)].dense;
  const int axis = options.axis ? check_axis(name, *options.axis, {"x", x}) : -1;
  const bool keeps_axes = out.rank == x.rank;
  std::int64_t shape[kMaxRank];
  std::int64_t* end = shape;
  for (int d = 0; d < x.rank; ++d) {
    const bool reduced = axis < 0 || d == axis;
    if (reduced && x.extent[d] == 0 && finds_extreme(op)) fail(name, "axis ", d, " of x is empty, so it has no ", name);
    if (!reduced || keeps_axes) *end++ = reduced ? 1 : x.extent[d];
  }
  check_shape(name, {"out", out}, {shape, end});
  check_memory(name, {"out", out}, {{"x", x}});
  if (axis < 0) return reduce_all(exec, name, op, x, out);

  Loop others;
  others.lead = 1;
  for (int d = x.rank - 1; d >= 0; --d) {
    if (d != axis) others.add(x.extent[d], {byte_stride(out, d > axis && !keeps_axes ? d - 1 : d), byte_stride(x, d)});
  }
  others.merge();
  reduce_dimension(exec, name, op, x, out, {x.extent[axis], {0, byte_stride(x, axis)}}, others);
}

void reduce_lists(Exec exec, Reduce op, const Tensor& values, const Level& lists, const Tensor& out,
                  std::optional<std::uint64_t> empty) {
  const char* name = kNames[static_cast<int>(op)].jagged;
  check_rows(name, lists, {"values", values});
  check_columns(name, {"out", out}, lists.size, values);
  check_memory(name, exec, lists, {"out", out}, {{"values", values}});
  Reduction job = reduction(name, op, Lists::of(lists), by_list(out), by_row(values), columns_of({&out, &values}, 1));
  if (empty) job.empty = is_mask(out.dtype) ? std::min<std::uint64_t>(*empty, 1) : *empty;
  run(exec, job);
}

void pool(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor* weights,
          const Tensor& out, BagOptions options) {
  const char* name = indices != nullptr ? "embedding_bag" : "jagged_pool";
  const Argument source{indices != nullptr ? "table" : "values", rows};
  if (rows.rank == 0) fail(name, source.name, " has rank 0, but must have rows");
  const Argument elements = indices != nullptr ? Argument{"indices", *indices} : source;
  check_rows(name, lists, elements);
  check_columns(name, {"out", out}, lists.size, rows);
  check_memory(name, exec, lists, {"out", out}, {source, elements});
  Reduction job = reduction(name, options.mean ? Reduce::mean : Reduce::sum, Lists::of(lists), by_list(out),
                            by_row(rows), columns_of({&out, &rows}, 1));
  if (weights != nullptr) {
    check_shape(name, {"weights", *weights}, {elements.tensor.extent, 1});
    check_memory(name, {"out", out}, {{"weights", *weights}});
    job.weights = by_row(*weights);
  }
  if (indices != nullptr) {
    check_rank(name, elements, 1);
    job.table = checked_axis(exec, name, source, 0, rows_of(*indices, lists.first, lists.last), options.bounds,
                             lists.last > lists.first, lists.first);
    job.indices = entries_of(*indices);
  }
  run(exec, job);
}

}  // namespace serrate::detail
