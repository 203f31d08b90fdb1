// The examples' whole jobs against plain loops.

#include "testing/jobs.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "reference/offsets.hpp"
#include "testing/tuning.hpp"

namespace regression {
namespace {

using namespace testbed;

void expect_on_each_path(const JobData& data, void (*run)(const JobRegions&), const Expected& expected) {
  Guarded memory;
  JobRegions regions{.inputs = {},
                     .lists = memory.add_input(vector_of(Type::i64, data.lists)),
                     .rows = data.lists.back(),
                     .longest = reference::trusted(data.lists).max_length,
                     .out = memory.add_output(data.out)};
  for (const Array& input : data.inputs) regions.inputs.push_back(memory.add_input(input));
  for (const Path& path : paths()) {
    const Tuned tuned(path);
    memory.reset();
    run(regions);
    EXPECT_EQ(difference(memory.read(), expected), "") << "on the " << path << " path";
  }
}

TEST(Job, Attention) {
  if (!is_default_space()) GTEST_SKIP() << "the example runs on the default execution space";
  const JobData data = attention_data(100, 1000);
  ASSERT_EQ(data.lists[1], data.lists[2]) << "one history must be empty";
  ASSERT_GT(reference::trusted(data.lists).max_length, 512);
  expect_on_each_path(data, run_attention, expect_attention(data));
}

TEST(Job, Dimuon) {
  if (!is_default_space()) GTEST_SKIP() << "the example runs on the default execution space";
  const JobData data = dimuon_data(20'000);
  const Expected expected = expect_dimuon(data);
  ASSERT_GT(std::ranges::count(expected.array.bits, 1), 100);
  expect_on_each_path(data, run_dimuon, expected);
}

}  // namespace
}  // namespace regression
