#pragma once

// The values and lengths of the benchmarks.

#include <cstdint>

#include <serrate/check/random.hpp>

#include "testing/testbed.hpp"

namespace testbed {

// Typical values from a pool, as rounding each of many millions to half would take longer than a benchmark.
Array pooled_values(Type type, const Shape& shape, Random& random, double low, double high);

// List lengths: in [0, limit); Poisson; and log-normal with median 70 and a sigma of 1.2.
Shape uniform_lengths(std::int64_t lists, std::int64_t limit);
Shape poisson_lengths(std::int64_t lists, double mean);
Shape heavy_tailed_lengths(std::int64_t lists);

}  // namespace testbed
