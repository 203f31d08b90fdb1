#pragma once

// The ops that add floating numbers: the reference's result, and the error that the manual allows each element of it.

#include "bench/call.hpp"
#include "testing/compare.hpp"

namespace bench {

Expected expect_sum(const Call& call);
Expected expect_mean(const Call& call);
Expected expect_jagged_sum(const Call& call);
Expected expect_jagged_mean(const Call& call);
Expected expect_jagged_cumsum(const Call& call);
Expected expect_jagged_softmax(const Call& call);
Expected expect_jagged_log_softmax(const Call& call);
Expected expect_jagged_softmax_backward(const Call& call);
Expected expect_index_add(const Call& call);
Expected expect_jagged_index_add(const Call& call);
Expected expect_jagged_pool(const Call& call);
Expected expect_embedding_bag(const Call& call);
Expected expect_jagged_dot(const Call& call);
Expected expect_embedding_dot(const Call& call);
Expected expect_jagged_dense_bmm(const Call& call);
Expected expect_jagged_jagged_bmm(const Call& call);

}  // namespace bench
