#pragma once

// xtensor is slow to compile, so the definitions are compiled once, in instances.cpp, for the few types that stand
// for all others. Each family's header ends with a list of them.

#include <cstdint>

namespace reference {

// Holds every element of every type exactly. A caller widens to it, and rounds the result or allows it an error.
using Real = long double;
// Wraps, as instances.cpp is compiled with -fwrapv. A narrower result is its low bits.
using Integer = std::int64_t;
// Any element, for an op that only moves it.
using Pattern = std::uint64_t;

}  // namespace reference

#ifndef REFERENCE_INSTANCE
#define REFERENCE_INSTANCE extern template
#endif

#define REFERENCE_FOR(T, name) REFERENCE_INSTANCE decltype(name<T>) name<T>

#define REFERENCE_FOR_NUMBERS(name) \
  REFERENCE_FOR(Real, name);        \
  REFERENCE_FOR(Integer, name)

// For an op that is defined by the rounding of each step, T is the type that it computes in: float for the 16-bit
// types too. Real would round twice.
#define REFERENCE_FOR_ARITHMETIC(name) \
  REFERENCE_FOR(float, name);          \
  REFERENCE_FOR(double, name);         \
  REFERENCE_FOR(Integer, name)
