// A million terms for one index. One by one in float, terms of 0.1 add up to 100958.3, as JAX's users found (18440).

#include <algorithm>
#include <functional>

#include <gmock/gmock.h>

#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using serrate::half;
using testing::DoubleNear;
using testing::Each;

template <class T>
using Strided = View<T**, Kokkos::LayoutStride>;

struct CommonIndex : testing::Test {
  static constexpr int kTerms = 1'000'000;
  static constexpr double kRoundings = 672;  // the bound of `sum` for so many

  template <class T, class Layout = Kokkos::LayoutRight>
  static Strided<T> tenths(int columns) {
    const View<T**, Layout> terms("terms", kTerms, columns);
    Kokkos::deep_copy(View<T*>(terms.data(), terms.span()), T(0.1F));
    return terms;
  }

  // `add` returns the sums. They are right on each path, and have the same bits with any number of threads.
  static void expect_sums(const std::function<Values()>& add, double term = 0.1F, double unit = 0x1p-24) {
    on_each_path([&] {
      const Values sums = add();
      EXPECT_THAT(sums, Each(DoubleNear(kTerms * term, kTerms * term * kRoundings * unit)));
      const testbed::Tuned split(testbed::current_path(), {.chunks = 5});
      EXPECT_EQ(add(), sums);
    });
  }

  Exec exec;
  View<int*> zeros{"zeros", kTerms};
};

TEST_F(CommonIndex, Bincount) {
  const auto first_of_bins = [&](const auto& weights, int bins) {
    const View<float*> out("out", bins);
    serrate::bincount(exec, zeros, Kokkos::subview(weights, Kokkos::ALL, 0), out);
    return values_of(Kokkos::subview(out, std::pair(0, 1)));
  };
  const Strided<float> floats = tenths<float>(1);
  const Strided<half> halves = tenths<half>(1);
  expect_sums([&] { return first_of_bins(floats, 1); });
  expect_sums([&] { return first_of_bins(floats, kTerms); });
  expect_sums([&] { return first_of_bins(halves, 1); }, static_cast<float>(half(0.1F)));
}

// So few of the bins occur that their uses are counted in a hash table.
TEST_F(CommonIndex, AmongRareOnesInAFarLargerOut) {
  constexpr int kCommon = 50'000, kBins = 10'000'000;
  const View<int*> ids("ids", 2 * kCommon);
  const auto on_host = Kokkos::create_mirror_view(ids);
  for (int i = 0; i < 2 * kCommon; ++i) on_host(i) = i % 2 == 0 ? 0 : i;
  Kokkos::deep_copy(ids, on_host);
  const View<float*> weights("weights", ids.size()), out("out", kBins);
  Kokkos::deep_copy(weights, 0.1F);
  on_each_path([&] {
    serrate::bincount(exec, ids, weights, out);
    const Values sums = values_of(Kokkos::subview(out, std::pair(0, 2 * kCommon)));
    EXPECT_THAT(sums[0], DoubleNear(kCommon * 0.1, kCommon * 0.1 * kRoundings * 0x1p-24));
    EXPECT_EQ(std::ranges::count(sums, double{0.1F}), kCommon);
  });
}

TEST_F(CommonIndex, IndexAdd) {
  for (const Strided<float>& values : {tenths<float>(1), tenths<float>(3), tenths<float, Kokkos::LayoutLeft>(2)}) {
    expect_sums([&] {
      const View<float**> out("out", 1, values.extent(1));
      serrate::index_add(exec, values, zeros, out);
      return values_of(out);
    });
  }
}

TEST_F(CommonIndex, IndexAddOfDoublesAlongTheLastAxis) {
  const View<double**, Kokkos::LayoutRight> values("values", 2, kTerms);
  Kokkos::deep_copy(values, 0.1);
  const auto add = [&] {
    const View<double**> out("out", 2, 1);
    serrate::index_add(exec, values, zeros, out, {.axis = 1});
    return values_of(out);
  };
  expect_sums(add, 0.1, 0x1p-53);
}

TEST_F(CommonIndex, JaggedIndexAdd) {
  const serrate::Plan plan = serrate::jagged_select(exec, lists_of({1}), zeros);
  const Strided<float> values = tenths<float>(1);
  expect_sums([&] {
    const View<float**> out("out", 1, 1);
    serrate::jagged_index_add(exec, plan, values, out);
    return values_of(out);
  });
}

TEST_F(CommonIndex, TheGradientOfAMaximum) {
  const auto bags = serrate::Offsets::uniform(exec, kTerms, 1);
  const Strided<float> gradient = tenths<float>(1);
  expect_sums([&] {
    const View<float**> table("table", 1, 1), rows("rows", 1, 1);
    const View<int*> ids("ids", 1);
    EXPECT_EQ(serrate::embedding_bag_backward(exec, table, zeros, bags, gradient, ids, rows, {.max = true}), 1);
    return values_of(rows);
  });
}

}  // namespace
}  // namespace regression
