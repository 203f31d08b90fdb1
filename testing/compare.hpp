#pragma once

// Comparison of an output with what it should be.

#include <string>
#include <vector>

#include "testing/array.hpp"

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

// The arithmetic that elements of some type are computed in, for error bounds.
struct Precision {
  explicit Precision(Type type);

  long double unit;            // the unit roundoff, u
  long double least;           // the least subnormal number
  long double overflows_from;  // half the largest number
};

// The error that a blocked sum of n terms may have, in units of u times the sum of the terms' magnitudes.
long double growth(long double n);

}  // namespace testbed
