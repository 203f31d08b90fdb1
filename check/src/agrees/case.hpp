#pragma once

// One case of a user's kernel: the independent choices that are drawn, and the arguments that follow from them.

#include <cstdint>
#include <optional>
#include <vector>

#include <serrate/check/elements.hpp>
#include <serrate/check/parameter.hpp>
#include <serrate/check/placement.hpp>
#include <serrate/check/values.hpp>

#include "sizes.hpp"

namespace serrate::check::detail {

struct ArgumentChoice {
  Placement placement;
  Values values;
};

// Every value of a choice is valid beside any values of the others, so they shrink one by one.
struct Choices {
  SizeChoices sizes;
  bool column_major = false;
  bool negative_poison = false;
  std::vector<ArgumentChoice> arguments;  // one for each parameter
};

struct Argument {
  // With the values that its memory holds, which differ where elements share it.
  Array as_held() const { return array.bits.empty() ? array : settled(array, layout); }

  Array array;  // without bits for an output
  Layout layout;
  std::optional<Domain> free_within = {};  // if any other values from there would do
};

struct Case {
  // Nothing if no sizes near the drawn ones suit the parameters.
  static std::optional<Case> from(const std::vector<Parameter>& parameters, const Choices& choices);

  std::int64_t elements() const;
  std::vector<Array*> free_values();
  // The shrinking of values knows no domains, and may leave them.
  bool is_within_domains() const;

  NamedExtents extents;
  std::vector<Argument> arguments;
  bool negative_poison;
};

}  // namespace serrate::check::detail
