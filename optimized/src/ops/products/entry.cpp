// The dot and matrix products.

#include "engine/core/tuning.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/steps.hpp"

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

// Where the lists share a matrix, their rows are one list.
Lists as_one_list(const Level& lists, std::initializer_list<Matrices*> jagged_operands) {
  for (Matrices* operand : jagged_operands) operand->data += operand->data != nullptr ? lists.first * operand->down : 0;
  return Lists::even(1, lists.last - lists.first);
}

// Whether the memory of `a` runs across its rows, and each matrix of b is one row of memory.
bool runs_across_rows(const Product& job) {
  return job.a.across <= job.a.down && job.b_columns > 1 && job.b.down == job.b_columns * job.b.across;
}

void times_dense(Exec exec, const Product& job) {
  if (job.lists.total() == 0 || job.b_columns == 0) return;
  if (!use_simd(exec)) return portable_times_dense(exec, job);
  const bool has_strided_rows = job.a.across != size_of(job.dtype) || job.b.down != size_of(job.dtype);
  const bool is_narrow = job.a_columns <= kMostNarrow && job.b_columns <= kMostNarrow;
  if (job.a_columns > 0 && is_narrow && runs_across_rows(job)) return host_times_small(exec, job);
  if (job.a_columns > 0 && (is_narrow || (job.b_columns == 1 && has_strided_rows)))
    return host_times_along_rows(exec, job);
  if (job.b_columns == 1) return host_dot(exec, job);
  host_times_dense(exec, job);
}

void times_matrices(Exec exec, const char* name, const Tensor& values, const Level& lists, const Tensor& matrices,
                    const Tensor& out) {
  Product job = product_of(name, {.rows = values}, lists, matrices, out);
  if (matrices.rank == 2) {
    job.lists = as_one_list(lists, {&job.out, &job.a});
    job.b = jagged(matrices);
    job.b_columns = matrices.extent[1];
  }
  times_dense(exec, job);
}

void times_jagged(Exec exec, const char* name, const Tensor& a, const Tensor& b, const Level& lists,
                  const Tensor& out) {
  const bool is_shared = out.rank == 2;
  Product job{.name = name,
              .dtype = a.dtype,
              .out_dtype = out.dtype,
              .lists = Lists::of(lists),
              .out = is_shared ? jagged(out) : dense(out),
              .a = jagged(a),
              .b = jagged(b),
              .a_columns = a.extent[1],
              .b_columns = b.extent[1]};
  if (is_shared) job.lists = as_one_list(lists, {&job.a, &job.b});
  if (use_simd(exec)) return host_times_jagged(exec, job);
  portable_times_jagged(exec, job);
}

}  // namespace

Product product_of(const char* name, const Factors& factors, const Level& lists, const Tensor& per_list,
                   const Tensor& out) {
  return {.name = name,
          .dtype = factors.rows.dtype,
          .out_dtype = out.dtype,
          .lists = Lists::of(lists),
          .out = jagged(out),
          .a = jagged(factors.rows),
          .b = dense(per_list),
          .a_columns = factors.rows.extent[1],
          .b_columns = per_list.rank == 3 ? per_list.extent[2] : 1,
          .indices = factors.indices ? entries_of(*factors.indices) : Entries{},
          .table = factors.table};
}

void dot_checked(Exec exec, const char* name, const Factors& factors, const Level& lists, const Tensor& vectors,
                 const Tensor& out) {
  run_without_overflow(exec, {name, vectors, {}, out, UsedRows::of(lists)}, [&](const Tensor& by, const Tensor& sums) {
    if (factors.rows.rank == 2) return times_dense(exec, product_of(name, factors, lists, by, sums));
    for (std::int64_t head = 0; head < sums.extent[1] && lists.last > lists.first; ++head) {
      const Tensor own = part_of(by, 1, head);
      times_dense(exec, product_of(name, factors.head(head), lists, own, part_of(sums, 1, head)));
    }
  });
}

void jagged_dot(Exec exec, const Tensor& rows, const Tensor* indices, const Level& lists, const Tensor& vectors,
                const Tensor& out, Bounds bounds) {
  const char* name = indices != nullptr ? "embedding_dot" : "jagged_dot";
  GivenFactors given(exec, name, rows, indices, lists, {"out", out});
  check_vectors(name, *given, lists, {"vectors", vectors});
  check_per_row(name, *given, {"out", out}, rows.rank == 3);
  check_memory(name, {"out", out}, {{"vectors", vectors}});
  dot_checked(exec, name, given.with_checked_indices(exec, name, lists, bounds), lists, vectors, out);
}

void jagged_dense_bmm(Exec exec, const Tensor& values, const Level& lists, const Tensor& matrices, const Tensor& out) {
  const char* name = "jagged_dense_bmm";
  const bool is_shared = matrices.rank == 2;
  check_rank(name, {"values", values}, 2);
  if (!is_shared && matrices.rank != 3)
    fail(name, "matrices has rank ", matrices.rank, ", but must have rank 3, or 2 if the lists share it");
  check_rows(name, lists, {"values", values});
  const std::int64_t columns = matrices.extent[matrices.rank - 1];
  const std::int64_t of_matrices[] = {lists.size, values.extent[1], columns}, of_out[] = {values.extent[0], columns};
  check_shape(name, {"matrices", matrices}, Shape(of_matrices).last(matrices.rank));
  check_shape(name, {"out", out}, of_out);
  check_memory(name, exec, lists, {"out", out}, {{"values", values}, {"matrices", matrices}});
  run_without_overflow(
      exec, {name, values, UsedRows::of(lists), out, UsedRows::of(lists)},
      [&](const Tensor& x, const Tensor& sums) { times_matrices(exec, name, x, lists, matrices, sums); });
}

void jagged_jagged_bmm(Exec exec, const Tensor& a, const Tensor& b, const Level& lists, const Tensor& out) {
  const char* name = "jagged_jagged_bmm";
  const bool is_shared = out.rank == 2;
  check_rank(name, {"a", a}, 2);
  check_rank(name, {"b", b}, 2);
  check_rows(name, lists, {"a", a});
  check_columns(name, {"b", b}, a.extent[0], b);
  const std::int64_t shape[] = {lists.size, a.extent[1], b.extent[1]};
  check_shape(name, {"out", out}, Shape(shape).last(is_shared ? 2 : 3));
  check_memory(name, exec, lists, {"out", out}, {{"a", a}, {"b", b}});
  if (element_count(out) == 0) return;
  run_without_overflow(exec, {name, a, UsedRows::of(lists), out, {}},
                       [&](const Tensor& x, const Tensor& sums) { times_jagged(exec, name, x, b, lists, sums); });
}

}  // namespace serrate::detail
