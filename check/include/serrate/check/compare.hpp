#pragma once

// Comparison of an output with what it should be.

#include <optional>
#include <string>
#include <vector>

#include <serrate/check/array.hpp>
#include <serrate/check/guarded.hpp>

namespace serrate::check {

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

// The position of the first element that is not as expected. The types and shapes must be the same.
std::optional<std::size_t> first_difference(const Array& actual, const Expected& expected);

// That element in words, or nothing.
std::string difference(const Array& actual, const Expected& expected);

// The same, or that a byte outside the output changed.
std::string difference(const GuardedMemory::Outcome& outcome, const Expected& expected);

// Holds each output to the bits of the first, NaN payloads aside.
class SameBits {
 public:
  std::string difference(const Array& output);

 private:
  std::optional<Expected> first_;
};

// The slack that allows only the expected bits.
inline constexpr long double kNoSlack = -1;

}  // namespace serrate::check
