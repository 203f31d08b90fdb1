#pragma once

// A call as text: for people, and as the C++ of a test that testing/literal.hpp supports.

#include <string>

#include "testing/call.hpp"

namespace properties {

using namespace testbed;

// Dtypes, shapes, strides and offsets.
std::string describe(const Call& call);

// Statements that declare `memory` and the arguments. The input named `fed` comes from an Array named `first`.
std::string setup_source(const Call& call, const std::string& fed = "");
// The elements, as a braced list.
std::string numbers_source(const Array& array);
// The lines inside braces.
std::string block(const std::string& opening, const std::string& lines, const std::string& closing);
// Runs the lines on each path, with `exec` declared.
std::string on_each_path(const std::string& lines);

// The body of a test that the call gives what the reference expects, or throws if it must.
std::string outcome_test(const Call& call);
// The body of a test that the call returns. After a crash the space's memory is best left alone, and this needs none.
std::string crash_test(const Call& call);

}  // namespace properties
