#pragma once

// From drawn numbers to extents and list lengths that suit all of a kernel's parameters.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <serrate/check/parameter.hpp>

namespace serrate::check::detail {

struct ExtentChoice {
  std::int64_t number = 0;  // for an extent that no row map decides
  // For the entries of a row map. The first map over some lists also decides how many they are.
  Integers lengths;
  std::int64_t long_list = 0, extra_rows = 0;
};

struct SizeChoices {
  std::int64_t budget = 0;            // about the most elements that an argument may have
  std::int64_t many_lists = 0;        // if not 0, the number of lists
  std::vector<ExtentChoice> extents;  // one for each of named_extents()
};

using NamedExtents = std::vector<std::pair<std::string, std::int64_t>>;

struct Sizes {
  std::int64_t of(const Extent& extent) const;
  Shape shape_of(const Parameter& parameter) const;
  // Those of the lists that a parameter of rank 1 holds the entries of, or else its one extent.
  Integers lengths_along(const Parameter& parameter) const;
  // How many different values these indices can have.
  std::int64_t reach_of(const Parameter& indices) const;

  std::map<std::string, std::int64_t> drawn;
  std::map<std::string, Integers> lengths;  // by the name of a row map's entries
};

// Every use of an extent that is drawn, and the first use of each.
std::vector<Extent> uses_of_extents(const std::vector<Parameter>& parameters);
std::vector<Extent> named_extents(const std::vector<Parameter>& parameters);

// The drawn sizes, halved until they fit the budget, the integer types and the indices. Nothing if they never do.
std::optional<Sizes> fitted_sizes(const std::vector<Parameter>& parameters, const SizeChoices& choices);

}  // namespace serrate::check::detail
