// What a Kokkos tool sees of each op.

#include <algorithm>
#include <functional>
#include <map>

#include <gmock/gmock.h>

#include "regression/allocations.hpp"
#include "regression/views.hpp"

namespace regression {
namespace {

namespace Tools = Kokkos::Tools::Experimental;
using Kokkos::View;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

struct Events {
  std::vector<std::string> kernels, allocations, regions;
  int open_regions = 0;
  std::vector<std::uint32_t> kernel_instances, fenced_instances;
};
Events events;

Events watch(const std::function<void()>& call) {
  events = {};
  const Tools::EventSet before = Tools::get_callbacks();
  const auto on_kernel = [](const char* name, std::uint32_t instance, std::uint64_t*) {
    events.kernels.emplace_back(name);
    events.kernel_instances.push_back(instance);
  };
  Tools::set_begin_parallel_for_callback(on_kernel);
  Tools::set_begin_parallel_reduce_callback(on_kernel);
  Tools::set_begin_parallel_scan_callback(on_kernel);
  Tools::set_begin_fence_callback([](const char* name, std::uint32_t instance, std::uint64_t*) {
    // Kokkos itself fences around each kernel for a tool's sake.
    if (!std::string(name).starts_with("Kokkos::Tools")) events.fenced_instances.push_back(instance);
  });
  Tools::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* name, const void*, std::uint64_t bytes) {
    // Kokkos 4.6 asks for 0 bytes at each launch of teams on CUDA.
    if (bytes > 0 || std::string(name).starts_with("serrate::")) events.allocations.emplace_back(name);
  });
  Tools::set_push_region_callback([](const char* name) {
    events.regions.emplace_back(name);
    ++events.open_regions;
  });
  Tools::set_pop_region_callback([] { --events.open_regions; });
  call();
  Tools::set_callbacks(before);
  return events;
}

// Large enough that the host launches too.
struct Manners : testing::Test {
  static constexpr int kLists = 50'000;
  Exec exec = Kokkos::Experimental::partition_space(Exec(), std::vector{1})[0];
  View<int*> lengths = vector_of<int>(Values(kLists, 4));
  serrate::Offsets lists = serrate::Offsets::from_lengths(exec, lengths);
  View<float*> x{"x", 4 * kLists}, out{"out", 4 * kLists};
  View<bool*> mask{"mask", 4 * kLists};
  View<int*> indices{"indices", 4 * kLists};
  View<float**> dense{"dense", kLists, 4};
  View<float*> per_list{"per_list", kLists};
  serrate::Plan heads = serrate::jagged_head(exec, lists, 3), largest = serrate::jagged_top_k(exec, x, lists, 3);

  std::multimap<std::string, std::function<void()>> calls_that_never_block() const {
    return {
#define SERRATE_ROW(name, ...) {#name, [this] { serrate::name(exec, x, out); }},
        SERRATE_UNARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
            {"masked_fill", [this] { serrate::masked_fill(exec, x, mask, 1); }},
        {"take", [this] { serrate::take(exec, x, indices, out, {.bounds = serrate::Bounds::wrap}); }},
        {"take_along_axis",
         [this] { serrate::take_along_axis(exec, x, indices, out, {.bounds = serrate::Bounds::clip}); }},
        {"jagged_to_dense", [this] { serrate::jagged_to_dense(exec, x, lists, dense); }},
        {"dense_to_jagged", [this] { serrate::dense_to_jagged(exec, dense, lists, out); }},
        {"jagged_add", [this] { serrate::jagged_add(exec, x, lists, dense, out); }},
        {"jagged_add", [this] { serrate::jagged_add(exec, x, {lists}, dense, dense, out); }},
        {"jagged_mul", [this] { serrate::jagged_mul(exec, x, lists, dense, out); }},
        {"jagged_add_to_dense", [this] { serrate::jagged_add_to_dense(exec, x, lists, dense, dense); }},
        {"add", [this] { serrate::add(exec, x, 1, out); }},
        {"greater", [this] { serrate::greater(exec, x, 1, mask); }},
        {"where", [this] { serrate::where(exec, mask, x, 1, out); }},
        {"clamp", [this] { serrate::clamp(exec, x, 0, 1, out); }},
        {"cast", [this] { serrate::cast(exec, indices, out); }},
        {"jagged_to_dense",
         [this] { serrate::jagged_to_dense(exec, x, lists, dense, 0, {.side = serrate::Side::left}); }},
        {"jagged_broadcast", [this] { serrate::jagged_broadcast(exec, per_list, lists, out); }},
        {"jagged_apply", [this] { serrate::jagged_apply(exec, heads, x, out); }},
        {"jagged_apply", [this] { serrate::jagged_apply(exec, largest, x, out); }},
    };
  }
};

