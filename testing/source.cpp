#include "testing/source.hpp"

namespace testbed {

std::string source_of(Bounds bounds) {
  switch (bounds) {
  case Bounds::check: break;
  case Bounds::wrap: return "serrate::Bounds::wrap";
  case Bounds::clip: return "serrate::Bounds::clip";
  case Bounds::trusted: return "serrate::Bounds::trusted";
  }
  return "serrate::Bounds::check";
}

std::string source_of(bool flag) { return flag ? "true" : "false"; }

Source text(const std::string& statements) {
  return [statements](const Call& /*call*/) { return statements; };
}

std::string call_source(const std::string& function, const Call& call, const std::string& options) {
  std::string source = "serrate::" + function + "(exec";
  for (const Argument& input : call.inputs) {
    // The result of an empty list is one of the options.
    if (input.name != "fill" && input.name != "empty") source += ", " + input.name;
  }
  if (call.out) source += ", out";
  if (call.has("fill")) source += ", fill";
  return source + (options.empty() ? "" : ", " + options) + ")";
}

Source statement(const std::string& function, const Source& options) {
  return [=](const Call& call) { return call_source(function, call, options(call)) + ";"; };
}

}  // namespace testbed
