// Each planted fault is caught, and shrunk to its smallest case.

#include <csignal>
#include <stdexcept>

#include "kernels.hpp"

namespace check_tests {
namespace {

using testing::AllOf;

TEST(Faults, a_right_kernel_passes) {
  const check::Result result = sum_lists(Fault::none);
  EXPECT_TRUE(result);
  EXPECT_THAT(result.report, HasSubstr("500 cases passed"));
}

TEST(Faults, one_entry_past_the_end_of_a_list) {
  EXPECT_THAT(failure_of(sum_lists(Fault::reads_one_more)),
              AllOf(HasSubstr("The kernel gave sums(0) = "), HasSubstr("lists = 1, entries = 0")));
}

TEST(Faults, a_write_past_the_output) {
  EXPECT_THAT(failure_of(sum_lists(Fault::writes_past_the_end)),
              AllOf(HasSubstr("The kernel wrote outside the elements of sums"), HasSubstr("lists = 1, entries = 0")));
}

TEST(Faults, assumptions_about_the_layout) {
  EXPECT_THAT(failure_of(sum_lists(Fault::assumes_stride_one)), testing::ContainsRegex("= .0, 0., with strides .[23]"));
  EXPECT_THAT(failure_of(sum_lists(Fault::assumes_a_stride)), HasSubstr("values = {0, 0}, with strides {0}"));
  EXPECT_TRUE(sum_lists(Fault::assumes_a_stride, {.of_magnitudes = 1e-3}, {.may_overlap = false}, {.cases = 100}));
}

TEST(Faults, a_dropped_nan) {
  EXPECT_THAT(failure_of(sum_lists(Fault::drops_nan)),
              AllOf(HasSubstr("sums(0) = 0, but the reference gave nan"), HasSubstr("values = {nan}")));
  EXPECT_TRUE(sum_lists(Fault::drops_nan, {.of_magnitudes = 1e-3}, {.special = check::Special::none}, {.cases = 100}));
}

TEST(Faults, an_empty_lists_output_is_not_written_whatever_the_tolerance) {
  EXPECT_THAT(failure_of(sum_lists(Fault::skips_empty_lists, {.absolute = 0.5, .of_magnitudes = 1e-3})),
              AllOf(HasSubstr("did not write sums(0), where the reference gave 0"), HasSubstr("row_map = {0, 0}\n")));
}

TEST(Faults, a_changed_input) {
  EXPECT_THAT(failure_of(sum_lists(Fault::changes_its_input)),
              AllOf(HasSubstr("The kernel changed its input values(0) from 1 to 0"), HasSubstr("values = {1}\n")));
}

TEST(Faults, that_need_a_large_case) {
  const std::string many = failure_of(sum_lists(Fault::stops_at_65536_lists));
  EXPECT_THAT(many, HasSubstr("lists = 65537, entries = 0"));
  EXPECT_LT(many.size(), 1000U);
  EXPECT_THAT(failure_of(sum_lists(Fault::stops_at_1000_entries)), HasSubstr("lists = 1, "));
}

TEST(Faults, shrunk_values_stay_in_their_range) {
  EXPECT_THAT(failure_of(sum_lists(Fault::changes_its_input, {.of_magnitudes = 1e-3}, {.low = 5, .high = 6})),
              HasSubstr("values = {5}\n"));
}

TEST(Faults, the_printed_seed_replays_them) {
  const std::string first = failure_of(sum_lists(Fault::reads_one_more, {}, {}, {.cases = 70, .seed = 9}));
  EXPECT_THAT(first, HasSubstr("SERRATE_CHECK_SEED=9 SERRATE_CHECK_CASES=70"));
  setenv("SERRATE_CHECK_SEED", "9", 1);
  setenv("SERRATE_CHECK_CASES", "70", 1);
  EXPECT_EQ(failure_of(sum_lists(Fault::reads_one_more, {})), first);
  unsetenv("SERRATE_CHECK_SEED");
  unsetenv("SERRATE_CHECK_CASES");
}

using Counter = void (*)(int, int&);

check::Result count(Counter kernel, Counter reference) {
  return check::agrees(kernel, reference, check::size<int>("n", check::Extent("n")), check::result<int>("count"));
}

void count_rightly(int n, int& count) { count = n; }
void throw_from_five(int n, int& count) { count = n < 5 ? n : throw std::length_error("too long"); }
void crash_from_five(int n, int& count) { count = n < 5 ? n : std::raise(SIGSEGV); }

TEST(Faults, an_exception_on_either_side) {
  EXPECT_THAT(failure_of(count(throw_from_five, count_rightly)),
              AllOf(HasSubstr("The kernel threw: too long"), HasSubstr("  n = 5\n")));
  EXPECT_THAT(failure_of(count(count_rightly, throw_from_five)), HasSubstr("The reference threw: too long"));
}

TEST(Faults, a_crash_prints_its_case) {
  EXPECT_DEATH(static_cast<void>(count(crash_from_five, count_rightly)), "crashed in this case, with n = .*SEED=1");
}

TEST(Faults, the_sign_of_a_zero_counts_on_request) {
  const auto negates = [](const check::Tolerance& tolerance) {
    return check::agrees([](double x, double& y) { y = x == 0 ? 0 : -x; }, [](double x, double& y) { y = -x; },
                         check::scalar<double>("x"), check::result<double>("y", tolerance));
  };
  EXPECT_TRUE(negates({}));
  EXPECT_THAT(failure_of(negates({.signed_zeros = true})), HasSubstr("y = 0, but the reference gave -0"));
}

}  // namespace
}  // namespace check_tests
