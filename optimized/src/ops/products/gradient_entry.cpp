// The gradients of pooling, of the dot product and of a bag's weights, each of which is made of forward ops.

#include "engine/lists/arguments.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/steps.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {
namespace {

// Pooling and the dot product each multiply the values by a factor per row and one per list, and sum one of them away.
void check_gradients(const char* name, Exec exec, const Tensor& values, const Level& lists, const Argument& per_row,
                     const Argument& per_list, const Tensor& values_gradient, const Argument& other_gradient) {
  const Factors factors{.rows = values};
  check_rows(name, lists, factors.source());
  check_vectors(name, factors, lists, per_list);
  if (values.rank == 3 && per_row.tensor.rank == 1)
    fail(name, "values has rank 3 and so has heads, but ", per_row.name,
         " has none; without heads, pass values [N, D]");
  check_per_row(name, factors, per_row, values.rank == 3);
  const Argument first{"values_gradient", values_gradient};
  check_shape(name, first, shape_of(values));
  check_memory(name, exec, lists, first, {factors.source(), per_row, per_list});
  check_memory(name, exec, lists, other_gradient, {factors.source(), per_row, per_list, first});
}

// Whether each index of the lists is not the padding index. It has the row numbers of the indices.
Tensor kept_indices(Exec exec, const char* name, Scratch& scratch, const Factors& factors, const Level& lists,
                    std::int64_t padding_index) {
  const UsedRows rows = UsedRows::of(lists);
  const Tensor indices = factors.elements().tensor;
  const Tensor wide =
      rows.in(indices.dtype == DType::i64 ? indices : converted(exec, name, scratch, indices, rows, DType::i64));
  const Tensor is_kept = rows.blank_like(scratch, indices, DType::boolean);
  const Tensor padding = scalar_tensor(DType::i64, static_cast<std::uint64_t>(padding_index));
  map(exec, name, MapOp::not_equal, rows.in(is_kept), {&wide, &padding});
  return is_kept;
}

// The number of indices that each list's mean is over, in that type.
Tensor counts_of(Exec exec, const char* name, Scratch& scratch, const Level& lists,
                 const std::optional<Tensor>& is_kept, DType dtype) {
  const Tensor counts = blank_like(scratch, vector_tensor(nullptr, lists.size), DType::i64);
  if (is_kept) {
    const ListJob job{.name = name,
                      .lists = Lists::of(lists),
                      .operand = {by_list(counts), by_row(*is_kept)},
                      .columns = columns_of({&counts, &*is_kept}, kFollowInput)};
    run_reduction(exec, Reduction(job, {kSum}));
  } else {
    jagged_lengths(exec, lists, counts, name);
  }
  return converted(exec, name, scratch, counts, {}, dtype);
}

}  // namespace

void bag_weights_gradient(Exec exec, const Tensor& table, const Tensor& indices, const Level& lists,
                          const Tensor& gradient, const Tensor& out, BagOptions options) {
  const char* name = "embedding_bag_weights_backward";
  GivenFactors given(exec, name, table, &indices, lists, {"out", out});
  if (options.max) fail(name, "max takes no weights, so they have no gradient");
  check_vectors(name, *given, lists, {"gradient", gradient});
  check_per_row(name, *given, {"out", out}, table.rank == 3);
  check_memory(name, {"out", out}, {{"gradient", gradient}});
  Factors factors = given.with_checked_indices(exec, name, lists, options.bounds, options.padding_index);
  if (lists.first == lists.last) return;
  // The padding index reads some row, and its result is replaced.
  if (factors.table.bounds != Bounds::wrap) factors.table.bounds = Bounds::clip;

  const UsedRows rows = UsedRows::of(lists);
  Scratch scratch(exec, name);
  std::optional<Tensor> is_kept;
  if (options.padding_index) is_kept = kept_indices(exec, name, scratch, factors, lists, *options.padding_index);
  // A 16-bit result is rounded once.
  const Tensor dots = options.mean && is_short_float(out.dtype) ? rows.blank_like(scratch, out, DType::f32) : out;
  if (options.mean) {
    const Tensor counts = counts_of(exec, name, scratch, lists, is_kept, dots.dtype);
    run_without_overflow(exec, {name, gradient, {}, dots, rows}, [&](const Tensor& vectors, const Tensor& shares) {
      dot_checked(exec, name, factors, lists, vectors, shares);
      combine_checked(exec, name, Binary::div, shares, lists, counts, shares);
    });
  } else {
    dot_checked(exec, name, factors, lists, gradient, dots);
  }
  const Tensor written = rows.in(out);
  if (dots.dtype != out.dtype) convert_all(exec, name, written, rows.in(dots));
  if (!is_kept) return;
  const Tensor mask = as_column(rows.in(*is_kept), out.rank), zero = scalar_tensor(out.dtype, 0);
  map(exec, name, MapOp::where, written, {&mask, &written, &zero});
}

void pool_gradients(Exec exec, const Tensor& values, const Level& lists, const Tensor& weights, const Tensor& gradient,
                    const Tensor& values_gradient, const Tensor& weights_gradient) {
  const char* name = "jagged_pool_backward";
  const Argument second{"weights_gradient", weights_gradient};
  check_gradients(name, exec, values, lists, {"weights", weights}, {"gradient", gradient}, values_gradient, second);
  check_shape(name, second, shape_of(weights));
  dot_checked(exec, name, {.rows = values}, lists, gradient, weights_gradient);
  combine_checked(exec, name, Binary::mul, weights, lists, gradient, values_gradient);
}

void dot_gradients(Exec exec, const Tensor& values, const Level& lists, const Tensor& vectors, const Tensor& gradient,
                   const Tensor& values_gradient, const Tensor& vectors_gradient) {
  const char* name = "jagged_dot_backward";
  const Argument second{"vectors_gradient", vectors_gradient};
  check_gradients(name, exec, values, lists, {"gradient", gradient}, {"vectors", vectors}, values_gradient, second);
  check_shape(name, second, shape_of(vectors));
  pool_checked(exec, name, Reduce::sum, {.rows = values}, lists, &gradient, vectors_gradient);
  combine_checked(exec, name, Binary::mul, gradient, lists, vectors, values_gradient);
}

}  // namespace serrate::detail
