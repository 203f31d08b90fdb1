#pragma once

#include <ostream>
#include <string>

namespace serrate::check {

struct [[nodiscard]] Result {
  bool passed = false;
  /// The smallest failing case and how to replay it, or what is wrong with the test, or what passed.
  std::string report;

  explicit operator bool() const { return passed; }

  /// To GoogleTest's AssertionResult, so that EXPECT_TRUE prints the report.
  template <class Assertion>
    requires requires(const Assertion& assertion) { assertion.failure_message(); }
  operator Assertion() const {
    return Assertion(passed) << "\n" << report;
  }
};

inline std::ostream& operator<<(std::ostream& stream, const Result& result) { return stream << result.report; }

}  // namespace serrate::check
