#include <serrate/indexing.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const auto x = matrix_of(2, {1, 2, 3, 4});
  const Host<float**> out("out", 2, 2);
  serrate::take(exec, x, vector_of({-1, 0}), out);
  expect("take", out, {3, 4, 1, 2});
  serrate::take(exec, x, vector_of({3, 2}), out, {.axis = 1, .bounds = serrate::Bounds::wrap});
  expect("take, wrapped", out, {2, 1, 4, 3});

  const Host<std::int64_t**> swaps("swaps", 2, 2);
  swaps(0, 0) = swaps(1, 1) = 1;
  serrate::take_along_axis(exec, x, swaps, out);
  expect("take_along_axis", out, {3, 2, 1, 4});
  serrate::take_along_axis(exec, x, swaps, out, {.axis = -1});
  expect("take_along_axis on the last", out, {2, 1, 3, 4});
  serrate::put_along_axis(exec, x, swaps, out);
  expect("put_along_axis", out, {3, 2, 1, 4});
  serrate::put_along_axis(exec, 7, swaps, out, {.axis = 1});
  expect("put_along_axis of a scalar", out, {7, 7, 7, 7});
  serrate::index_add(exec, x, vector_of({1, 1}), out);
  expect("index_add", out, {7, 7, 11, 13});
  serrate::index_add(exec, x, vector_of({-5, 0}), out, {.axis = 1, .bounds = serrate::Bounds::clip});
  expect("index_add, clipped", out, {10, 7, 18, 13});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
