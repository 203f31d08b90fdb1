// The patterns as users build them: optimised, and with fused multiply-adds. The compiler may then round each inlined
// copy of a functor in its own way. nvcc takes no lambda in a test's own body.

#include <algorithm>
#include <chrono>
#include <functional>
#include <numeric>
#include <set>
#include <thread>

#include <gmock/gmock.h>

#include "regression/views.hpp"
#include "testing/random.hpp"

namespace regression::fused {

using Index = std::int64_t;
using Kokkos::View;
using serrate::Offsets;
using Floats = View<float*>;

Offsets drawn_lists(Index count, Index longest) {
  testbed::Random random(1);
  Values lengths(count);
  for (double& length : lengths) length = static_cast<double>(random.below(longest + 1));
  return lists_of(lengths);
}

Floats drawn_floats(Index count, int seed) {
  testbed::Random random(seed);
  Values values(count);
  for (double& value : values) value = static_cast<double>(random.between(-1, 1));
  return vector_of<float>(values);
}

Index differences(const Values& a, const Values& b) {
  if (a.size() != b.size()) return -1;
  return std::inner_product(a.begin(), a.end(), b.begin(), Index{0}, std::plus(), std::not_equal_to());
}

void expect_the_same_in_any_chunks(const std::function<Values()>& compute) {
  on_each_path([&] {
    const auto in_chunks = [&](int chunks) {
      const testbed::Tuned tuned(testbed::current_path(), {.chunks = chunks});
      return compute();
    };
    const Values alone = in_chunks(1);
    for (const int chunks : {2, 7}) EXPECT_EQ(differences(in_chunks(chunks), alone), 0) << chunks << " chunks";
  });
}

// The README's example.
Values sums_of_squares(const Offsets& lists, const Floats& values) {
  const Floats out("out", lists.size());
  serrate::jagged_reduce(
      Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index row, float& sum) { sum += values(row) * values(row); }, out);
  return values_of(out);
}

Values running_squares(const Offsets& lists, const Floats& values) {
  const Floats out("out", lists.total());
  serrate::jagged_scan<Kokkos::Sum<float>>(
      Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index row, float& sum, bool is_final) {
        sum += values(row) * values(row);
        if (is_final) out(row) = sum;
      });
  return values_of(out);
}

template <class Tuples>
Values sums_over_pairs(const Tuples& tuples, Index list_count, const Floats& values) {
  const Floats out("out", list_count);
  serrate::jagged_reduce(
      Exec(), tuples,
      KOKKOS_LAMBDA(Index, Index i, Index j, float& sum) { sum += values(i) * values(i) - values(j) * values(j); },
      out);
  return values_of(out);
}

// A product of the list's own numbers may be hoisted out of a loop over its rows, and is then not fused.
Values changes(const Offsets& lists, const Floats& paid, const Floats& price) {
  const Floats out("out", lists.total());
  serrate::jagged_for_each(
      Exec(), lists, KOKKOS_LAMBDA(Index list, Index, Index row) { out(row) = paid(row) - price(list) * price(list); });
  return values_of(out);
}

