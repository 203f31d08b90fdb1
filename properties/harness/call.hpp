#pragma once

// One call of one op as plain data. Properties draw it, regression tests spell it out, and benchmarks time it.

#include <cstdint>
#include <string>
#include <vector>

#include <serrate/options.hpp>

#include "reference/array.hpp"

namespace harness {

using reference::Array;
using reference::Bits;
using reference::count;
using reference::Shape;
using reference::Type;
using serrate::Bounds;

struct Argument {
  Array array = {};
  Shape strides = {};       // in elements; empty for row-major
  std::int64_t offset = 0;  // in elements, from a 64-byte boundary
  bool is_scalar = false;   // and not a View of rank 0
};

struct Call {
  std::string op = {};
  std::vector<Argument> inputs = {};
  std::vector<Argument> offsets = {};  // outermost first
  Argument output = {};                // it starts poisoned, unless the op updates it and it has bits
  int output_inside = -1;              // the input whose memory the output's strides and offset apply to
  Bits scalar = 0;
  int axis = 0;
  Bounds bounds = Bounds::check;
  int chunks = 0;           // forces a split between threads
  bool stream = false;      // forces the branches for data beyond the caches, and for long lists
  bool variant = false;     // the op's one switch: all axes, `scalar` for an empty list, a mean, or descending
  std::int64_t length = 0;  // or k, or the number of parts
  serrate::PadOptions padding = {};
};

Shape row_major_strides(const Shape& shape);
Shape column_major_strides(const Shape& shape);
Shape strides_of(const Argument& argument);
// The place of each element in the argument's memory, in row-major order and in elements.
std::vector<std::int64_t> places_of(const Argument& argument);

const char* name_of(Type type);
std::string text_of(const Shape& shape);
std::string text_of(Type type, Bits bits);
// For people: dtypes, shapes, strides and offsets.
std::string describe(const Call& call);
// C++ that builds the same Call.
std::string literal(const Call& call);

}  // namespace harness
