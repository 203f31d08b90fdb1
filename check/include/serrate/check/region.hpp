#pragma once

#include <cstddef>

#include <serrate/check/array.hpp>

namespace serrate::check {

// An array in the execution space's memory, with any hidden rows. It owns nothing.
struct Region {
  std::byte* data = nullptr;
  Type type = Type::f32;
  Shape shape = {};
  Shape strides = {};  // in elements
};

}  // namespace serrate::check