TEST(FusedPatterns, ShortListsHaveTheSameBitsOnAnyThreads) {
  const Offsets lists = drawn_lists(100'000, 12);
  const Floats values = drawn_floats(lists.total(), 2), per_list = drawn_floats(lists.size(), 3);
  expect_the_same_in_any_chunks([&] { return sums_of_squares(lists, values); });
  expect_the_same_in_any_chunks([&] { return running_squares(lists, values); });
  expect_the_same_in_any_chunks([&] { return changes(lists, values, per_list); });
}

TEST(FusedPatterns, LongListsHaveTheSameBitsOnAnyThreads) {
  const Offsets lists = lists_of({3, 40'000, 0, 1023, 1024, 9000, 5, 30'000});
  const Floats values = drawn_floats(lists.total(), 2), per_list = drawn_floats(lists.size(), 3);
  expect_the_same_in_any_chunks([&] { return sums_of_squares(lists, values); });
  expect_the_same_in_any_chunks([&] { return running_squares(lists, values); });
  expect_the_same_in_any_chunks([&] { return changes(lists, values, per_list); });
}

TEST(FusedPatterns, PairsHaveTheSameBitsOnAnyThreads) {
  for (const Offsets& lists :
       {drawn_lists(20'000, 3), drawn_lists(20'000, 5), drawn_lists(20'000, 7), drawn_lists(20, 200)}) {
    const Floats values = drawn_floats(lists.total(), 2);
    expect_the_same_in_any_chunks(
        [&] { return sums_over_pairs(serrate::combinations<2>(lists), lists.size(), values); });
    expect_the_same_in_any_chunks([&] { return sums_over_pairs(serrate::cross(lists, lists), lists.size(), values); });
  }
}

Values formula_over_lists(const Offsets& lists, const Floats& values, const Floats& per_list) {
  using serrate::at;
  const Floats out("out", lists.size());
  serrate::jagged_transform_reduce(
      Exec(), lists,
      SERRATE_LAMBDA(list, position, row) {
        return at(values, row) * at(values, row) - at(per_list, list) * at(per_list, list);
      },
      out);
  return values_of(out);
}

Values formula_over_a_cross(const Offsets& lists, const Floats& values) {
  using serrate::at;
  const Floats out("out", lists.size());
  serrate::jagged_transform_reduce(
      Exec(), serrate::cross(lists, lists),
      SERRATE_LAMBDA(list, i, j) { return at(values, i) * at(values, i) - at(values, j); }, out);
  return values_of(out);
}

TEST(FusedPatterns, FormulasHaveTheSameBitsOnAnyThreads) {
  for (const Offsets& lists :
       {drawn_lists(20'000, 3), drawn_lists(5000, 20), drawn_lists(300, 200), lists_of({3, 2000, 0, 1024})}) {
    const Floats values = drawn_floats(lists.total(), 2), per_list = drawn_floats(lists.size(), 3);
    expect_the_same_in_any_chunks([&] { return formula_over_lists(lists, values, per_list); });
    expect_the_same_in_any_chunks([&] { return formula_over_a_cross(lists, values); });
  }
}

// Each element takes at least 3 microseconds.
std::size_t threads_of_a_costly_call(const Offsets& lists) {
  std::vector<std::thread::id> threads(lists.total());
  serrate::jagged_for_each(Kokkos::DefaultHostExecutionSpace(), lists, [ids = threads.data()](Index, Index, Index row) {
    ids[row] = std::this_thread::get_id();
    std::this_thread::sleep_for(std::chrono::microseconds(3));
  });
  return std::set(threads.begin(), threads.end()).size();
}

TEST(FusedPatterns, ACostlyLambdaGetsEveryThread) {
  const Kokkos::DefaultHostExecutionSpace host;
  if (testbed::current_path() == "portable") GTEST_SKIP() << "teams take a whole tile";
  // The later calls go by the time of the earlier ones.
  for (const Index length : {1, 10, 1000, 1}) {
    const auto threads = static_cast<std::size_t>(std::min(host.concurrency(), 4));
    EXPECT_GE(threads_of_a_costly_call(Offsets::uniform(host, 1000 / length, length)), threads) << length;
  }
}

Values rows_of(const serrate::Plan& plan) {
  const View<Index*> rows("rows", plan.offsets().total());
  plan.rows(Exec(), rows);
  return values_of(rows);
}

// Each customer paid the rounded product, so the answer hangs on whether the test is fused.
Values rows_paid_in_full(const Offsets& lists, const View<float**>& item) {
  const Floats paid("paid", lists.total());
  serrate::jagged_for_each(
      Exec(), lists, KOKKOS_LAMBDA(Index b, Index, Index row) { paid(row) = item(b, 0) * item(b, 1); });
  return rows_of(serrate::jagged_filter(
      Exec(), lists, KOKKOS_LAMBDA(Index b, Index, Index row) { return paid(row) - item(b, 0) * item(b, 1) >= 0; }));
}

TEST(FusedPatterns, AFilterKeepsTheSameRowsOnAnyThreads) {
  const testbed::PoisonedHeap poisoned;
  for (const Offsets& lists : {drawn_lists(20'000, 12), drawn_lists(20, 5000)}) {
    const Floats numbers = drawn_floats(2 * lists.size(), 2);
    expect_the_same_in_any_chunks([&] {
      const Values rows = rows_paid_in_full(lists, View<float**>(numbers.data(), lists.size(), 2));
      EXPECT_TRUE(std::ranges::adjacent_find(rows, std::greater_equal()) == rows.end()) << "the rows must ascend";
      EXPECT_TRUE(rows.empty() || (rows.front() >= 0 && rows.back() < static_cast<double>(lists.total())));
      return rows;
    });
  }
}

// Like a random test, it answers otherwise each time: at first it keeps the even rows.
serrate::Plan filter_by_a_fickle_test(const Offsets& lists, const View<int*>& asked) {
  return serrate::jagged_filter(
      Exec(), lists,
      KOKKOS_LAMBDA(Index, Index, Index row) { return (row + Kokkos::atomic_fetch_add(&asked(row), 1)) % 2 == 0; });
}

serrate::Plan filter_unseen(const Offsets& lists, const View<int*>& seen) {
  return serrate::jagged_filter(
      Exec(), lists, KOKKOS_LAMBDA(Index, Index, Index row) { return Kokkos::atomic_exchange(&seen(row), 1) == 0; });
}

Values numbers_from(Index first, Index last, Index step) {
  Values numbers;
  for (Index number = first; number < last; number += step) numbers.push_back(static_cast<double>(number));
  return numbers;
}

TEST(FusedPatterns, AFilterAsksOnceAboutEachElement) {
  const testbed::PoisonedHeap poisoned;
  for (const Offsets& lists : {lists_of({3, 0, 2}), drawn_lists(2000, 12), lists_of({1, 9000, 0, 70}),
                               lists_of({70, 5, 131, 9}).slice(Exec(), 1, 3)}) {
    on_each_path_and_in_pieces([&] {
      const View<int*> asked("asked", lists.last()), seen("seen", lists.last());
      EXPECT_EQ(rows_of(filter_by_a_fickle_test(lists, asked)), numbers_from(lists.first(), lists.last(), 2));
      EXPECT_THAT(values_of(Kokkos::subview(asked, std::pair(lists.first(), lists.last()))), testing::Each(1));
      EXPECT_EQ(rows_of(filter_unseen(lists, seen)), numbers_from(lists.first(), lists.last(), 1));
    });
  }
}

}  // namespace regression::fused
