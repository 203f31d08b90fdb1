#pragma once

// What Serrate's own ops are held to: how they refuse, and their error bounds.

#include <functional>
#include <string>

#include <serrate/check/compare.hpp>

#include "testing/guarded.hpp"
#include "testing/testbed.hpp"

namespace testbed {

// Nothing if the call throws a serrate::Error that names its op and has those words, and changes no byte.
std::string fault_in_refusal(const Guarded& memory, const std::function<void()>& call, const std::string& words = "");

// The arithmetic that elements of some type are computed in, for error bounds.
struct Precision {
  explicit Precision(Type type);

  long double unit;            // the unit roundoff, u
  long double least;           // the least subnormal number
  long double overflows_from;  // half the largest number
};

// The error that a blocked sum of n terms may have, in units of u times the sum of the terms' magnitudes.
long double growth(long double n);

// The terms of one floating sum, and the slack that the manual's bounds give its result.
struct Terms {
  Precision precision;
  long double count;
  long double magnitude;     // the sum of the finite terms' magnitudes
  bool may_overflow = true;  // on the way, which the host mends for an op that keeps its input

  // That many times u times the magnitude, and an underflow per term. It is infinite if a partial sum may overflow.
  long double slack(long double units) const;
  long double slack_of_sum() const { return slack(growth(count)); }
  long double slack_of_mean() const { return slack(growth(count) + 2) / count + precision.least; }
  long double slack_of_dot() const { return slack(count + 1); }
};

// The relative error of a softmax whose argument lies this far below its list's largest.
inline long double softmax_error(const Precision& precision, long double length, long double distance) {
  return (2 * growth(length) + 16 + 3 * distance) * precision.unit;
}

}  // namespace testbed
