// The checks that a program gets only without NDEBUG. They are the host's. nvcc takes no lambda in a test's own body.

#ifdef NDEBUG
#error "This file tests what happens without NDEBUG."
#endif

#include <gmock/gmock.h>

#include "regression/errors.hpp"
#include "regression/views.hpp"

namespace regression {

using Index = std::int64_t;
using Kokkos::View;
using testing::ElementsAre;

struct WithoutNdebug : testing::Test {
  void SetUp() override {
    if (!std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>) GTEST_SKIP() << "only the host has these checks";
  }
};

template <class Reducer>
Values maxima(const serrate::Offsets& lists, const View<float*>& x) {
  const View<float*> out("out", lists.size());
  serrate::jagged_reduce<Reducer>(
      Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index row, float& most) { most = Kokkos::max(most, x(row)); }, out);
  return values_of(out);
}

TEST_F(WithoutNdebug, AMaximumWithoutItsReducerIsWrongAtOnce) {
  const serrate::Offsets lists = lists_of({2, 0, 2, 1});
  const auto x = vector_of<float>({5, 4, 3, 7, 6});
  on_each_path([&] {
    EXPECT_THAT(maxima<void>(lists, x), ElementsAre(5 + 4, 0, 3 + 7, 6));
    EXPECT_THAT(maxima<Kokkos::Max<float>>(lists, x), ElementsAre(5, Kokkos::reduction_identity<float>::max(), 7, 6));
  });
}

template <class Reducer>
Values running_maxima(const serrate::Offsets& lists, const View<float*>& x) {
  const View<float*> out("out", x.size());
  serrate::jagged_scan<Reducer>(
      Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index row, float& most, bool is_final) {
        most = Kokkos::max(most, x(row));
        if (is_final) out(row) = most;
      });
  return values_of(out);
}

// Only the third piece of a scan starts from a join of two results.
TEST_F(WithoutNdebug, AScanWithAnotherJoinIsWrongAtOnce) {
  const serrate::Offsets lists = lists_of({4});
  const auto x = vector_of<float>({2, 5, 1, 4});
  on_each_path([&] {
    EXPECT_THAT(running_maxima<Kokkos::Max<float>>(lists, x), ElementsAre(2, 5, 5, 5));
    EXPECT_THAT(running_maxima<Kokkos::Sum<float>>(lists, x), testing::Not(ElementsAre(2, 5, 5, 5)));
  });
}

TEST_F(WithoutNdebug, AChangeBetweenTheEndsOfTheOffsetsThrows) {
  const auto values = vector_of<float>({1, 2, 3, 4, 5, 6});
  for (const Values& changed : {Values{0, 4, 2, 6}, Values{0, 9, 4, 6}, Values{0, 0, 1, 6}}) {
    const auto row_map = vector_of<int>({0, 2, 4, 6});
    const serrate::Offsets lists(Exec(), row_map);
    filled(row_map, changed);
    on_each_path([&] {
      EXPECT_THAT([&] { serrate::jagged_sum(Exec(), values, lists, View<float*>("out", 3)); },
                  fails_with("after the last change"));
      EXPECT_THAT([&] { maxima<Kokkos::Max<float>>(lists, values); }, fails_with("after the last change"));
    });
  }
}

}  // namespace regression
