// Cases as a failing property prints them. They hold literal inputs, so they outlive any change to the generators.

#include <gtest/gtest.h>

#include "properties/harness/checks.hpp"

namespace harness {
namespace {

// A list that is cut, after an empty one, with the dense operand in LayoutLeft and a thread boundary inside it.
TEST(Found, dense_to_jagged_cut_list_in_layout_left) {
  const Call call = {.op = "dense_to_jagged",
                     .inputs = {{{Type::i16, {2, 2}, {0x1, 0x2, 0x3, 0x4}}, {1, 2}, 1}},
                     .offsets = {{{Type::i32, {3}, {0x1, 0x1, 0x6}}, {}, 0}},
                     .output = {{Type::i16, {7}, {}}, {}, 0},
                     .chunks = 3};
  EXPECT_EQ(check_agreement(call), "");
}

}  // namespace
}  // namespace harness
