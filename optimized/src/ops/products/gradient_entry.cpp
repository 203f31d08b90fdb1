// The gradients of pooling and of the dot product, each of which is made of forward ops.

#include "engine/walk/arguments.hpp"
#include "ops/products/steps.hpp"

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

}  // namespace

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
