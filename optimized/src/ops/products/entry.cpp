#include <optional>

#include <serrate/detail/ops.hpp>

#include "engine/core/tensors.hpp"
#include "engine/core/tuning.hpp"
#include "engine/walk/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/products.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {
namespace {

// An axis that the tensor lacks has one element.
std::int64_t step(const Tensor& tensor, int axis) {
  return axis < tensor.rank ? byte_stride(tensor, axis) : size_of(tensor.dtype);
}

Matrices jagged(const Tensor& tensor) {
  return {.data = tensor.data, .per_list = 0, .down = step(tensor, 0), .across = step(tensor, 1)};
}
Matrices dense(const Tensor& tensor) {
  return {.data = tensor.data, .per_list = step(tensor, 0), .down = step(tensor, 1), .across = step(tensor, 2)};
}

void times_dense(Exec exec, const char* name, const Tensor& values, const Level& lists, const Argument& other, int rank,
                 const Tensor& out, const Tensor* indices = nullptr, Bounds bounds = Bounds::check) {
  const Argument source{indices != nullptr ? "table" : "values", values};
  const Argument elements = indices != nullptr ? Argument{"indices", *indices} : source;
  check_rank(name, source, 2);
  check_rank(name, elements, indices != nullptr ? 1 : 2);
  check_rank(name, other, rank);
  check_rows(name, lists, elements);
  const std::int64_t columns = rank == 3 ? other.tensor.extent[2] : 1;
  const std::int64_t other_shape[] = {lists.size, values.extent[1], columns};
  const std::int64_t out_shape[] = {elements.tensor.extent[0], columns};
  check_shape(name, other, {other_shape, other_shape + rank});
  check_shape(name, {"out", out}, {out_shape, out_shape + rank - 1});
  check_memory(name, exec, lists, {"out", out}, {source, elements, other});
  if (lists.last == lists.first || columns == 0) return;
  Product job{.name = name,
              .dtype = values.dtype,
              .out_dtype = out.dtype,
              .lists = Lists::of(lists),
              .out = jagged(out),
              .a = jagged(values),
              .b = dense(other.tensor),
              .a_columns = values.extent[1],
              .b_columns = columns};
  if (indices != nullptr) {
    job.table =
        checked_axis(exec, name, source, 0, rows_of(*indices, lists.first, lists.last), bounds, true, lists.first);
    job.indices = entries_of(*indices);
  }
  if (!use_simd(exec)) return portable_times_dense(exec, job);
  const bool has_strided_rows = job.a.across != size_of(job.dtype) || job.b.down != size_of(job.dtype);
  std::optional<NonEmpty> some;
  if (should_drop_empty(exec, job.lists)) {
    job.lists = some.emplace(exec, name, Lists::of(lists)).lists;
    job.b = dense(rows_of_nonempty(exec, name, *some, other.tensor));
  }
  const bool is_narrow = job.a_columns <= kMostNarrow && columns <= kMostNarrow;
  if (job.a_columns > 0 && (is_narrow || (columns == 1 && has_strided_rows))) return host_times_along_rows(exec, job);
  if (columns == 1) return host_dot(exec, job);
  host_times_dense(exec, job);
}

}  // namespace

void pool(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor* weights,
          const Tensor& out, BagOptions options) {
  const char* name = indices != nullptr ? "embedding_bag" : "jagged_pool";
  std::optional<WideIndices> wide;
  if (indices != nullptr) indices = &*wide.emplace(exec, name, Argument{"indices", *indices}, &out);
  const Argument source{indices != nullptr ? "table" : "values", rows};
  if (rows.rank == 0) fail(name, source.name, " has rank 0, but must have rows");
  const Argument elements = indices != nullptr ? Argument{"indices", *indices} : source;
  check_rows(name, lists, elements);
  check_columns(name, {"out", out}, lists.size, rows);
  check_memory(name, exec, lists, {"out", out}, {source, elements});
  Reduction job({.name = name,
                 .lists = Lists::of(lists),
                 .operand = {by_list(out), by_row(rows)},
                 .columns = columns_of({&out, &rows}, kFollowInput)},
                options.mean ? Reduce::mean : Reduce::sum);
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
  const bool keeps_type = out.dtype == rows.dtype && (weights == nullptr || weights->dtype == rows.dtype);
  if (job.lists.have_one_row_each() && keeps_type && (weights == nullptr) != (indices == nullptr)) {
    const Tensor per_row = rows_of(weights != nullptr ? *weights : *indices, lists.first, lists.last);
    if (weights == nullptr)
      return take_as(exec, name, rows, per_row, out,
                     {.bounds = options.bounds == Bounds::check ? Bounds::trusted : options.bounds});
    const Tensor only = rows_of(rows, lists.first, lists.last), factors = as_column(per_row, rows.rank);
    return map(exec, name, MapOp::mul, out, {&only, &factors});
  }
  reduce_each_list(exec, job, rows, out);
}

void jagged_dot(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor& vectors,
                const Tensor& out, Bounds bounds) {
  if (indices == nullptr) return times_dense(exec, "jagged_dot", rows, lists, {"vectors", vectors}, 2, out);
  const WideIndices wide(exec, "embedding_dot", {"indices", *indices}, &out);
  times_dense(exec, "embedding_dot", rows, lists, {"vectors", vectors}, 2, out, &*wide, bounds);
}

void jagged_dense_bmm(Exec exec, const Tensor& values, const Level& lists, const Tensor& matrices, const Tensor& out) {
  times_dense(exec, "jagged_dense_bmm", values, lists, {"matrices", matrices}, 3, out);
}

void jagged_jagged_bmm(Exec exec, const Tensor& a, const Tensor& b, const Level& lists, const Tensor& out) {
  const char* name = "jagged_jagged_bmm";
  check_rank(name, {"a", a}, 2);
  check_rank(name, {"b", b}, 2);
  check_rows(name, lists, {"a", a});
  check_columns(name, {"b", b}, a.extent[0], b);
  const std::int64_t shape[] = {lists.size, a.extent[1], b.extent[1]};
  check_shape(name, {"out", out}, shape);
  check_memory(name, exec, lists, {"out", out}, {{"a", a}, {"b", b}});
  if (shape[0] == 0 || shape[1] == 0 || shape[2] == 0) return;
  Product job{.name = name,
              .dtype = a.dtype,
              .out_dtype = out.dtype,
              .lists = Lists::of(lists),
              .out = dense(out),
              .a = jagged(a),
              .b = jagged(b),
              .a_columns = shape[1],
              .b_columns = shape[2]};
  if (!use_simd(exec)) return portable_times_jagged(exec, job);
  if (!should_drop_empty(exec, job.lists)) return host_times_jagged(exec, job);
  NonEmpty some(exec, name, job.lists);
  spread_nonempty(exec, name, some, out, 0, [&](const Tensor& results) {
    job.lists = some.lists;
    job.out = dense(results);
    host_times_jagged(exec, job);
  });
}

}  // namespace serrate::detail
