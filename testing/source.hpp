#pragma once

// A call as the C++ of a test.

#include <string>

#include "testing/call.hpp"

namespace testbed {

std::string source_of(Bounds bounds);
std::string source_of(bool flag);

// The same for every call.
Source text(const std::string& statements);

// "serrate::function(exec, inputs..., out, fill, options)", of the arguments that the call has.
std::string call_source(const std::string& function, const Call& call, const std::string& options = "");
// That as a statement.
Source statement(const std::string& function, const Source& options = text(""));

}  // namespace testbed
