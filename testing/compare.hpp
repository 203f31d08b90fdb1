#pragma once

// Comparison of an output with what it should be.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "testing/array.hpp"
#include "testing/guarded.hpp"

namespace testbed {

// An element passes if it has the bits of `array`, or else if one of the other fields lets it.
struct Expected {
  Array array = {};
  bool any_nan = false;                 // a NaN may have any payload and sign
  std::vector<long double> exact = {};  // each element before rounding, for `slack` or `ulp`
  // Each element may be the rounding of a number within its slack of `exact`. An infinite slack allows anything, and a
  // negative one nothing more.
  std::vector<long double> slack = {};
  double ulp = 0;  // without slack, each element may be this far from `exact`
};

// The first element that is not as expected, or nothing.
std::string difference(const Array& actual, const Expected& expected);

// The same, or that a byte outside the output changed.
std::string difference(const Guarded::Outcome& outcome, const Expected& expected);

// Nothing if the call throws a serrate::Error that names its op, and changes no byte.
std::string fault_in_refusal(const Guarded& memory, const std::function<void()>& call);

// Holds each output to the bits of the first, NaN payloads aside.
class SameBits {
 public:
  std::string difference(const Array& output);

 private:
  std::optional<Expected> first_;
};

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
  long double magnitude;  // the sum of the finite terms' magnitudes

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

// The slack that allows only the expected bits.
inline constexpr long double kNoSlack = -1;

}  // namespace testbed
