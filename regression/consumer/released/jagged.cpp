#include <serrate/jagged.hpp>

#include "support.hpp"

namespace {

void checks(const Exec& exec) {
  const serrate::Offsets lists(exec, vector_of({0, 2, 2, 3}));
  const auto values = vector_of<float>({1, 2, 3});
  const Host<float**> dense("dense", 3, 2);
  const Host<float*> out("out", 3);
  serrate::jagged_to_dense(exec, values, lists, dense, 9, {.side = serrate::Side::left});
  expect("jagged_to_dense on the left", dense, {1, 2, 9, 9, 9, 3});
  serrate::dense_to_jagged(exec, dense, lists, out, {.side = serrate::Side::left});
  expect("dense_to_jagged on the left", out, {1, 2, 3});
  serrate::dense_to_jagged(exec, dense, lists, out);
  expect("dense_to_jagged", out, {1, 2, 9});
  const Host<float**> narrow("narrow", 3, 1);
  serrate::jagged_to_dense(exec, values, lists, narrow, -1.5, {.keep = serrate::Keep::tail});
  expect("jagged_to_dense of the tails", narrow, {2, -1.5, 3});
  serrate::jagged_to_dense(exec, values, lists, dense);
  expect("jagged_to_dense", dense, {1, 2, 0, 0, 3, 0});

  serrate::jagged_add(exec, values, lists, dense, out);
  expect("jagged_add", out, {2, 4, 6});
  serrate::jagged_add(exec, values, lists, dense, dense, out);
  expect("jagged_add of two", out, {3, 6, 9});
  serrate::jagged_mul(exec, values, lists, dense, out);
  expect("jagged_mul", out, {1, 4, 9});
  serrate::jagged_add_to_dense(exec, values, lists, dense, dense);
  expect("jagged_add_to_dense", dense, {2, 4, 0, 0, 6, 0});

  const serrate::Offsets outer(exec, vector_of({0, 3}));
  const std::vector<serrate::Offsets> levels = {outer, lists};
  const Host<float***> nested("nested", 1, 3, 1);
  serrate::jagged_to_dense(exec, values, {outer, lists}, nested, 7);
  expect("nesting in braces", nested, {1, 7, 3});
  serrate::jagged_to_dense(exec, values, levels, nested, 8);
  expect("nesting in a vector", nested, {1, 8, 3});
  serrate::jagged_to_dense(exec, values, serrate::Nesting(std::span(levels)), nested, 9);
  expect("nesting in a span", nested, {1, 9, 3});
}

[[maybe_unused]] const bool added = add_checks(checks);

}  // namespace
