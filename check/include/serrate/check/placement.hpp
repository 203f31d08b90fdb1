#pragma once

#include <cstdint>

#include <serrate/check/layout.hpp>

namespace serrate::check {

// How one argument lies in memory, whatever its shape.
struct Placement {
  enum class Kind : std::uint8_t {
    as_the_others,
    row_major,
    column_major,
    permuted,
    padded,
    stepped,
    repeated,     // some axes have stride 0
    overlapping,  // the slices along one axis are windows that overlap, which takes two axes
  };

  Kind kind = Kind::as_the_others;
  std::uint64_t seed = 0;   // chooses the permutation, the gaps, the step or the axes
  std::int64_t offset = 0;  // in elements
};

// Whether an argument's elements may share memory. That suits only an input, and its values must then be settled().
enum class Sharing : std::uint8_t { forbidden, allowed };

// Where sharing is forbidden, a repeated or overlapping argument lies as the others do.
Layout layout_of(const Shape& shape, const Placement& own, bool others_are_column_major,
                 Sharing sharing = Sharing::forbidden);

}  // namespace serrate::check
