#pragma once

// What a workload calls, as plain data, so that it can be repeated, counted in bytes and exported to the peers.

#include <cstdint>
#include <string>
#include <vector>

#include <serrate/options.hpp>

#include "testing/array.hpp"

namespace bench {

using namespace testbed;
using serrate::Bounds;

struct Argument {
  Array array = {};
  Shape strides = {};      // in elements; empty for row-major
  bool is_scalar = false;  // and not a View of rank 0
};

struct Call {
  std::string op = {};
  std::vector<Argument> inputs = {};
  std::vector<Integers> offsets = {};  // outermost first. They start at 0 and cover all rows.
  Type offset_type = Type::i64;
  Argument output = {};   // with bits if the op updates it
  bool in_place = false;  // the output is the first input
  Bits fill = 0;
  int axis = 0;
  bool all_axes = false;
  Bounds bounds = Bounds::check;
  bool descending = false;
  std::int64_t length = 0;  // of a window, or k, or the number of parts
};

}  // namespace bench
