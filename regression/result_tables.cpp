// The host computes a 16-bit op's results for all inputs during its first call, so that call needs a fresh process.

#include <cfenv>
#include <cstdlib>
#include <iostream>

#include <gtest/gtest.h>

#include "regression/unary_calls.hpp"
#include "testing/tuning.hpp"

namespace regression {
namespace {

using namespace testbed;

Array halves(const std::vector<long double>& values) { return array_of(Type::f16, {std::ssize(values)}, values); }

std::string after_a_first_call_that_rounds_upward() {
  for (const Path& path : paths()) {
    const Tuned tuned(path);
    Guarded memory;
    const Region x = memory.add_input(halves({1}));
    const Region out = memory.add_output(halves({0}));
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(FE_UPWARD);
    call_unary("sin", x, out);
    if (std::fetestexcept(FE_INVALID) != 0) return "an input that was not passed raised a flag";
    if (std::fegetround() != FE_UPWARD) return "the rounding mode was lost";
    std::fesetround(FE_TONEAREST);
  }
  std::vector<long double> values;
  for (int i = 0; i < 1000; ++i) values.push_back(i / 64.0L);
  return fault_in_unary("sin", halves(values));
}

TEST(ResultTable, IsBuiltApartFromTheCallersFloatingPointEnvironment) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT((std::cerr << after_a_first_call_that_rounds_upward(), std::_Exit(0)), testing::ExitedWithCode(0), "^$");
}

}  // namespace
}  // namespace regression