TEST_F(Manners, OneLabelledLaunchOnTheGivenInstanceAndNothingElse) {
  if (exec.concurrency() == 1) GTEST_SKIP() << "one thread needs no launch";
  on_each_path([&] {
    for (const auto& [name, call] : calls_that_never_block()) {
      const Events seen = watch(call);
      EXPECT_THAT(seen.kernels, ElementsAre("serrate::" + name));
      EXPECT_THAT(seen.kernel_instances, Each(Tools::device_id(exec))) << name;
      EXPECT_THAT(seen.fenced_instances, IsEmpty()) << name;
      EXPECT_THAT(seen.allocations, IsEmpty()) << name;
    }
  });
}

TEST_F(Manners, EachCallOpensOneRegionEvenIfItThrows) {
  for (const auto& [name, call] : calls_that_never_block()) {
    const Events seen = watch(call);
    EXPECT_THAT(seen.regions, ElementsAre("serrate::" + name));
    EXPECT_EQ(seen.open_regions, 0) << name;
  }
  const Events seen = watch([&] { EXPECT_THROW(serrate::jagged_sum(exec, x, lists, out), serrate::Error); });
  EXPECT_THAT(seen.regions, ElementsAre("serrate::jagged_sum"));
  EXPECT_EQ(seen.open_regions, 0);
}

#ifdef KOKKOS_ENABLE_OPENMP
// A tool cannot tell OpenMP instances apart, but one of a single thread has no use for a launch.
TEST_F(Manners, TheHostUsesOnlyTheThreadsOfTheInstance) {
  const Kokkos::OpenMP all;
  if (all.concurrency() == 1) GTEST_SKIP() << "needs two threads";
  const Kokkos::OpenMP one(1);
  const View<float*, Kokkos::HostSpace> on_host("on_host", 1'000'000);
  EXPECT_THAT(watch([&] { serrate::floor(one, on_host, on_host); }).kernels, IsEmpty());
  EXPECT_THAT(watch([&] { serrate::floor(all, on_host, on_host); }).kernels, ElementsAre("serrate::floor"));
}
#endif

TEST_F(Manners, CallsThatBlockFenceOnlyTheirInstance) {
  std::vector<serrate::Offsets> kept;  // freeing a View fences globally
  const std::map<std::string, std::function<void()>> calls = {
      {"take", [&] { serrate::take(exec, x, indices, out); }},
      {"Offsets", [&] { kept.emplace_back(exec, indices); }},
      {"Offsets::from_lengths", [&] { kept.push_back(serrate::Offsets::from_lengths(exec, lengths)); }}};
  on_each_path([&] {
    for (const auto& [name, call] : calls) {
      call();  // Kokkos's own scratch for reductions grows once
      const Events seen = watch(call);
      EXPECT_THAT(seen.kernels, Each("serrate::" + name));
      EXPECT_THAT(seen.fenced_instances, Each(Tools::device_id(exec))) << name;
      EXPECT_THAT(seen.allocations, Each("serrate::Offsets::from_lengths")) << name;
      EXPECT_EQ(seen.allocations.size(), name == "Offsets::from_lengths" ? 1 : 0) << name;
    }
  });
}

