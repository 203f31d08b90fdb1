#pragma once

// The tests and benchmarks stand on Serrate::check's types, arrays and layouts.

#include <serrate/check/array.hpp>
#include <serrate/check/dtype.hpp>
#include <serrate/check/layout.hpp>

namespace testbed {
using namespace serrate::check;
}
