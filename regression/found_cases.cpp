// Cases as a failing property prints them. They hold literal inputs, so they outlive any change to the generators.

#include <gtest/gtest.h>

#include <serrate/serrate.hpp>

#include "testing/literal.hpp"

namespace testbed {
namespace {

// From a planted fault that left an empty list unpadded.
TEST(Found, jagged_to_dense_agrees_1) {
  for_each_path([](const auto& exec) {
    GuardedIn memory(exec);
    const auto values = input<bool*>(memory, {0}, {});
    const serrate::Offsets lists(exec, input<std::int64_t*>(memory, {2}, {0, 0}));
    const auto out = output<bool**>(memory, {1, 1});
    serrate::jagged_to_dense(exec, values, lists, out);
    EXPECT_EQ(difference(memory, {0}), "");
  });
}

// The float copy of a 16-bit output and the sort's batch share one bound.
TEST(Found, index_add_bounds_scratch_301) {
  if (on_device()) GTEST_SKIP() << "a device takes larger batches";
  for_each_path([&](const auto& exec) {
    GuardedIn memory(exec);
    const auto values = input<serrate::half>(memory, {4097}, Numbers(4097, 0));
    const auto indices = input<std::int64_t>(memory, {4097}, Numbers(4097, 0));
    const auto out = output<serrate::half>(memory, {16385}, Numbers(16385, 0));
    const auto call = [&] {
      serrate::index_add(exec, values, indices, out, {.axis = 0, .bounds = serrate::Bounds::check});
    };
    EXPECT_LE(peak_memory_of(call), 262144);
  });
}

// Narrow indices count at their own size, and not at that of their widened copy.
TEST(Found, index_add_bounds_scratch_323) {
  if (on_device()) GTEST_SKIP() << "a device takes larger batches";
  for_each_path([&](const auto& exec) {
    GuardedIn memory(exec);
    const auto values = input<float>(memory, {32777}, Numbers(32777, 0));
    const auto indices = input<std::int16_t>(memory, {32777}, Numbers(32777, 0));
    const auto out = output<float>(memory, {3}, {0, 0, 0});
    EXPECT_LE(peak_memory_of([&] { serrate::index_add(exec, values, indices, out); }), 393318);
  });
}

// A sum of 8 bytes for each run of 2 bytes would be four times the input.
TEST(Found, sum_bounds_scratch_387) {
  for_each_path([&](const auto& exec) {
    GuardedIn memory(exec);
    const auto x = input<bool>(memory, {7, 8, 8, 3, 8, 2}, Numbers(21504, 1),
                               {.strides = {9600, 1200, 150, 50, 5, 1}, .offset = 0});
    const auto out = output<std::int64_t>(memory, {});
    EXPECT_LE(peak_memory_of([&] { serrate::sum(exec, x, out); }), 87048);
    EXPECT_EQ(difference(memory, {21504}), "");
  });
}

// Bytes that lie apart, of lists that are mostly empty.
TEST(Found, jagged_broadcast_of_bytes_to_few_lists) {
  constexpr std::int64_t kLists = 300;
  Numbers entries(kLists + 1, 2), bytes;
  entries[0] = 0;
  for (std::int64_t i = 0; i < kLists * 3; ++i) bytes.emplace_back(i % 100);
  for_each_path([&](const auto& exec) {
    GuardedIn memory(exec);
    const auto per_list = input<std::uint8_t>(memory, {kLists, 3}, bytes, {.strides = {1, kLists}, .offset = 0});
    const serrate::Offsets lists(exec, input<std::int64_t*>(memory, {kLists + 1}, entries));
    const auto out = output<std::uint8_t>(memory, {2, 3});
    serrate::jagged_broadcast(exec, per_list, lists, out);
    EXPECT_EQ(difference(memory, {0, 1, 2, 0, 1, 2}), "");
  });
}

}  // namespace
}  // namespace testbed
