// Results that a plain loop loses to rounding, overflow or underflow, although they fit their type.

#include <cmath>
#include <limits>
#include <span>

#include <gmock/gmock.h>

#include "regression/views.hpp"

namespace regression {
namespace {

using Kokkos::View;
using serrate::bfloat16;
using serrate::half;
using testing::DoubleNear;
using testing::Each;

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// A zero must have the right sign too.
MATCHER_P2(IsWithin, expected, relative, "") {
  if (std::isnan(expected)) return std::isnan(arg);
  if (expected == 0 || std::isinf(expected)) return arg == expected && std::signbit(arg) == std::signbit(expected);
  return std::abs(arg - expected) <= relative * std::abs(expected);
}

Values repeated(const Values& values, std::size_t times) {
  Values all;
  for (std::size_t i = 0; i < times; ++i) all.insert(all.end(), values.begin(), values.end());
  return all;
}

Values followed_by(Values first, const Values& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Each kind of shape has kernels of its own.
struct Columns {
  std::size_t count;
  bool is_layout_left;
};
constexpr Columns kColumnKinds[] = {{1, false}, {3, false}, {3, true}, {20, false}};

template <class T>
using Table = View<T**, Kokkos::LayoutStride>;

// Every column holds the values.
template <class T>
Table<T> table_of(const Values& values, Columns columns) {
  Values elements;
  for (const double value : values) elements.insert(elements.end(), columns.count, value);
  if (columns.is_layout_left) return filled(View<T**, Kokkos::LayoutLeft>("x", values.size(), columns.count), elements);
  return filled(View<T**, Kokkos::LayoutRight>("x", values.size(), columns.count), elements);
}

#define SERRATE_BOTH_FORMS(Name, op)                                                             \
  struct Name {                                                                                  \
    static void dense(const auto&... arguments) { serrate::op(Exec(), arguments...); }           \
    static void jagged(const auto&... arguments) { serrate::jagged_##op(Exec(), arguments...); } \
  }
SERRATE_BOTH_FORMS(Product, prod);
SERRATE_BOTH_FORMS(Variance, var);
SERRATE_BOTH_FORMS(Deviation, stddev);
SERRATE_BOTH_FORMS(LogSumExp, logsumexp);
#undef SERRATE_BOTH_FORMS

template <class Op, class T>
void expect_of_columns(const Values& x, Columns columns, bool skip_nan, const testing::Matcher<double>& is_right) {
  SCOPED_TRACE(testing::Message() << x.size() << " rows of " << columns.count << (skip_nan ? ", skipping NaN" : ""));
  const std::size_t list_count = x.size() < 100 ? 20 : 2;
  const serrate::Offsets lists = lists_of(Values(list_count, static_cast<double>(x.size())));
  const Table<T> one = table_of<T>(x, columns), several = table_of<T>(repeated(x, list_count), columns);
  on_each_path_and_in_pieces([&] {
    const View<T*> per_column("per_column", columns.count);
    const View<T**> per_list("per_list", list_count, columns.count);
    const View<T> of_all("of_all");
    Op::dense(one, per_column, serrate::ReduceOptions{.axis = 0, .skip_nan = skip_nan});
    Op::jagged(several, lists, per_list, serrate::ListReduceOptions{.skip_nan = skip_nan});
    EXPECT_THAT(values_of(per_column), Each(is_right));
    EXPECT_THAT(values_of(per_list), Each(is_right));
    if (columns.count > 1) return;
    Op::dense(one, of_all, serrate::ReduceOptions{.skip_nan = skip_nan});
    EXPECT_THAT(values_of(of_all), Each(is_right));
  });
}

// Along an axis, over all axes and per list, with and without a NaN to skip.
template <class Op, class T>
void expect_statistic(const Values& x, double expected, double relative = 0) {
  for (const Columns columns : kColumnKinds) {
    expect_of_columns<Op, T>(x, columns, false, IsWithin(expected, relative));
    expect_of_columns<Op, T>(followed_by({kNan}, x), columns, true, IsWithin(expected, relative));
  }
}

TEST(LostDigits, AProductWithAZeroFactorIsZero_TensorFlow126893) {
  const Values tens(999, 10);
  expect_statistic<Product, float>(followed_by({0}, tens), 0);
  expect_statistic<Product, float>(followed_by(tens, {-0.0}), -0.0);
  expect_statistic<Product, double>(followed_by(tens, {0}), 0);
  expect_statistic<Product, half>(followed_by(tens, {0}), 0);
}

TEST(LostDigits, AProductThatFitsIsRightInAnyOrder) {
  expect_statistic<Product, float>(repeated({1e10, 1e-10}, 16), 1, 4e-6);
  expect_statistic<Product, float>({0x1p100, 0x1p100, -3, 0x1p-100, 0x1p-100}, -3);
  expect_statistic<Product, float>({0x1p-149, 0x1p-149, 0x1p127, 0x1p127}, 0x1p-44);
  expect_statistic<Product, float>(followed_by(Values(600, 0x1p-100), Values(600, 0x1p100)), 1);
  expect_statistic<Product, double>({0x1p1000, 0x1p1000, 3, 0x1p-1000, 0x1p-1000}, 3);
  expect_statistic<Product, half>(followed_by(Values(40, 0x1p14), Values(40, 0x1p-14)), 1);
  expect_statistic<Product, bfloat16>({0x1p100, 0x1p100, 0x1p-100, 0x1p-100}, 1);
}

TEST(LostDigits, OnlyATrueZeroCancelsAnInfiniteFactor) {
  expect_statistic<Product, float>({1e-30, 1e-30, kInf}, kInf);
  expect_statistic<Product, float>({0, 2, kInf}, kNan);
  expect_statistic<Product, float>({1e30, -1e30}, -kInf);
}

TEST(LostDigits, SquaresMayLeaveTheRangeOfTheType_PyTorch180156) {
  expect_statistic<Deviation, float>({1e20, -1e20}, 1e20, 1e-6);
  expect_statistic<Deviation, float>({1e-24, 3e-24}, 1e-24, 1e-6);
  expect_statistic<Deviation, float>({3e38, -3e38}, 3e38, 1e-6);
  expect_statistic<Deviation, float>(repeated({1e20, -1e20}, 600), 1e20, 1e-4);
  expect_statistic<Deviation, bfloat16>({0x1p70, -0x1p70}, 0x1p70);
  expect_statistic<Deviation, bfloat16>({0x1p-80, 0x3p-80}, 0x1p-80);
  expect_statistic<Deviation, half>({60000, -60000}, 60000);
  expect_statistic<Deviation, double>({1e200, -1e200}, 1e200, 1e-14);
  expect_statistic<Deviation, double>({1e-200, 3e-200}, 1e-200, 1e-14);
}

TEST(LostDigits, AVarianceFitsAlthoughItsSumOfSquaresDoesNot) {
  expect_statistic<Variance, float>(repeated({1e19, -1e19}, 8), 1e38, 1e-5);
  expect_statistic<Variance, double>(repeated({1e154, -1e154}, 8), 1e308, 1e-14);
  expect_statistic<Variance, float>({1e20, -1e20}, kInf);
}

TEST(LostDigits, ALogSumExpNearZeroIsKept_SciPy18295) {
  expect_statistic<LogSumExp, float>({0, -20}, 2.0611536e-9, 1e-5);
  expect_statistic<LogSumExp, float>(followed_by(Values(1200, -30), {0}), 1200 * std::exp(-30.0), 2e-4);
  expect_statistic<LogSumExp, float>({0, 0, -20}, std::log(2.0), 1e-6);
  expect_statistic<LogSumExp, double>({-50, 0}, std::exp(-50.0), 1e-13);
  expect_statistic<LogSumExp, bfloat16>({0, -20}, 2.0611536e-9, 0x1p-8);
}

// At the place of the largest element.
template <class T>
void expect_log_softmax(const Values& x, std::size_t place, double expected, double relative) {
  const serrate::Offsets lists = lists_of(Values(3, static_cast<double>(x.size())));
  for (const Columns columns : kColumnKinds) {
    const Table<T> values = table_of<T>(repeated(x, 3), columns);
    on_each_path_and_in_pieces([&] {
      const View<T**> out("out", values.extent(0), columns.count);
      serrate::jagged_log_softmax(Exec(), values, lists, out);
      const Values found = values_of(out);
      for (std::size_t row = place; row < out.extent(0); row += x.size())
        EXPECT_THAT(std::span(&found[row * columns.count], columns.count), Each(IsWithin(expected, relative)));
    });
  }
}

TEST(LostDigits, ALogSoftmaxNearZeroIsKept) {
  expect_log_softmax<float>({0, -18, -18}, 0, -3.0459959e-8, 1e-5);
  expect_log_softmax<float>(followed_by(Values(1200, 70), {100}), 1200, -1200 * std::exp(-30.0), 2e-4);
  expect_log_softmax<double>({-50, 0}, 1, -std::exp(-50.0), 1e-13);
  expect_log_softmax<bfloat16>({0, -18, -18}, 0, -3.0459959e-8, 0x1p-8);
}

TEST(LostDigits, AWideVariableGetsAWideResult) {
  const Exec exec;
  on_each_path([&] {
    double wide = 0;
    serrate::sum(exec, vector_of<float>({16777216, 1}), wide);
    EXPECT_EQ(wide, 16777217);
    serrate::sum(exec, vector_of<float>({3e38, 3e38}), wide);
    EXPECT_EQ(wide, 2.0 * 3e38F);
    serrate::sum(exec, vector_of<bfloat16>({0x1p30, kNan, 1}), wide, {.skip_nan = true});
    EXPECT_EQ(wide, 0x1p30 + 1);
    serrate::sum(exec, table_of<float>({16777216, 1}, {.count = 3, .is_layout_left = true}), wide);
    EXPECT_EQ(wide, 3 * 16777217);
    serrate::mean(exec, vector_of<float>({16777216, 1}), wide);
    EXPECT_EQ(wide, 8388608.5);
    serrate::prod(exec, vector_of<float>({0x1p100, 0x1p100}), wide);
    EXPECT_EQ(wide, 0x1p200);
    serrate::var(exec, vector_of<float>({0x1p100, -0x1p100}), wide);
    EXPECT_EQ(wide, 0x1p200);
    serrate::stddev(exec, vector_of<half>({0, 0, 3}), wide);
    EXPECT_THAT(wide, DoubleNear(std::sqrt(2.0), 1e-14));
    serrate::logsumexp(exec, vector_of<float>({0, 0}), wide);
    EXPECT_THAT(wide, DoubleNear(std::log(2.0), 1e-14));
    long double widest = 0;
    serrate::sum(exec, vector_of<float>({16777216, 1}), widest);
    EXPECT_EQ(widest, 16777217);
  });
}

}  // namespace
}  // namespace regression
