#include "sizes.hpp"

#include <algorithm>

#include "domain.hpp"

namespace serrate::check::detail {

std::int64_t Sizes::of(const Extent& extent) const {
  return extent.plus + (extent.is_fixed() ? 0 : extent.times * drawn.at(extent.name));
}

Shape Sizes::shape_of(const Parameter& parameter) const {
  Shape shape;
  for (const Extent& extent : parameter.extents) shape.push_back(of(extent));
  const Shape& rest = parameter.form.compile_time_extents;
  shape.insert(shape.end(), rest.begin(), rest.end());
  return shape;
}

Integers Sizes::lengths_along(const Parameter& parameter) const {
  if (parameter.extents.size() == 1) {
    const Extent& extent = parameter.extents[0];
    if (extent.times == 1 && extent.plus == 0 && lengths.contains(extent.name)) return lengths.at(extent.name);
  }
  return {count(shape_of(parameter))};
}

std::int64_t Sizes::reach_of(const Parameter& indices) const {
  return static_cast<std::int64_t>(std::min<long double>(of(indices.target), largest_of(indices.form.type) + 1));
}

std::vector<Extent> uses_of_extents(const std::vector<Parameter>& parameters) {
  std::vector<Extent> uses;
  for (const Parameter& parameter : parameters) {
    uses.insert(uses.end(), parameter.extents.begin(), parameter.extents.end());
    uses.push_back(parameter.target);
  }
  std::erase_if(uses, [](const Extent& extent) { return extent.is_fixed(); });
  return uses;
}

std::vector<Extent> named_extents(const std::vector<Parameter>& parameters) {
  std::vector<Extent> named;
  for (const Extent& use : uses_of_extents(parameters)) {
    if (std::ranges::count(named, use.name, &Extent::name) == 0) named.push_back(use);
  }
  return named;
}

}  // namespace serrate::check::detail
