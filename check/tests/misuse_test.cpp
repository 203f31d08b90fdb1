// A test that cannot run, or could not fail, does not pass, and says why.

#include <cmath>
#include <cstdlib>

#include "kernels.hpp"

namespace check_tests {
namespace {

constexpr auto kDoNothing = [](const auto&... /*arguments*/) {};

template <class... Descriptions>
std::string complaint_about(const Descriptions&... arguments) {
  return failure_of(check::agrees({.cases = 20}, kDoNothing, kDoNothing, arguments...));
}

TEST(Misuse, no_cases) {
  EXPECT_THAT(failure_of(sum_lists(Fault::none, {}, {}, {.cases = 0})), HasSubstr("asked for 0 cases"));
  for (const char* cases : {"0", "-3", "many", "12x", "99999999999"}) {
    setenv("SERRATE_CHECK_CASES", cases, 1);
    EXPECT_THAT(failure_of(sum_lists(Fault::none)), HasSubstr("This test cannot run"));
  }
  unsetenv("SERRATE_CHECK_CASES");
  EXPECT_THAT(complaint_about(check::indices<int*>("five", {5}, 4, check::Order::distinct), check::result<int>("y")),
              HasSubstr("hardly any drawn case suits"));
}

TEST(Misuse, a_tolerance_that_nothing_could_fail) {
  for (const check::Tolerance tolerance :
       {check::Tolerance{.absolute = INFINITY}, {.relative = 1}, {.of_magnitudes = 2}})
    EXPECT_THAT(failure_of(sum_lists(Fault::none, tolerance)), HasSubstr("a kernel that writes only zeros would pass"));
  EXPECT_THAT(failure_of(sum_lists(Fault::none, {.relative = NAN})), HasSubstr("negative or NaN"));
  EXPECT_THAT(failure_of(sum_lists(Fault::none, {.absolute = 1e9}, {}, {.cases = 50})),
              HasSubstr("This test proves nothing: the tolerance of sums is as large as its values"));
  EXPECT_THAT(complaint_about(check::result<int>("y", {.absolute = 1})), HasSubstr("integers are compared exactly"));
}

TEST(Misuse, nothing_to_compare) {
  EXPECT_THAT(complaint_about(check::scalar<int>("x")), HasSubstr("it compares nothing"));
  EXPECT_THAT(complaint_about(check::result<int>("y")), HasSubstr("in no case did the reference write"));
  const auto give_nan = [](float& y) { y = NAN; };
  EXPECT_THAT(failure_of(check::agrees(give_nan, give_nan, check::result<float>("y"))), HasSubstr("proves nothing"));
}

TEST(Misuse, descriptions_that_contradict_each_other) {
  const check::Extent n("n"), m("m");
  const auto y = [](const std::vector<check::Extent>& extents) { return check::out<int*>("y", extents); };
  const auto map = [](const char* name, const check::Extent& lists, const check::Extent& entries) {
    return check::row_map<int*>(name, lists, entries);
  };
  EXPECT_THAT(complaint_about(y({n, m})), HasSubstr("y is given 2 extents, but its type has 1"));
  EXPECT_THAT(complaint_about(y({n + -1})), HasSubstr("an extent of y can be negative"));
  EXPECT_THAT(complaint_about(y({n}), y({m})), HasSubstr("two arguments are named 'y'"));
  EXPECT_THAT(complaint_about(y({check::Extent("n", {.least = 3, .most = 2})})), HasSubstr("least <= most"));
  EXPECT_THAT(complaint_about(y({check::Extent("n", {.most = 2})}), map("a", n, m)), HasSubstr("declared twice"));
  EXPECT_THAT(complaint_about(y({n}), map("a", n, 7)), HasSubstr("must be a plain named extent"));
  EXPECT_THAT(complaint_about(y({n}), map("a", n, n)), HasSubstr("only a later row map"));
  EXPECT_THAT(complaint_about(y({n}), map("a", n, m), map("b", n, m)), HasSubstr("two row maps decide the extent 'm'"));
  EXPECT_THAT(complaint_about(y({n}), check::in<int*>("x", {n}, {.low = 0.2, .high = 0.8})),
              HasSubstr("the range of x holds no int32"));
}

}  // namespace
}  // namespace check_tests
