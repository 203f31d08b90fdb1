#include <serrate/detail/ops.hpp>

#include "core/tensors.hpp"
#include "core/tuning.hpp"
#include "lists/arguments.hpp"
#include "products/product.hpp"

namespace serrate::detail {
namespace {

// An axis that the tensor lacks has one element.
std::int64_t step(const Tensor& tensor, int axis) {
  return axis < tensor.rank ? byte_stride(tensor, axis) : size_of(tensor.dtype);
}

Matrices jagged(const Tensor& tensor) { return {tensor.data, 0, step(tensor, 0), step(tensor, 1)}; }
Matrices dense(const Tensor& tensor) { return {tensor.data, step(tensor, 0), step(tensor, 1), step(tensor, 2)}; }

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
  Product job{name,           out.dtype,           Lists::of(lists), jagged(out),
              jagged(values), dense(other.tensor), values.extent[1], columns};
  if (indices != nullptr) {
    job.table =
        checked_axis(exec, name, source, 0, rows_of(*indices, lists.first, lists.last), bounds, true, lists.first);
    job.indices = entries_of(*indices);
  }
  if (!use_simd(exec)) return portable_times_dense(exec, job);
  columns == 1 ? host_dot(exec, job) : host_times_dense(exec, job);
}

}  // namespace

void jagged_dot(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor& vectors,
                const Tensor& out, Bounds bounds) {
  times_dense(exec, indices != nullptr ? "embedding_dot" : "jagged_dot", rows, lists, {"vectors", vectors}, 2, out,
              indices, bounds);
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
  const Product job{name, out.dtype, Lists::of(lists), dense(out), jagged(a), jagged(b), shape[1], shape[2]};
  use_simd(exec) ? host_times_jagged(exec, job) : portable_times_jagged(exec, job);
}

}  // namespace serrate::detail
