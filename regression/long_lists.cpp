// Lists that take many teams, at the sizes that users get. The properties reach the same code with smaller tiles.

#include <algorithm>
#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "regression/views.hpp"
#include "testing/random.hpp"

namespace regression {
namespace {

using Kokkos::View;
using Index = std::int64_t;

template <class T>
using Matrix = View<T**, Kokkos::LayoutRight>;

// Small whole numbers, so that there are ties and every sum is exact.
Values whole_numbers(Index count, Index below) {
  testbed::Random random(1);
  Values values(count);
  for (double& value : values) value = static_cast<double>(random.below(2 * below) - below);
  return values;
}

// The first k rows of each list, largest first.
Values top_rows(const Values& values, const Values& lengths, Index k) {
  Values result;
  for (double first = 0; const double length : lengths) {
    Values rows(static_cast<std::size_t>(length));
    std::iota(rows.begin(), rows.end(), first);
    const auto value = [&](double row) { return values[static_cast<std::size_t>(row)]; };
    std::ranges::stable_sort(rows, std::greater(), value);
    result.insert(result.end(), rows.begin(), rows.begin() + std::min(k, std::ssize(rows)));
    first += length;
  }
  return result;
}

template <class T>
void expect_orders(Index below) {
  const Exec exec;
  const Values lengths = {1024, 1025, 0, 2048, 2049, 3, 4096, 4097, 37'000};
  const serrate::Offsets lists = lists_of(lengths);
  const Values values = whole_numbers(lists.total(), below);
  const View<T*> x = vector_of<T>(values);
  Values sorted = top_rows(values, lengths, lists.total());
  for (double& row : sorted) row = values[static_cast<std::size_t>(row)];
  on_each_path([&] {
    const View<T*> out("out", x.size());
    serrate::jagged_sort(exec, x, lists, out, {.descending = true});
    EXPECT_EQ(values_of(out), sorted);
    for (const Index k : {1, 100, 257, 1024, 1500}) {
      const serrate::Plan plan = serrate::jagged_top_k(exec, x, lists, k);
      const View<Index*> rows("rows", plan.offsets().total());
      plan.rows(exec, rows);
      EXPECT_EQ(values_of(rows), top_rows(values, lengths, k)) << "k is " << k;
    }
  });
}

TEST(LongLists, SortsAndSelectionsAreStableAcrossTeams) {
  expect_orders<float>(3000);
  expect_orders<std::int8_t>(100);
  expect_orders<Index>(1'000'000);
}

// So many pieces that 32 teams share the digits out, behind a list that shifts their numbers.
TEST(LongLists, ASortAddsUpTheCountsOfHundredsOfPieces) {
  constexpr Index kShort = 5000, kLong = 1'100'003;
  const serrate::Offsets lists = lists_of({kShort, 7, kLong});
  Values sorted = whole_numbers(lists.total(), 100);
  const View<std::int8_t*> x = vector_of<std::int8_t>(sorted);
  std::sort(sorted.begin(), sorted.begin() + kShort);
  std::sort(sorted.begin() + kShort, sorted.end() - kLong);
  std::sort(sorted.end() - kLong, sorted.end());
  on_each_path([&] {
    const View<std::int8_t*> out("out", x.size());
    serrate::jagged_sort(Exec(), x, lists, out);
    EXPECT_EQ(values_of(out), sorted);
  });
}

TEST(LongLists, AWideCumulativeSumJoinsHundredsOfTiles) {
  constexpr Index kRows = 40'000, kColumns = 32;
  const Values terms = whole_numbers(kRows * kColumns, 100);
  Values sums = terms;
  for (std::size_t i = kColumns; i < sums.size(); ++i) sums[i] += sums[i - kColumns];
  const auto x = filled(Matrix<float>("x", kRows, kColumns), terms);
  on_each_path([&] {
    const Matrix<float> out("out", kRows, kColumns);
    serrate::jagged_cumsum(Exec(), x, lists_of({kRows}), out);
    EXPECT_EQ(values_of(out), sums);
  });
}

TEST(LongLists, ASumJoinsItsPiecesOnEveryLevel) {
  constexpr Index kRows = 2'500'000;
  const View<float*> ones("ones", kRows), total("total", 1);
  Kokkos::deep_copy(ones, 1);
  for (const testbed::Path& path : testbed::paths()) {
    const testbed::Tuned small_tiles(path, {.stream = true});
    serrate::jagged_sum(Exec(), ones, lists_of({kRows}), total);
    EXPECT_EQ(values_of(total), Values{kRows}) << path;
  }
}

// Of a list's rows of `a` with those of `b`, to [M, P].
void add_transposed_product(const double* a, const double* b, Index rows, Index m, Index p, double* out) {
  for (Index row = 0; row < rows; ++row) {
    for (Index i = 0; i < m * p; ++i) out[i] += a[row * m + i / p] * b[row * p + i % p];
  }
}

TEST(LongLists, MatrixProductsSpanSeveralBlocks) {
  const Exec exec;
  constexpr Index kRows = 800, kM = 70, kP = 67, kFirst = 131;
  const serrate::Offsets lists = lists_of({kFirst, 0, kRows - kFirst});
  const Values a = whole_numbers(kRows * kM, 4), b = whole_numbers(kRows * kP, 3);
  Values products(3 * kM * kP);
  add_transposed_product(a.data(), b.data(), kFirst, kM, kP, products.data());
  add_transposed_product(&a[kFirst * kM], &b[kFirst * kP], kRows - kFirst, kM, kP, &products[2 * kM * kP]);
  Values rows(kRows * kP);
  for (Index i = 0; i < kRows * kP; ++i) {
    const double* matrix = &products[i / kP < kFirst ? 0 : 2 * kM * kP];
    for (Index k = 0; k < kM; ++k) rows[i] += a[i / kP * kM + k] * matrix[k * kP + i % kP];
  }
  const auto left = filled(View<float**, Kokkos::LayoutLeft>("a", kRows, kM), a);
  const auto right = filled(Matrix<float>("b", kRows, kP), b);
  on_each_path([&] {
    const View<float***> matrices("matrices", 3, kM, kP);
    const Matrix<float> out("out", kRows, kP);
    serrate::jagged_jagged_bmm(exec, left, right, lists, matrices);
    serrate::jagged_dense_bmm(exec, left, lists, matrices, out);
    EXPECT_EQ(values_of(matrices), products);
    EXPECT_EQ(values_of(out), rows);
  });
}

}  // namespace
}  // namespace regression