TEST_F(Manners, OpsOfSeveralStepsLabelThemAndReuseTheirScratch) {
  std::vector<serrate::Plan> kept;
  const View<float> total("total");
  // Each of them takes scratch for the partial results of one long list or for its steps, but for the plain loops.
  const auto whole = serrate::Offsets::from_lengths(exec, vector_of<int>({4 * kLists}));
  const View<float*> one("one", 1);
  const View<serrate::half*> halves("halves", 4 * kLists), half_sums("half_sums", 10);
  const std::map<std::string, std::function<void()>> calls = {
      {"sum", [&] { serrate::sum(exec, x, total); }},
      {"index_add", [&] { serrate::index_add(exec, halves, indices, half_sums); }},
      {"jagged_max", [&] { serrate::jagged_max(exec, x, whole, one); }},
      {"jagged_softmax", [&] { serrate::jagged_softmax(exec, x, whole, out); }},
      {"embedding_bag", [&] { serrate::embedding_bag(exec, x, indices, whole, one); }},
      {"jagged_sort", [&] { serrate::jagged_sort(exec, x, whole, out); }},
      {"jagged_take", [&] { serrate::jagged_take(exec, x, lists, indices, lists, out); }},
      {"jagged_filter", [&] { kept.push_back(serrate::jagged_filter(exec, lists, mask)); }},
      {"jagged_top_k", [&] { kept.push_back(serrate::jagged_top_k(exec, x, whole, 2)); }}};
  const auto own_allocations = [](const Events& seen, const std::string& label) {
    return std::ranges::count(seen.allocations, label);
  };
  on_each_path([&] {
    for (const auto& [name, call] : calls) {
      serrate::release_scratch(exec);
      const Events first = watch(call);
      const std::size_t plans = kept.size();
      const Events seen = watch(call);
      const std::string label = "serrate::" + name;
      if (testbed::current_path() != "scalar") {
        EXPECT_GT(own_allocations(first, label), own_allocations(seen, label)) << name << " took no scratch";
      }
      EXPECT_EQ(seen.allocations, std::vector(2 * (kept.size() - plans), label));
      EXPECT_THAT(seen.regions, Contains(label));
      if (exec.concurrency() > 1) {
        EXPECT_THAT(seen.kernels, Not(IsEmpty())) << name;
      }
      EXPECT_THAT(seen.kernels, Each(label));
      EXPECT_THAT(seen.kernel_instances, Each(Tools::device_id(exec))) << name;
      EXPECT_THAT(seen.fenced_instances, Each(Tools::device_id(exec))) << name;
    }
  });
}

TEST_F(Manners, TrustedOffsetsTouchNothing) {
  const Events seen = watch([&] { serrate::Offsets::trusted(indices, {}); });
  EXPECT_EQ(seen.kernels.size() + seen.fenced_instances.size() + seen.allocations.size(), 0);
}

TEST_F(Manners, NoOpUsesTheHeap) {
  if (!std::is_same_v<Exec, Kokkos::DefaultHostExecutionSpace>)
    GTEST_SKIP() << "a device launch is the driver's business";
  auto calls = calls_that_never_block();
  calls.emplace("take", [&] { serrate::take(exec, x, indices, out); });
  on_each_path([&] {
    for (const auto& [name, call] : calls) {
      call();  // a thread's first call may allocate its tiles
      const std::int64_t before = heap_allocations();
      call();
      const std::int64_t made = heap_allocations() - before;
      EXPECT_EQ(made, 0) << name << " on " << testbed::current_path();
    }
  });
  const std::int64_t before = heap_allocations();
  serrate::Offsets::trusted(indices, {});
  EXPECT_GT(heap_allocations(), before) << "the counter must be able to move";
}

}  // namespace
}  // namespace regression
