// Results that are finite must stay so, and scratch must follow the rows that are used.

#include <gtest/gtest.h>

#include <serrate/serrate.hpp>

#include "testing/literal.hpp"

namespace regression {
namespace {

using namespace testbed;

TEST(ExtremeMagnitudes, EqualLargeValuesHaveNoVariance) {
  for_each_path([&](const auto& exec) {
    for (const bool skip_nan : {false, true}) {
      GuardedIn memory(exec);
      const auto x = input<float>(memory, {1000}, Numbers(1000, 1.1e37));
      serrate::var(exec, x, output<float>(memory, {}), {.skip_nan = skip_nan});
      EXPECT_EQ(difference(memory, {0}), "");
    }
  });
}

TEST(ExtremeMagnitudes, AttentionOverLargeRowsIsTheirMean) {
  for_each_path([&](const auto& exec) {
    for (const std::int64_t rows : {128, 1024}) {
      GuardedIn memory(exec);
      const auto values = input<float>(memory, {rows, 16}, Numbers(rows * 16, 0x1p126));
      const auto queries = input<float>(memory, {1, 16}, Numbers(16, 0));
      serrate::jagged_attention(exec, values, serrate::Offsets::uniform(exec, 1, rows), queries,
                                output<float>(memory, {1, 16}));
      EXPECT_EQ(difference(memory, Numbers(16, 0x1p126)), "");
    }
  });
}

// Views without strides stand for a column of 2^40 rows.
TEST(ExtremeMagnitudes, ListsFarIntoAColumnTakeLittleScratch) {
  constexpr std::int64_t kLast = std::int64_t{1} << 40;
  for_each_path([&]<class Exec>(const Exec& exec) {
    GuardedIn memory(exec);
    const serrate::Offsets lists(exec, input<std::int64_t*>(memory, {2}, {kLast - 2, kLast}));
    const auto table = input<float>(memory, {2, 1}, {5, 7});
    const auto per_list = input<float>(memory, {1, 1}, {3});
    const Kokkos::View<const int*, Kokkos::LayoutStride, typename Exec::memory_space> ones(
        input<int>(memory, {1}, {1}).data(), Kokkos::LayoutStride(kLast, 0));
    const auto out = output<float**>(memory, {3, 1});
    const auto row = [&](int i) { return Kokkos::subview(out, std::pair(i, i + 1), Kokkos::ALL); };
    serrate::jagged_attention(exec, table, ones, lists, per_list, row(0));
    serrate::embedding_bag(exec, table, ones, lists, row(1), {.padding_index = 0});
    EXPECT_EQ(serrate::embedding_bag_backward(exec, table, ones, lists, per_list, zeroed_integers(exec, 1), row(2)), 1);
    EXPECT_EQ(difference(memory, {7, 14, 6}), "");
  });
}

}  // namespace
}  // namespace regression
