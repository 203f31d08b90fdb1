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
  std::vector<long double> slack = {};  // as in reference::Estimate; without it the bound is the op's, in ULP
  Shape offsets = {};                   // if the op makes new lists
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
  bool updates = false;           // the output's elements are inputs too

  // Computing in float and rounding once leaves a 16-bit result only just past half a unit.
  double bound(Type type) const { return ulp > 0 && size_of(type) == 2 ? 0.501 : ulp; }
};

const std::vector<Op>& ops();
// Also finds those that add_job added.
const Op& op_named(const std::string& name);
void add_job(const Op& job);

// The rows that a call of the family "plan" selects, or its number of pairs.
std::int64_t planned_rows(const Call& call);

}  // namespace harness
