// How much working memory the ops take, as a Kokkos tool sees it, and that it comes back.

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <set>
#include <thread>

#include <gmock/gmock.h>

#include "regression/views.hpp"

namespace regression {
namespace {

namespace Tools = Kokkos::Tools::Experimental;
using Kokkos::View;
using testing::ElementsAre;

std::map<std::string, std::int64_t> live_bytes, most_bytes;

struct Scratch : testing::Test {
  void SetUp() override {
    serrate::release_scratch(exec);
    live_bytes.clear();
    Tools::set_allocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          live_bytes[label] += static_cast<std::int64_t>(bytes);
          most_bytes[label] = std::max(most_bytes[label], live_bytes[label]);
        });
    Tools::set_deallocate_data_callback(
        [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          live_bytes[label] -= static_cast<std::int64_t>(bytes);
        });
  }
  void TearDown() override { Tools::set_callbacks(callbacks); }

  // The most that was allocated at once under the op's label.
  std::int64_t bytes_taken_by(const std::string& op, const std::function<void()>& call) const {
    most_bytes.clear();
    call();
    serrate::release_scratch(exec);
    EXPECT_EQ(live_bytes["serrate::" + op], 0);
    return most_bytes["serrate::" + op];
  }

  // 0, 1, 2... in one list.
  serrate::Offsets number(const View<int*>& rows) const {
    const auto lists = serrate::Offsets::from_lengths(exec, vector_of<int>({static_cast<double>(rows.size())}));
    serrate::jagged_local_index(exec, lists, rows);
    return lists;
  }

  static constexpr int kMany = 400'000;
  Exec exec;
  Tools::EventSet callbacks = Tools::get_callbacks();
};

TEST_F(Scratch, ToolsSeeItAndOneCallFreesIt) {
  const View<int*> x("x", kMany), sorted("sorted", kMany);
  const auto lists = number(x);
  on_each_path([&] {
    const std::int64_t bytes = bytes_taken_by("jagged_sort", [&] {
      serrate::jagged_sort(exec, x, lists, sorted);
      EXPECT_GT(live_bytes["serrate::jagged_sort"], 0) << "it is kept for the next call";
    });
    EXPECT_GE(bytes, 8 * kMany);
    EXPECT_LE(bytes, 33 * kMany);
  });
}

TEST_F(Scratch, EmptyListsDoNotMultiplyByTheColumns) {
  constexpr std::int64_t kRows = 100, kColumns = 64, kLists = 10'000;
  Values lengths(kLists);
  lengths[kLists / 2] = kRows;
  const auto lists = serrate::Offsets::from_lengths(exec, vector_of<int>(lengths));
  const View<double**, Kokkos::LayoutRight> x("x", kRows, kColumns), out("out", kRows, kColumns);
  constexpr std::int64_t kArguments = 2 * kRows * kColumns * 8 + kLists * 8;
  on_each_path([&] {
    const std::int64_t bytes = bytes_taken_by("jagged_softmax", [&] { serrate::jagged_softmax(exec, x, lists, out); });
    EXPECT_LE(bytes, kArguments + 25 * (kRows + kLists) + (64 << 10));
    EXPECT_THAT(values_of(out), testing::Each(1.0 / kRows));
  });
}

TEST_F(Scratch, AWideEmbeddingBagKeepsToItsBound) {
  constexpr std::int64_t kColumns = 1024, kBags = 4, kEach = 1000;
  const auto bags = serrate::Offsets::uniform(exec, kBags, kEach);
  const View<int*> indices("indices", kBags * kEach);
  const View<double**, Kokkos::LayoutRight> table("table", 1, kColumns), out("out", kBags, kColumns);
  Kokkos::deep_copy(table, 1);
  constexpr std::int64_t kArguments = (1 + kBags) * kColumns * 8 + kBags * kEach * 4;
  on_each_path([&] {
    const std::int64_t bytes =
        bytes_taken_by("embedding_bag", [&] { serrate::embedding_bag(exec, table, indices, bags, out); });
    const bool is_simd =
        !testbed::on_device() && !std::set<std::string>{"portable", "scalar"}.contains(testbed::current_path());
    const std::int64_t for_looked_up_rows = is_simd ? kBags * kEach * kColumns * 8 / 64 : 0;
    EXPECT_LE(bytes, kArguments + 25 * kBags * kEach + for_looked_up_rows + (64 << 10));
    EXPECT_THAT(values_of(out), testing::Each(kEach));
  });
}

