#include <serrate/products.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const serrate::Offsets lists(exec, vector_of({0, 2, 2, 3}));
  const auto rows = matrix_of(3, {1, 2, 3, 4, 5, 6});
  const auto weights = vector_of<float>({1, 10, 2});
  const auto indices = vector_of({2, 0, 1});
  const auto beyond = vector_of({5, 3, 4});
  const Host<float**> out("out", 3, 2);
  serrate::jagged_pool(exec, rows, lists, weights, out);
  expect("jagged_pool", out, {31, 42, 0, 0, 10, 12});
  serrate::embedding_bag(exec, rows, indices, lists, out);
  expect("embedding_bag", out, {6, 8, 0, 0, 3, 4});
  serrate::embedding_bag(exec, rows, beyond, lists, out, {.mean = true, .bounds = serrate::Bounds::wrap});
  expect("embedding_bag with options", out, {3, 4, 0, 0, 3, 4});
  serrate::embedding_bag(exec, rows, indices, lists, weights, out);
  expect("weighted embedding_bag", out, {15, 26, 0, 0, 6, 8});
  serrate::embedding_bag(exec, rows, beyond, lists, weights, out, {.bounds = serrate::Bounds::clip});
  expect("weighted embedding_bag with options", out, {55, 66, 0, 0, 10, 12});

  const Host<float*> scores("scores", 3);
  serrate::jagged_dot(exec, rows, lists, rows, scores);
  expect("jagged_dot", scores, {5, 11, 61});
  serrate::embedding_dot(exec, rows, indices, lists, rows, scores);
  expect("embedding_dot", scores, {17, 5, 39});
  serrate::embedding_dot(exec, rows, beyond, lists, rows, scores, serrate::Bounds::clip);
  expect("embedding_dot, clipped", scores, {17, 17, 61});

  const Host<float***> matrices("matrices", 3, 2, 2);
  serrate::jagged_jagged_bmm(exec, rows, rows, lists, matrices);
  expect("jagged_jagged_bmm", matrices, {10, 14, 14, 20, 0, 0, 0, 0, 25, 30, 30, 36});
  serrate::jagged_dense_bmm(exec, rows, lists, matrices, out);
  expect("jagged_dense_bmm", out, {38, 54, 86, 122, 305, 366});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
