// Holds each gradient of the reference to central differences of the forward definition. The properties then hold the
// library to the reference.

#include "reference/gradients.hpp"

#include <functional>
#include <numeric>
#include <utility>

#include <gtest/gtest.h>

#include "testing/random.hpp"

namespace reference {
namespace {

using Reals = Tensor<Real>;

class Gradient : public testing::Test {
 protected:
  Reals drawn(const Extents& extents) {
    Reals x = full(extents, Real{0});
    for (Real& element : x.storage()) element = random_.between(-1, 1);
    return x;
  }

  // The loss is the sum of forward(x) times `upstream`, whose gradient is therefore `upstream`.
  static void expect_slopes(const Reals& claimed, Reals x, const Reals& upstream,
                            const std::function<Reals(const Reals&)>& forward) {
    constexpr Real kStep = 1e-6L, kTolerance = 1e-9L;
    ASSERT_EQ(claimed.shape(), x.shape());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const auto loss_at = [&](Real element) {
        const Real kept = std::exchange(x.flat(i), element);
        const Reals out = forward(x);
        x.flat(i) = kept;
        return std::inner_product(out.data(), out.data() + out.size(), upstream.data(), Real{0});
      };
      const Real slope = (loss_at(x.flat(i) + kStep) - loss_at(x.flat(i) - kStep)) / (2 * kStep);
      EXPECT_LE(std::abs(claimed.flat(i) - slope), kTolerance) << "at element " << i << ", whose slope is " << slope;
    }
  }

  static Reals in_full(const TableGradient<Real>& sparse, const Reals& table) {
    Reals all = full(table.shape(), Real{0});
    const std::size_t width = table.size() / table.shape(0);
    for (std::size_t i = 0; i < sparse.ids.size(); ++i)
      std::copy_n(sparse.rows.data() + i * width, width, all.data() + sparse.ids[i] * width);
    return all;
  }

  const Offsets lists_ = {0, 3, 3, 4, 7};
  const Indices indices_ = tensor_of<Integer>({4, 1, 4, 1, 0, 5, 1});

 private:
  testbed::Random random_{1};
};

TEST_F(Gradient, OfPoolingAndDotProductsWithAndWithoutHeads) {
  for (const bool heads : {false, true}) {
    const Reals values = drawn(heads ? Extents{7, 2, 3} : Extents{7, 3});
    const Reals per_list = drawn(heads ? Extents{4, 2, 3} : Extents{4, 3});
    const Reals per_row = drawn(heads ? Extents{7, 2} : Extents{7});
    const auto of_pool = jagged_pool_backward(values, lists_, per_row, per_list);
    expect_slopes(of_pool.values, values, per_list, [&](const Reals& x) { return jagged_pool(x, lists_, per_row); });
    expect_slopes(of_pool.other, per_row, per_list, [&](const Reals& x) { return jagged_pool(values, lists_, x); });
    const auto of_dot = jagged_dot_backward(values, lists_, per_list, per_row);
    expect_slopes(of_dot.values, values, per_row, [&](const Reals& x) { return jagged_dot(x, lists_, per_list); });
    expect_slopes(of_dot.other, per_list, per_row, [&](const Reals& x) { return jagged_dot(values, lists_, x); });
  }
}

TEST_F(Gradient, OfABagInEachMode) {
  const Reals table = drawn({6, 2, 3}), upstream = drawn({4, 2, 3}), ones = full(Extents{7}, Real{1});
  for (const std::optional<Integer> padding : {std::optional<Integer>(), std::optional<Integer>(1)}) {
    const auto check = [&](Bag bag, const Reals& weights) {
      bag.padding_index = padding;
      expect_slopes(in_full(embedding_bag_backward(table, indices_, lists_, weights, upstream, bag), table), table,
                    upstream, [&](const Reals& x) { return embedding_bag(x, indices_, lists_, weights, bag); });
    };
    check({}, drawn({7}));
    check({}, drawn({7, 2}));
    check({.mean = true}, drawn({7}));
    check({.max = true}, ones);
  }
}

TEST_F(Gradient, OfABagsWeightsWithAMeanOrAPaddingIndex) {
  const Indices padded = tensor_of<Integer>({4, -1, 4, -1, 0, 5, -1});
  for (const bool heads : {false, true}) {
    const Reals table = drawn(heads ? Extents{6, 2, 3} : Extents{6, 3});
    const Reals upstream = drawn(heads ? Extents{4, 2, 3} : Extents{4, 3});
    const Reals weights = drawn(heads ? Extents{7, 2} : Extents{7});
    const auto check = [&](const Indices& ids, Bag bag) {
      expect_slopes(embedding_bag_weights_backward(table, ids, lists_, upstream, bag), weights, upstream,
                    [&](const Reals& x) { return embedding_bag(table, ids, lists_, x, bag); });
    };
    for (const bool mean : {false, true}) {
      check(indices_, {.mean = mean});
      check(indices_, {.mean = mean, .padding_index = 1});
      check(padded, {.mean = mean, .padding_index = -1});
    }
  }
}

// These and the next are the manual's recipes.
TEST_F(Gradient, OfALookedUpDotProduct) {
  const Reals table = drawn({6, 3}), per_list = drawn({4, 3}), per_row = drawn({7});
  expect_slopes(in_full(embedding_bag_backward(table, indices_, lists_, per_row, per_list), table), table, per_row,
                [&](const Reals& x) { return embedding_dot(x, indices_, lists_, per_list); });
  expect_slopes(embedding_bag(table, indices_, lists_, per_row), per_list, per_row,
                [&](const Reals& x) { return embedding_dot(table, indices_, lists_, x); });
}

TEST_F(Gradient, OfMatrixProducts) {
  const Reals values = drawn({7, 3}), matrices = drawn({4, 3, 2}), shared = drawn({3, 2}), upstream = drawn({7, 2});
  const Reals transposed = xt::transpose(matrices, {0, 2, 1});
  expect_slopes(jagged_dense_bmm(upstream, lists_, transposed), values, upstream,
                [&](const Reals& x) { return jagged_dense_bmm(x, lists_, matrices); });
  const Reals of_each = jagged_jagged_bmm(values, upstream, lists_);
  const auto forward = [&](const Reals& x) { return jagged_dense_bmm(values, lists_, x); };
  expect_slopes(of_each, matrices, upstream, forward);
  expect_slopes(reference::sum(of_each, 0), shared, upstream, forward);
}

TEST_F(Gradient, OfTheSoftmax) {
  const Reals values = drawn({7, 2}), upstream = drawn({7, 2});
  expect_slopes(jagged_softmax_backward(jagged_softmax(values, lists_), upstream, lists_), values, upstream,
                [&](const Reals& x) { return jagged_softmax(x, lists_); });
}

}  // namespace
}  // namespace reference
