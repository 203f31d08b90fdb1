// Sums whose total fits their type, although a partial sum does not. Only the host can tell of those.

#include <algorithm>
#include <limits>

#include <gmock/gmock.h>

#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using testing::ElementsAre;

// Twice this overflows.
template <class T>
constexpr double kHalfTheRange = std::is_same_v<T, double> ? 0x1p1023 : 0x1p127;

template <class T>
class PartialSums : public testing::Test {
 protected:
  void SetUp() override {
    if (testbed::on_device()) GTEST_SKIP() << "a device has no overflow flag";
  }

  static constexpr double kBig = kHalfTheRange<T>;

  // In any order of additions, some partial sum overflows. The total is kBig.
  static Values terms() {
    Values all(129, kBig);
    all.resize(257, -kBig);
    return all;
  }
  static View<T**> column_of(const Values& values) { return matrix_of<T>(values.size(), 1, values); }
};

using OverflowingTypes = testing::Types<float, double, serrate::bfloat16>;
TYPED_TEST_SUITE(PartialSums, OverflowingTypes, );

TYPED_TEST(PartialSums, OfReductions) {
  using T = TypeParam;
  const double big = this->kBig, infinity = std::numeric_limits<double>::infinity();
  const auto x = vector_of<T>(this->terms()), pairs = vector_of<T>({big, big, 1, 2});
  const View<T*> one("one", 1), two("two", 2);
  on_each_path_and_in_pieces([&] {
    serrate::sum(Exec(), x, one);
    EXPECT_THAT(values_of(one), ElementsAre(big));
    serrate::jagged_sum(Exec(), x, lists_of({257}), one, {.skip_nan = true});
    EXPECT_THAT(values_of(one), ElementsAre(big));
    serrate::jagged_mean(Exec(), pairs, lists_of({2, 2}), two);
    EXPECT_THAT(values_of(two), ElementsAre(big, 1.5));
    serrate::jagged_sum(Exec(), pairs, lists_of({2, 2}), two);
    EXPECT_THAT(values_of(two), ElementsAre(infinity, 3));
    serrate::bincount(Exec(), vector_of<int>(Values(257, 0)), x, one);
    EXPECT_THAT(values_of(one), ElementsAre(big));
  });
}

TYPED_TEST(PartialSums, OfScans) {
  using T = TypeParam;
  const double big = this->kBig, infinity = std::numeric_limits<double>::infinity();
  const auto x = vector_of<T>({big, big, -big, -big, 7}), out = vector_of<T>({9, 9, 9, 9, 9});
  on_each_path_and_in_pieces([&] {
    serrate::jagged_cumsum(Exec(), x, lists_of({4, 1}).slice(Exec(), 0, 1), out);
    EXPECT_THAT(values_of(out), ElementsAre(big, infinity, big, 0, 9));
    const View<T*> gradients("gradients", 2);
    serrate::jagged_softmax_backward(Exec(), vector_of<T>({0.25, 0.75}), vector_of<T>({1.5 * big, -1.5 * big}),
                                     lists_of({2}), gradients);
    EXPECT_THAT(values_of(gradients), ElementsAre(0.5625 * big, -0.5625 * big));
  });
}

TYPED_TEST(PartialSums, OfProducts) {
  using T = TypeParam;
  const double big = this->kBig;
  const Values ones(257, 1);
  const auto column = this->column_of(this->terms());
  const auto row = matrix_of<T>(1, 257, this->terms());
  const serrate::Offsets all = lists_of({257}), single = lists_of({1});
  const auto same_id = vector_of<int>(Values(257, 0));
  const View<T**> out("out", 1, 1);
  const View<T*> score("score", 1);
  on_each_path_and_in_pieces([&] {
    const auto expect_big = [&](const auto& result) {
      EXPECT_THAT(values_of(result), ElementsAre(big));
      filled(result, {0});
    };
    serrate::jagged_pool(Exec(), column, all, vector_of<T>(ones), out);
    expect_big(out);
    serrate::embedding_bag(Exec(), this->column_of({big}), same_id, all, out, {.mean = true});
    expect_big(out);
    serrate::jagged_dot(Exec(), row, single, matrix_of<T>(1, 257, ones), score);
    expect_big(score);
    serrate::jagged_dense_bmm(Exec(), row, single, this->column_of(ones), out);
    expect_big(out);
    serrate::jagged_jagged_bmm(Exec(), column, this->column_of(ones), all, out);
    expect_big(out);
    for (const bool max : {false, true}) {
      EXPECT_EQ(serrate::embedding_bag_backward(Exec(), this->column_of({1}), same_id, lists_of(ones), column,
                                                View<int*>("ids", 1), out, {.max = max}),
                1);
      expect_big(out);
    }
  });
}

TYPED_TEST(PartialSums, OfOpsThatAreMadeOfProducts) {
  using T = TypeParam;
  const double big = this->kBig;
  constexpr std::size_t kColumns = 32;
  Values row(kColumns, big), query(kColumns, 1);
  std::fill_n(query.begin(), kColumns / 2, -1);
  const View<T**> attended("attended", 1, kColumns);
  const View<T*> of_weights("of_weights", 4);
  on_each_path_and_in_pieces([&] {
    serrate::jagged_attention(Exec(), matrix_of<T>(1, kColumns, row), lists_of({1}), matrix_of<T>(1, kColumns, query),
                              attended, {.scale = 0});
    EXPECT_EQ(values_of(attended), row);
    serrate::embedding_bag_weights_backward(Exec(), matrix_of<T>(1, 2, {big, big}), vector_of<int>({0, 0, 0, 0}),
                                            lists_of({4}), matrix_of<T>(1, 2, {1, 1}), of_weights, {.mean = true});
    EXPECT_EQ(values_of(of_weights), Values(4, big / 2));
  });
}

}  // namespace
}  // namespace regression
