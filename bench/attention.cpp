// Times jagged_attention beside the three calls that it stands for, in turns.

#include <cstdio>
#include <string>
#include <vector>

#include <serrate/serrate.hpp>

#include "bench/rounds.hpp"
#include "examples/columns.hpp"
#include "testing/random.hpp"

namespace {

using Index = std::int64_t;
constexpr int kRounds = 31;

template <class T>
Kokkos::View<T**, Kokkos::LayoutRight> drawn_rows(Index rows, Index columns, testbed::Random& random) {
  std::vector<T> numbers(rows * columns);
  for (T& number : numbers) number = T(static_cast<float>(random.between(-0.5, 0.5)));
  const Kokkos::View<T**, Kokkos::LayoutRight> matrix("rows", rows, columns);
  Kokkos::deep_copy(Kokkos::View<T*>(matrix.data(), matrix.size()), to_view("numbers", numbers));
  return matrix;
}

template <class F>
double seconds_of(const F& work) {
  const Kokkos::Timer timer;
  work();
  Kokkos::fence();
  return timer.seconds();
}

// Without `table_rows`, the rows are not looked up.
template <class T>
void race(const char* name, const testbed::Shape& lengths, Index columns, Index table_rows = 0) {
  const Kokkos::DefaultExecutionSpace exec;
  testbed::Random random(1);
  const auto lists = serrate::Offsets::from_lengths(exec, to_view("lengths", lengths));
  const auto rows = drawn_rows<T>(table_rows > 0 ? table_rows : lists.total(), columns, random);
  const auto queries = drawn_rows<T>(lists.size(), columns, random), out = drawn_rows<T>(lists.size(), columns, random);
  std::vector<Index> chosen(lists.total());
  for (Index& id : chosen) id = random.below(rows.extent_int(0));
  const auto ids = to_view("ids", chosen);
  const Kokkos::View<float*> weights("weights", lists.total());

  const auto in_one_call = [&] {
    if (table_rows > 0) return serrate::jagged_attention(exec, rows, ids, lists, queries, out);
    serrate::jagged_attention(exec, rows, lists, queries, out);
  };
  const auto in_three = [&] {
    if (table_rows > 0) serrate::embedding_dot(exec, rows, ids, lists, queries, weights);
    if (table_rows == 0) serrate::jagged_dot(exec, rows, lists, queries, weights);
    serrate::jagged_softmax(exec, weights, lists, weights);
    if (table_rows > 0) serrate::embedding_bag(exec, rows, ids, lists, weights, out);
    if (table_rows == 0) serrate::jagged_pool(exec, rows, lists, weights, out);
  };
  std::vector<double> times, ratios;
  for (int round = 0; round < kRounds; ++round) {
    times.push_back(seconds_of(in_one_call));
    ratios.push_back(seconds_of(in_three) / times.back());
  }
  std::printf("%-60s %7.2f ms  %.2f times as fast\n", name, bench::median(times) * 1e3, bench::median(ratios));
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const testbed::Shape heavy_tailed = testbed::heavy_tailed_lengths(4096), to_127 = testbed::uniform_lengths(4096, 128);
  race<serrate::bfloat16>("heavy-tailed, 128 bfloat16 columns of a table of 100,000", heavy_tailed, 128, 100'000);
  race<float>("0 to 127 rows, 128 float columns of a table of 100,000", to_127, 128, 100'000);
  race<float>("0 to 127 rows, 64 float columns", to_127, 64);
  race<float>("0 to 127 rows, 256 float columns", to_127, 256);
  race<float>("0 to 127 rows, 64 float columns of a table of 1,000", to_127, 64, 1000);
}
