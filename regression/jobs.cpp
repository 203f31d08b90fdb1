// The examples' whole jobs against plain loops.

#include "properties/harness/jobs.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "properties/harness/checks.hpp"

namespace harness {
namespace {

TEST(Job, Attention) {
  if (!is_default_space()) GTEST_SKIP() << "the example runs on the default execution space";
  const Call call = attention_call(100, 1000);
  ASSERT_EQ(call.offsets[0].array.bits[1], call.offsets[0].array.bits[2]) << "one history must be empty";
  ASSERT_GT(Prepared(call).lists.level[0].max_length, 512);
  EXPECT_EQ(check_agreement(call), "");
}

TEST(Job, Dimuon) {
  if (!is_default_space()) GTEST_SKIP() << "the example runs on the default execution space";
  const Call call = dimuon_call(20'000);
  ASSERT_GT(std::ranges::count(op_named("dimuon").expect(call, Prepared(call).read_output()).array.bits, 1), 100);
  EXPECT_EQ(check_agreement(call), "");
}

}  // namespace
}  // namespace harness
