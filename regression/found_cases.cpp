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

}  // namespace
}  // namespace testbed
