#pragma once

// One record per op: how to run it, and what the reference expects of it.

#include <functional>
#include <string>
#include <vector>

#include "properties/harness/call.hpp"
#include "properties/harness/prepared.hpp"

namespace harness {

struct Expected {
  Array array;
  std::vector<long double> exact = {};  // for an op with an error bound, which is then compared with these
};

struct Op {
  std::string name;
  std::string family;
  std::vector<Type> types;  // of the first input
  std::function<void(const Operands&)> run;
  // The second argument is the output before the call.
  std::function<Expected(const Call&, const Array&)> expect;
  bool computes = false;  // so NaN payloads may differ
  double ulp = 0;
  double low = -100, high = 100;  // typical arguments

  // Computing in float and rounding once leaves a 16-bit result only just past half a unit.
  double bound(Type type) const { return ulp > 0 && size_of(type) == 2 ? 0.501 : ulp; }
};

const std::vector<Op>& ops();
const Op& op_named(const std::string& name);

}  // namespace harness
