#pragma once

#include <cstdint>

namespace serrate {

/// What an index outside [0, n) means.
enum class Bounds : std::uint8_t {
  check,  ///< Negative indices count from the end, and others throw. Blocks on a device.
  wrap,   ///< The index modulo n.
  clip,   ///< The nearest of 0 and n - 1.
};

struct TakeOptions {
  int axis = 0;  ///< Negative axes count from the last.
  Bounds bounds = Bounds::check;
};

}  // namespace serrate
