#pragma once

// Ways to make the elements of arrays simpler, a range at a time.

#include <cstddef>
#include <cstdint>
#include <vector>

#include <serrate/check/array.hpp>

namespace serrate::check {

struct Simplification {
  // Each leaves alone what it or an earlier one made, so shrinking ends.
  enum class To : std::uint8_t { zero, one, whole_number };

  std::size_t array;  // its place among the arrays
  std::size_t begin, end;
  To to;

  void apply(const std::vector<Array*>& arrays) const;
};

// Those that change something: of all of an array's elements, either half, each quarter and so on.
std::vector<Simplification> simplifications(const std::vector<Array*>& arrays);

}  // namespace serrate::check
