#include "case.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "domain.hpp"

namespace serrate::check::detail {
namespace {

Layout layout_for(const Parameter& parameter, const Shape& shape, Placement placement, bool column_major) {
  const Form& form = parameter.form;
  if (form.layouts == Form::Layouts::right) placement.kind = Placement::Kind::row_major;
  if (form.layouts == Form::Layouts::left) placement.kind = Placement::Kind::column_major;
  if (form.is_aligned) placement.offset = 0;
  const bool may_overlap = (parameter.role == Role::input && parameter.domain.may_overlap) ||
                           (parameter.role == Role::indices && parameter.order == Order::any);
  return layout_of(shape, placement, column_major, may_overlap ? Sharing::allowed : Sharing::forbidden);
}

Integers offsets_of(const Integers& lengths) {
  Integers offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  return offsets;
}

// Floyd's sample of `length` numbers below `reach`, in ascending order.
Integers sample_of(std::int64_t length, std::int64_t reach, Random& random) {
  std::set<std::int64_t> chosen;
  for (std::int64_t last = reach - length; last < reach; ++last) {
    if (!chosen.insert(random.below(last + 1)).second) chosen.insert(last);
  }
  return {chosen.begin(), chosen.end()};
}

Array distinct_indices(const Parameter& parameter, const Sizes& sizes, const Values& values) {
  const bool is_simplest = values.style == Values::Style::zeros;
  Random random = values.at(parameter.name, 0);
  Integers all;
  for (const std::int64_t length : sizes.lengths_along(parameter)) {
    const Integers sample = sample_of(length, is_simplest ? length : sizes.reach_of(parameter), random);
    if (parameter.order == Order::ascending || is_simplest) {
      all.insert(all.end(), sample.begin(), sample.end());
    } else {
      for (const Bits place : permutation(Type::i64, length, random).bits) all.push_back(sample[place]);
    }
  }
  return vector_of(parameter.form.type, all);
}

Argument argument_for(const Parameter& parameter, const Sizes& sizes, const ArgumentChoice& choice, bool column_major) {
  const Type type = parameter.form.type;
  const Shape shape = sizes.shape_of(parameter);
  Argument argument{.array = {type, shape}, .layout = layout_for(parameter, shape, choice.placement, column_major)};
  switch (parameter.role) {
  case Role::output: break;
  case Role::input:
  case Role::updated:
    argument.free_within = cut_to(type, parameter.domain);
    argument.array = values_within(*argument.free_within, choice.values, parameter.name, type, shape);
    break;
  case Role::row_map: argument.array = vector_of(type, offsets_of(sizes.lengths.at(parameter.target.name))); break;
  case Role::size: argument.array = filled(type, {}, static_cast<Bits>(sizes.of(parameter.target))); break;
  case Role::indices:
    if (parameter.order == Order::any) {
      const std::int64_t reach = sizes.reach_of(parameter);
      Values values = choice.values;
      values.seed = seed_of(values.seed, parameter.name);
      argument.free_within = {.low = 0, .high = static_cast<double>(reach - 1), .special = Special::none};
      argument.array = values.indices(type, shape, reach, Bounds::check);
    } else {
      argument.array = distinct_indices(parameter, sizes, choice.values);
    }
    break;
  }
  return argument;
}

}  // namespace

std::optional<Case> Case::from(const std::vector<Parameter>& parameters, const Choices& choices) {
  const std::optional<Sizes> sizes = fitted_sizes(parameters, choices.sizes);
  if (!sizes) return std::nullopt;
  Case made{.extents = {}, .arguments = {}, .negative_poison = choices.negative_poison};
  for (const Extent& extent : named_extents(parameters))
    made.extents.emplace_back(extent.name, sizes->drawn.at(extent.name));
  for (std::size_t i = 0; i < parameters.size(); ++i)
    made.arguments.push_back(argument_for(parameters[i], *sizes, choices.arguments.at(i), choices.column_major));
  return made;
}

std::int64_t Case::elements() const {
  std::int64_t total = 0;
  for (const Argument& argument : arguments) total += count(argument.array.shape);
  return total;
}

std::vector<Array*> Case::free_values() {
  std::vector<Array*> arrays;
  for (Argument& argument : arguments) {
    if (argument.free_within) arrays.push_back(&argument.array);
  }
  return arrays;
}

bool Case::is_within_domains() const {
  return std::ranges::all_of(arguments, [](const Argument& argument) {
    const auto is_allowed = [&](Bits bits) { return allows(*argument.free_within, argument.array.type, bits); };
    return !argument.free_within || std::ranges::all_of(argument.array.bits, is_allowed);
  });
}

}  // namespace serrate::check::detail
