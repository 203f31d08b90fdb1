// The examples' whole jobs against plain loops.

#include "testing/jobs.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "reference/offsets.hpp"
#include "testing/arguments.hpp"
#include "testing/tuning.hpp"

namespace regression {
namespace {

using namespace testbed;

void expect_on_each_path(const Call& job) {
  GuardedArguments arguments(job);
  const Expected expected = arguments.expected();
  for (const Path& path : paths()) {
    const Tuned tuned(path);
    arguments.run();
    EXPECT_EQ(difference(arguments.memory.read(), expected), "") << "on the " << path << " path";
  }
}

TEST(Job, Attention) {
  if (!is_default_space()) GTEST_SKIP() << "the example runs on the default execution space";
  const Call job = attention_job(100, 1000);
  const Integers lists = job.levels()[0];
  ASSERT_EQ(lists[1], lists[2]) << "one history must be empty";
  ASSERT_GT(reference::trusted(lists).max_length, 512);
  expect_on_each_path(job);
}

TEST(Job, Dimuon) {
  if (!is_default_space()) GTEST_SKIP() << "the example runs on the default execution space";
  const Call job = dimuon_job(20'000);
  ASSERT_GT(std::ranges::count(job.expect(job, job["out"]).array.bits, 1), 100);
  expect_on_each_path(job);
}

}  // namespace
}  // namespace regression