TEST_F(Scratch, IndexAddTakesNoMoreThanItsArguments) {
  const View<int*> indices("indices", kMany);
  number(indices);
  const auto ones = vector_of<serrate::half>(Values(kMany, 1));
  on_each_path([&] {
    const View<serrate::half*> out("out", 1000);
    const auto add = [&] { serrate::index_add(exec, ones, indices, out, {.bounds = serrate::Bounds::wrap}); };
    const std::int64_t device_batch = testbed::on_device() ? 48 << 20 : 0;
    // Kokkos adds a header to each block.
    EXPECT_LE(bytes_taken_by("index_add", add), 6 * kMany + 4 * 1000 + 1024 + device_batch);
    EXPECT_THAT(values_of(out), testing::Each(kMany / 1000));
  });
}

TEST_F(Scratch, PutFollowsTheWritesAndNotTheOutput) {
  const View<std::uint8_t*> out("out", 40'000'000);
  on_each_path([&] {
    EXPECT_LE(bytes_taken_by("put_along_axis", [&] { serrate::put_along_axis(exec, 7, vector_of<int>({5}), out); }),
              1024);
    EXPECT_THAT(values_of(Kokkos::subview(out, std::pair(4, 7))), ElementsAre(0, 7, 0));
  });
}

TEST_F(Scratch, ArgmaxAndTopKCopyNoInput) {
  const View<int*> x("x", kMany), best("best", 3);
  const auto lists = number(x);
  const View<std::int64_t> position("position");
  on_each_path([&] {
    for (const int rows : {2, 800, kMany / 2}) {
      const View<int**, Kokkos::LayoutLeft> table(x.data(), rows, kMany / rows);
      EXPECT_LE(bytes_taken_by("argmax", [&] { serrate::argmax(exec, table, position); }), kMany);  // a quarter of x
      EXPECT_THAT(values_of(position), ElementsAre(kMany - 1));
    }
    const auto top = [&] { serrate::jagged_apply(exec, serrate::jagged_top_k(exec, x, lists, 3), x, best); };
    EXPECT_LE(bytes_taken_by("jagged_top_k", top), kMany / 2);
    EXPECT_THAT(values_of(best), ElementsAre(kMany - 1, kMany - 2, kMany - 3));
  });
}

TEST_F(Scratch, TheHostKeepsNoLargeBlock) {
  constexpr int kRows = 4'300'000;
  const Kokkos::DefaultHostExecutionSpace host;
  const View<std::int64_t*, Kokkos::HostSpace> x("x", kRows), sorted("sorted", kRows);
  int length = kRows;
  const auto lists = serrate::Offsets::from_lengths(host, View<int*, Kokkos::HostSpace>(&length, 1));
  serrate::release_scratch(host);
  serrate::jagged_sort(host, x, lists, sorted);
  EXPECT_GE(most_bytes["serrate::jagged_sort"], 32 * kRows);
  EXPECT_EQ(live_bytes["serrate::jagged_sort"], 0);
}

TEST_F(Scratch, AFailureNamesTheOpAndTheSize) {
  // Rows that all share one element need no memory, but their partial sums do.
  constexpr std::int64_t kRows = std::int64_t{1} << 59;
  const Kokkos::DefaultHostExecutionSpace host;
  float element = 0;
  float total = 0;
  const View<float*, Kokkos::LayoutStride, Kokkos::HostSpace> x(&element, Kokkos::LayoutStride(kRows, 0));
  const auto add_up = [&] { serrate::sum(host, x, View<float, Kokkos::HostSpace>(&total)); };
  EXPECT_THAT(add_up, testing::ThrowsMessage<std::bad_alloc>(
                          testing::ContainsRegex("^serrate::sum: could not allocate [0-9]+ bytes")));
}

std::promise<void> may_go_on;
std::atomic<bool> is_waiting = false;

TEST_F(Scratch, AnIdleInstanceDoesNotWaitForABusyOne) {
  if (std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>) GTEST_SKIP() << "needs a device";
  const auto instances = Kokkos::Experimental::partition_space(exec, std::vector{1, 1});
  const auto entries = vector_of<int>({0, 1, 2});
  // The first reduction stays in its launch, as it would behind a long kernel.
  may_go_on = {};
  is_waiting = false;
  Tools::set_callbacks(callbacks);
  Tools::set_begin_parallel_reduce_callback([](const char*, std::uint32_t, std::uint64_t*) {
    if (!is_waiting.exchange(true)) may_go_on.get_future().wait();
  });
  const auto count_lists = [&](int i) { return serrate::Offsets(instances[i], entries).size(); };
  auto busy = std::async(std::launch::async, count_lists, 0);
  while (!is_waiting) std::this_thread::yield();
  auto idle = std::async(std::launch::async, count_lists, 1);
  const std::future_status status = idle.wait_for(std::chrono::seconds(20));
  may_go_on.set_value();
  EXPECT_EQ(status, std::future_status::ready);
  EXPECT_EQ(busy.get() + idle.get(), 4);
}

}  // namespace
}  // namespace regression
