#pragma once

// What a test may say about its arguments and its run.

#include <cstdint>

namespace serrate::check {

/// The values that an input has besides those of its range.
enum class Special : std::uint8_t {
  none,
  non_finite,  ///< NaN and both infinities, if the type has them
  any_bits,    ///< every value of the type: also huge and subnormal ones, and an integer's extremes
};

/// The values of an input. The range includes both ends, and is cut to what the type holds.
struct Domain {
  double low = -100, high = 100;
  Special special = Special::non_finite;
  bool may_overlap = true;  ///< in LayoutStride, elements may share memory, as with a stride of 0
};

/// How far a floating output may be from the reference's: the sum of the three. A NaN or an infinity must be met.
struct Tolerance {
  double absolute = 0;
  double relative = 0;  ///< times the reference's result
  /// Times what the reference gives when each floating input is replaced by its magnitude. That bounds the error of a
  /// sum of products in any order, however its terms cancel.
  double of_magnitudes = 0;
  bool signed_zeros = false;  ///< tells -0 from 0
};

/// Of indices: within each list if they are the entries of a row map, and otherwise in the whole View.
enum class Order : std::uint8_t { any, distinct, ascending };

/// SERRATE_CHECK_CASES and SERRATE_CHECK_SEED in the environment override these.
struct Settings {
  int cases = 500;
  std::uint64_t seed = 1;
};

}  // namespace serrate::check
