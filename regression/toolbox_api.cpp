// The public templates of the arithmetic, the reductions and the per-list ops, with real Views.

#include <limits>

#include <gmock/gmock.h>

#include "regression/errors.hpp"
#include "regression/views.hpp"

namespace regression {

using Kokkos::View;
using Index = std::int64_t;

struct Describe {
  View<Index*> out;
  KOKKOS_FUNCTION void operator()(Index list, Index position, Index row) const { out(row) += 1000 * list + position; }
};

namespace {

using serrate::Offsets;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// What f writes into a new vector.
template <class T, class F>
Values written(std::size_t size, F f) {
  const View<T*> out("out", size);
  f(out);
  return values_of(out);
}

Values entries_of(const Offsets& lists) { return values_of(lists.view<Index, Exec::memory_space>()); }

// [[3, 1, 2], [], [5, 4]], after one row that is in no list.
struct Toolbox : testing::Test {
  Exec exec;
  View<float*> x = vector_of<float>({9, 3, 1, 2, 5, 4});
  Offsets lists{exec, vector_of<int>({1, 4, 4, 6})};

  Values applied(const serrate::Plan& plan) const {
    return written<float>(plan.offsets().total(), [&](const auto& out) { serrate::jagged_apply(exec, plan, x, out); });
  }
};

TEST_F(Toolbox, OperandsAreViewsOrScalarsOnEitherSide) {
  const View<float**> table("table", 2, 6);
  serrate::mul(exec, filled(View<float**>("column", 2, 1), {1, 10}), x, table);
  EXPECT_THAT(values_of(table), ElementsAre(9, 3, 1, 2, 5, 4, 90, 30, 10, 20, 50, 40));
  EXPECT_THAT(written<float>(6, [&](const auto& out) { serrate::sub(exec, 10, x, out); }),
              ElementsAre(1, 7, 9, 8, 5, 6));
  EXPECT_THAT(written<float>(6, [&](const auto& out) { serrate::clamp(exec, x, 2, 4.5, out); }),
              ElementsAre(4.5, 3, 2, 2, 4.5, 4));
  const View<bool*> low("low", 6), high("high", 6);
  serrate::less(exec, x, 3, low);
  serrate::less_equal(exec, 5, x, high);
  serrate::logical_or(exec, low, high, low);
  serrate::logical_not(exec, low, low);
  EXPECT_THAT(written<float>(6, [&](const auto& out) { serrate::where(exec, low, x, -1, out); }),
              ElementsAre(-1, 3, -1, -1, -1, 4));
  EXPECT_THAT([&] { serrate::add(exec, x, vector_of<float>({1, 2}), x); },
              fails_with("serrate::add: b of shape (2) does not broadcast"));
}

TEST_F(Toolbox, CastSaturatesAndTakesNaNToZero) {
  const auto floats = vector_of<float>({-1e30, -128.9, -0.9, 127.9, 300, kInfinity, std::nan("")});
  on_each_path([&] {
    EXPECT_THAT(written<std::int8_t>(7, [&](const auto& out) { serrate::cast(exec, floats, out); }),
                ElementsAre(-128, -128, 0, 127, 127, 127, 0));
    EXPECT_THAT(written<unsigned>(7, [&](const auto& out) { serrate::cast(exec, floats, out); }),
                ElementsAre(0, 0, 0, 127, 300, 4294967295, 0));
  });
}

TEST_F(Toolbox, Reductions) {
  const auto table = filled(View<int**>("table", 2, 3), {1, 7, 7, 4, 5, 6});
  EXPECT_THAT(written<Index>(3, [&](const auto& out) { serrate::sum(exec, table, out, {.axis = 0}); }),
              ElementsAre(5, 12, 13));
  const View<Index> position("position");
  serrate::argmax(exec, table, position);
  EXPECT_THAT(values_of(position), ElementsAre(1));
  EXPECT_THAT([&] { serrate::min(exec, View<float*>("none", 0), View<float>("least")); },
              fails_with("axis 0 of x is empty"));

  EXPECT_THAT(written<float>(3, [&](const auto& out) { serrate::jagged_mean(exec, x, lists, out); }),
              ElementsAre(2, testing::IsNan(), 4.5));
  EXPECT_THAT(written<float>(3, [&](const auto& out) { serrate::jagged_max(exec, x, lists, out); }),
              ElementsAre(3, -kInfinity, 5));
  EXPECT_THAT(written<float>(3, [&](const auto& out) { serrate::jagged_min(exec, x, lists, out, {.empty = -7}); }),
              ElementsAre(1, -7, 4));
  const View<Index*> positions("positions", 3);
  serrate::jagged_argmin(exec, x, lists, positions);
  EXPECT_THAT(values_of(positions), ElementsAre(1, -1, 1));
  EXPECT_THAT(written<float>(3, [&](const auto& out) { serrate::jagged_take(exec, x, lists, positions, out, 0.5); }),
              ElementsAre(1, 0.5, 4));
}

TEST_F(Toolbox, AllOverRunsThatDoNotMerge) {
  const View<bool**, Kokkos::LayoutRight> mask("mask", 70'000, 4);
  Kokkos::deep_copy(mask, true);
  on_each_path([&] {
    const View<bool> result("result");
    serrate::all(exec, Kokkos::subview(mask, Kokkos::ALL, std::pair(0, 3)), result);
    EXPECT_THAT(values_of(result), ElementsAre(1));
  });
}

TEST_F(Toolbox, AnEmptyDenseViewIsNeverRead) {
  const View<float**, Kokkos::LayoutStride> empty(static_cast<float*>(nullptr), Kokkos::LayoutStride(100, 1, 0, 1));
  const Offsets ones = Offsets::from_lengths(exec, vector_of<int>(Values(100, 1)));
  on_each_path([&] {
    const auto values = vector_of<float>(Values(100, 7));
    serrate::dense_to_jagged(exec, empty, ones, values, {.side = serrate::Side::left, .keep = serrate::Keep::head});
    EXPECT_EQ(values_of(values), Values(100, 0));
  });
}

TEST_F(Toolbox, Scatters) {
  const auto indices = vector_of<int>({0, 5, 0});
  serrate::index_add(exec, vector_of<float>({10, 20, 30}), indices, x);
  EXPECT_THAT(values_of(x), ElementsAre(49, 3, 1, 2, 5, 24));
  serrate::put_along_axis(exec, 0, indices, x);
  EXPECT_THAT(values_of(x), ElementsAre(0, 3, 1, 2, 5, 0));
}

TEST_F(Toolbox, ScansAndProducts) {
  EXPECT_THAT(written<float>(6, [&](const auto& out) { serrate::jagged_cumsum(exec, x, lists, out); }),
              ElementsAre(0, 3, 4, 6, 5, 9));
  EXPECT_THAT(written<float>(6, [&](const auto& out) { serrate::jagged_log_softmax(exec, x, lists, out); }),
              Pointwise(DoubleNear(1e-5), Values{0, -0.407606, -2.407606, -1.407606, -0.313262, -1.313262}));
  const auto gradient = vector_of<float>({0, 1, 0, 0, 0, 1});
  EXPECT_THAT(
      written<float>(6, [&](const auto& out) { serrate::jagged_softmax_backward(exec, x, gradient, lists, out); }),
      ElementsAre(0, -6, -3, -6, -20, -12));
  const auto ids = vector_of<int>({99, 0, 0, 1, 2, 3});
  EXPECT_THAT(
      written<float>(3, [&](const auto& out) { serrate::embedding_bag(exec, x, ids, lists, out, {.mean = true}); }),
      ElementsAre(7, 0, 1.5));
  EXPECT_THAT(written<float>(3, [&](const auto& out) { serrate::embedding_bag(exec, x, ids, lists, gradient, out); }),
              ElementsAre(9, 0, 2));
  const View<float**> column(x.data(), 6, 1), product("product", 6, 1);
  const View<float**> factors(gradient.data() + 1, 3, 1);
  EXPECT_THAT(
      written<float>(6, [&](const auto& out) { serrate::embedding_dot(exec, column, ids, lists, factors, out); }),
      ElementsAre(0, 9, 9, 3, 0, 0));
  EXPECT_THAT(written<float>(3, [&](const auto& out) { serrate::jagged_pool(exec, x, lists, gradient, out); }),
              ElementsAre(3, 0, 4));
  const View<float***> squares("squares", 3, 1, 1);
  serrate::jagged_jagged_bmm(exec, column, column, lists, squares);
  serrate::jagged_dense_bmm(exec, column, lists, squares, product);
  EXPECT_THAT(values_of(product), ElementsAre(0, 42, 14, 28, 205, 164));
}

TEST_F(Toolbox, OnePlanMovesManyColumnsAndOutlivesItsLists) {
  const serrate::Plan plan =
      serrate::jagged_filter(exec, Offsets(exec, vector_of<int>({1, 4, 4, 6})), vector_of<bool>({1, 1, 0, 1, 0, 0}));
  EXPECT_THAT(entries_of(plan.offsets()), ElementsAre(0, 2, 2, 2));
  EXPECT_THAT(applied(plan), ElementsAre(3, 2));
  EXPECT_THAT(
      written<short>(
          2, [&](const auto& out) { serrate::jagged_apply(exec, plan, vector_of<short>({0, 1, 2, 3, 4, 5}), out); }),
      ElementsAre(1, 3));
  EXPECT_THAT([&] { serrate::jagged_apply(exec, plan, vector_of<float>({1}), x); },
              fails_with("end at row 6, but values has 1 rows"));
}

TEST_F(Toolbox, Plans) {
  EXPECT_THAT(applied(serrate::jagged_head(exec, lists, 1)), ElementsAre(3, 5));
  EXPECT_THAT(applied(serrate::jagged_tail(exec, lists, 2)), ElementsAre(1, 2, 5, 4));
  EXPECT_THAT(applied(serrate::jagged_tail(exec, lists, 0)), ElementsAre());
  EXPECT_THAT(applied(serrate::jagged_tail(exec, lists, INT64_MAX)), ElementsAre(3, 1, 2, 5, 4));
  EXPECT_THAT(applied(serrate::jagged_window(exec, lists, vector_of<int>({1, 0, -1}), 1)), ElementsAre(1, 4));
  EXPECT_THAT(applied(serrate::jagged_top_k(exec, x, lists, 2)), ElementsAre(3, 2, 5, 4));
  EXPECT_THAT(applied(serrate::jagged_select(exec, lists, vector_of<bool>({0, 1, 1}))), ElementsAre(5, 4));
  const serrate::Plan twice = serrate::jagged_select(exec, lists, vector_of<int>({2, 2}));
  EXPECT_THAT(
      written<int>(
          6, [&](const auto& out) { serrate::jagged_index_add(exec, twice, vector_of<int>({1, 2, 10, 20}), out); }),
      ElementsAre(0, 0, 0, 0, 11, 22));
  EXPECT_THAT([&] { serrate::jagged_tail(exec, lists, -1); }, fails_with("serrate::jagged_tail: length is -1"));

  const Offsets ones = Offsets::from_lengths(exec, vector_of<int>({1, 1, 1}));
  const serrate::Concatenation joined = serrate::jagged_concat(exec, lists, ones);
  EXPECT_THAT(entries_of(joined.offsets()), ElementsAre(0, 4, 5, 8));
  EXPECT_THAT(
      written<float>(
          8, [&](const auto& out) { serrate::jagged_apply(exec, joined, x, vector_of<float>({9, 3, 1}), out); }),
      ElementsAre(3, 1, 2, 9, 3, 5, 4, 1));
  EXPECT_THAT(values_of(serrate::jagged_pairs(exec, lists).second), ElementsAre(2, 3, 3, 5));
  const auto crossed = serrate::jagged_cross(exec, lists, ones);
  EXPECT_THAT(values_of(crossed.first), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(values_of(crossed.second), ElementsAre(0, 0, 0, 2, 2));
}

TEST_F(Toolbox, Elements) {
  EXPECT_THAT(
      written<float>(6, [&](const auto& out) { serrate::jagged_sort(exec, x, lists, out, {.descending = true}); }),
      ElementsAre(0, 3, 2, 1, 5, 4));
  const View<int*> order("order", 6);
  serrate::jagged_argsort(exec, x, lists, order);
  EXPECT_THAT(written<float>(6, [&](const auto& out) { serrate::jagged_take(exec, x, lists, order, lists, out); }),
              ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(
      written<int>(6, [&](const auto& out) { serrate::jagged_broadcast(exec, vector_of<int>({7, 8, 9}), lists, out); }),
      ElementsAre(0, 7, 7, 7, 9, 9));
  const View<float**> dense("dense", 3, 2);
  serrate::jagged_to_dense(exec, x, lists, dense, -1, {.side = serrate::Side::left, .keep = serrate::Keep::tail});
  EXPECT_THAT(values_of(dense), ElementsAre(1, 2, -1, -1, 5, 4));
}

TEST_F(Toolbox, PartsKeepTheirRowNumbers) {
  const std::vector<serrate::Part> parts = serrate::jagged_partition(exec, lists, 2);
  const Offsets second = lists.slice(exec, parts[1].first_list, parts[1].last_list);
  EXPECT_THAT(values_of(second.view<int, Exec::memory_space>()), ElementsAre(4, 4, 6));
  EXPECT_THAT(written<float>(2, [&](const auto& out) { serrate::jagged_sum(exec, x, second, out); }),
              ElementsAre(0, 9));
  EXPECT_THAT([&] { lists.slice(exec, 2, 4); }, fails_with("slice"));
  EXPECT_THAT([&] { serrate::jagged_partition(exec, lists, Index{1} << 40); }, fails_with("count is 1099511627776"));
}

TEST_F(Toolbox, ForEachMeetsEachElementOnce) {
  const Offsets skewed(exec, vector_of<int>({2, 2, 5, 5, 5, 700, 701, 830, 830}));
  const View<Index*> list("list", 833), expected("expected", 833);
  serrate::jagged_list_index(exec, skewed, list);
  serrate::jagged_local_index(exec, skewed, expected);
  serrate::mul(exec, list, 1000, list);
  serrate::add(exec, list, expected, expected);
  for (int chunks = 0; chunks < 8; ++chunks) {
    const testbed::Tuned tuned(testbed::paths()[0], {.chunks = chunks});
    EXPECT_EQ(written<Index>(833, [&](const auto& out) { serrate::jagged_for_each(exec, skewed, Describe{out}); }),
              values_of(expected));
  }
}

#ifdef KOKKOS_ENABLE_OPENMP
TEST(KnownFault, CallInsideAnOpenMPRegion_Kokkos7357) {
  const Kokkos::OpenMP exec;
  const View<Index*, Kokkos::HostSpace> x("x", 100'000), sums("sums", 2);
  for (Index i = 0; i < 100'000; ++i) x(i) = i;
  on_each_path([&] {
    Kokkos::deep_copy(sums, 0);
#pragma omp parallel for num_threads(2)
    for (int thread = 0; thread < 2; ++thread) serrate::sum(exec, x, View<Index, Kokkos::HostSpace>(&sums(thread)));
    EXPECT_EQ(sums(0), 4999950000);
    EXPECT_EQ(sums(1), 4999950000);
  });
}
#endif

}  // namespace
}  // namespace regression
