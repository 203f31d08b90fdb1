// Cases as a failing property prints them. They hold literal inputs, so they outlive any change to the generators.

#include <gtest/gtest.h>

#include "properties/harness/checks.hpp"

namespace harness {
namespace {

// From a planted fault that left an empty list unpadded.
TEST(Found, jagged_to_dense_agrees_1) {
  const Call call = {.op = "jagged_to_dense",
                     .inputs = {{{Type::boolean, {0}, {}}, {}, 0}},
                     .offsets = {{{Type::i64, {2}, {0x0, 0x0}}, {}, 0}},
                     .output = {{Type::boolean, {1, 1}, {}}, {}, 0},
                     .output_inside = -1,
                     .scalar = 0x0,
                     .axis = 0,
                     .bounds = Bounds::check,
                     .chunks = 0,
                     .stream = false};
  EXPECT_EQ(check_agreement(call), "");
}

}  // namespace
}  // namespace harness
