#pragma once

// The ops that add floating numbers: the reference's result, and the error that the manual allows each element of it.
// `out` is the type of the output. A jagged result has the rows that the reference gives it.

#include <optional>

#include "reference/products.hpp"
#include "reference/reduce.hpp"
#include "testing/compare.hpp"

namespace testbed {

Expected expect_sum(const Array& x, reference::Axis axis, Type out);
Expected expect_mean(const Array& x, reference::Axis axis, Type out);
Expected expect_jagged_sum(const Array& values, const Integers& lists, Type out, long double empty = 0);
Expected expect_jagged_mean(const Array& values, const Integers& lists, Type out, long double empty = 0);

Expected expect_jagged_cumsum(const Array& values, const Integers& lists, Type out);
Expected expect_jagged_softmax(const Array& values, const Integers& lists);
Expected expect_jagged_log_softmax(const Array& values, const Integers& lists);
Expected expect_jagged_softmax_backward(const Array& softmax, const Array& gradient, const Integers& lists);

Expected expect_jagged_pool(const Array& values, const Integers& lists, const Array& weights, Type out);
Expected expect_embedding_bag(const Array& table, const Array& indices, const Integers& lists,
                              const std::optional<Array>& weights, reference::Bag bag, Type out);
Expected expect_jagged_dot(const Array& values, const Integers& lists, const Array& vectors, Type out);
Expected expect_embedding_dot(const Array& table, const Array& indices, const Integers& lists, const Array& vectors,
                              reference::Bounds bounds, Type out);
Expected expect_jagged_dense_bmm(const Array& values, const Integers& lists, const Array& matrices, Type out);
Expected expect_jagged_jagged_bmm(const Array& a, const Array& b, const Integers& lists, Type out);

}  // namespace testbed
