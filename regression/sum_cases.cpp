// Signs of zero, order and precision in sums, and scalars and outputs wider than their 16-bit Views.

#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "examples/attention.hpp"
#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using serrate::bfloat16;
using serrate::half;
using testing::Each;
using testing::ElementsAre;

template <class T>
using Matrix = View<T**, Kokkos::LayoutRight>;

serrate::Offsets one_list(std::size_t length) {
  return serrate::Offsets::from_lengths(Exec(), vector_of<int>({static_cast<double>(length)}));
}

Values cumsum_of(const Values& terms, int columns = 1) {
  const Matrix<float> x = filled(Matrix<float>("x", terms.size() / columns, columns), terms);
  serrate::jagged_cumsum(Exec(), x, one_list(x.extent(0)), x);
  return values_of(x);
}

MATCHER(IsMinusZero, "") { return arg == 0 && std::signbit(arg); }

TEST(Sums, ACumulativeSumNeverFallsAndIgnoresZeros) {
  Values weights(300'000);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = i % 7 < 3 ? 0 : std::pow(0.1, i * i % 11);
  on_each_path([&] {
    const Values few = cumsum_of({0.1, 0.1, 0.7, 0});
    EXPECT_EQ(few[3], few[2]);
    for (const int columns : {1, 3}) {
      const Values sums = cumsum_of(weights, columns);
      for (std::size_t i = columns; i < sums.size(); ++i) {
        const double before = sums[i - columns];
        ASSERT_TRUE(weights[i] == 0 ? sums[i] == before : sums[i] >= before)
            << "at " << i << " of " << columns << " columns";
      }
    }
  });
}

TEST(Sums, NegativeZerosAddUpToNegativeZero) {
  const Exec exec;
  on_each_path([&] {
    EXPECT_THAT(cumsum_of({-0.0, -0.0, 3}), ElementsAre(IsMinusZero(), IsMinusZero(), 3));
    for (const int rows : {3, 20'001}) {
      const auto lists = one_list(rows);
      const auto zeros = filled(Matrix<float>("zeros", rows, 3), Values(3 * rows, -0.0));
      const auto ones = filled(Matrix<float>("ones", rows, 3), Values(3 * rows, 1));
      const View<float> total("total");
      const Matrix<float> pooled("pooled", 1, 3);
      const View<float*> dots("dots", rows);
      const View<float***> products("products", 1, 3, 3);
      serrate::sum(exec, zeros, total);
      serrate::jagged_pool(exec, zeros, lists, Kokkos::subview(ones, Kokkos::ALL, 0), pooled);
      serrate::jagged_dot(exec, zeros, lists, Kokkos::subview(ones, std::pair(0, 1), Kokkos::ALL), dots);
      serrate::jagged_jagged_bmm(exec, zeros, ones, lists, products);
      for (const Values& sums :
           {values_of(total), values_of(pooled), values_of(dots), values_of(products), cumsum_of(Values(rows, -0.0))}) {
        EXPECT_THAT(sums, Each(IsMinusZero()));
      }
    }
  });
}

TEST(Sums, SixteenBitArithmeticTakesItsScalarInFloat) {
  const Exec exec;
  const View<half*> out("out", 1);
  const auto result = [&] { return static_cast<float>(values_of(out)[0]); };
  on_each_path([&] {
    serrate::div(exec, vector_of<half>({2000}), 131072, out);
    EXPECT_EQ(result(), 0.015258789F);
    serrate::mul(exec, 128000, vector_of<half>({0x1p-8}), out);
    EXPECT_EQ(result(), 500);
    serrate::mul(exec, vector_of<half>({49152}), 1e-8, out);
    EXPECT_NEAR(result(), 0.00049162, 1e-8);
    serrate::sub(exec, 70000, vector_of<half>({60000}), out);
    EXPECT_EQ(result(), 10000);
    serrate::div(exec, 1e6, 1e5, out);
    EXPECT_EQ(result(), 10);
  });
}

TEST(Sums, ScoresOfSixteenBitRowsMayStayFloat) {
  const Exec exec;
  const auto lists = one_list(2);
  const auto rows = filled(Matrix<bfloat16>("rows", 2, 2), {16, 0, 16, 1});
  const auto query = filled(Matrix<bfloat16>("query", 1, 2), {8, 0.5});
  const View<float*> weights("weights", 2);
  const Matrix<bfloat16> pooled("pooled", 1, 2);
  on_each_path([&] {
    serrate::jagged_dot(exec, rows, lists, query, weights);
    EXPECT_THAT(values_of(weights), ElementsAre(128, 128.5));
    serrate::jagged_softmax(exec, weights, lists, weights);
    serrate::jagged_pool(exec, rows, lists, weights, pooled);
    const auto expected = ElementsAre(16, static_cast<float>(bfloat16(0.622F)));
    EXPECT_THAT(values_of(pooled), expected);
    const Matrix<bfloat16> attended("attended", 1, 2);
    attend(exec, rows, vector_of<std::int64_t>({0, 1}), lists, query, attended);
    EXPECT_THAT(values_of(attended), expected);
  });
}

// Where most lists are empty, the queries of the others are copied.
TEST(Sums, OneQueryMayStandForAllLists) {
  constexpr std::size_t kLists = 256, kWidth = 32;
  Values lengths(kLists), query(kWidth), scores(16), attended(kLists * kWidth);
  const Matrix<float> rows("rows", 16, kWidth), out("out", kLists, kWidth);
  Values elements(rows.size());
  for (std::size_t c = 0; c < kWidth; ++c) query[c] = 200.0 * static_cast<double>(c);
  for (std::size_t row = 0; row < 16; ++row) {
    elements[row * kWidth + row] = 1;
    scores[row] = query[row];
    ++lengths[row / 2 * 30];
    attended[row / 2 * 30 * kWidth + row] = static_cast<double>(row % 2);
  }
  filled(rows, elements);
  const auto one = vector_of<float>(query);
  const Kokkos::View<float**, Kokkos::LayoutStride> queries(one.data(), Kokkos::LayoutStride(kLists, 0, kWidth, 1));
  const View<float*> dots("dots", 16);
  on_each_path([&] {
    serrate::jagged_dot(Exec(), rows, lists_of(lengths), queries, dots);
    EXPECT_EQ(values_of(dots), scores);
    serrate::jagged_attention(Exec(), rows, lists_of(lengths), queries, out);
    EXPECT_EQ(values_of(out), attended);
  });
}

// The windows are as far apart as one of the host's two strips is wide, so that strip alone looks packed.
TEST(Sums, CumulativeSumsGoDownOverlappingWindows) {
  constexpr std::size_t kWindows = 200, kWidth = 1000, kHop = 496;
  const auto ones = vector_of<double>(Values(kWindows * kHop + kWidth, 1));
  const View<double**, Kokkos::LayoutStride> windows(ones.data(), Kokkos::LayoutStride(kWindows, kHop, kWidth, 1));
  Values expected;
  for (std::size_t window = 1; window <= kWindows; ++window)
    expected.insert(expected.end(), kWidth, static_cast<double>(window));
  on_each_path([&] {
    const Matrix<double> out("out", kWindows, kWidth);
    serrate::cumsum(Exec(), windows, out);
    EXPECT_EQ(values_of(out), expected);
  });
}

// One by one, a float sum of these would be nearly 1% too large.
TEST(Sums, TheGradientOfACommonIdKeepsItsDigits) {
  constexpr std::size_t kUses = 1 << 20;
  const View<int*> indices("indices", kUses), ids("ids", 1);
  const auto gradient = filled(Matrix<float>("gradient", 1, 2), {0.1, -0.1});
  const Matrix<float> rows("rows", 1, 2);
  for (const std::size_t table_rows : {std::size_t{1}, kUses}) {
    const Matrix<float> table("table", table_rows, 2);
    on_each_path([&] {
      EXPECT_EQ(serrate::embedding_bag_backward(Exec(), table, indices, one_list(kUses), gradient, ids, rows), 1);
      EXPECT_THAT(values_of(rows), ElementsAre(testing::DoubleNear(104857.6, 4), testing::DoubleNear(-104857.6, 4)));
    });
  }
}

}  // namespace
}  // namespace regression
