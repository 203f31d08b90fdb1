#include "misuse.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <random>
#include <set>
#include <string>
#include <string_view>

#include "domain.hpp"
#include "sizes.hpp"

namespace serrate::check::detail {
namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw Misuse(otherwise);
}

void require_sound_extents(const std::vector<Parameter>& parameters) {
  const std::vector<Extent> named = named_extents(parameters);
  for (const Extent& use : uses_of_extents(parameters)) {
    const std::string own = "the extent '" + use.name + "'";
    require(0 <= use.limits.least && use.limits.least <= use.limits.most, own + " needs 0 <= least <= most");
    require(use.limits == std::ranges::find(named, use.name, &Extent::name)->limits,
            own + " is declared twice, with different limits");
  }
}

void require_sound_shape(const Parameter& parameter) {
  const std::size_t rank = parameter.form.run_time_rank;
  require(parameter.extents.size() == rank, parameter.name + " is given " + std::to_string(parameter.extents.size()) +
                                                " extents, but its type has " + std::to_string(rank) + " at run time");
  std::vector<Extent> all = parameter.extents;
  all.push_back(parameter.target);
  for (const Extent& extent : all) {
    require(extent.times >= 0 && extent.times * extent.limits.least + extent.plus >= 0,
            "an extent of " + parameter.name + " can be negative");
  }
  const bool needs_one_axis = parameter.role == Role::row_map || parameter.order != Order::any;
  require(!needs_one_axis || rank + parameter.form.compile_time_extents.size() == 1,
          parameter.name + " must have rank 1");
}

void require_sound_domain(const Parameter& parameter) {
  const Domain cut = cut_to(parameter.form.type, parameter.domain);
  require(parameter.domain.low <= parameter.domain.high && cut.low <= cut.high,
          "the range of " + parameter.name + " holds no " + name_of(parameter.form.type));
}

void require_sound_tolerance(const Parameter& parameter) {
  const Tolerance& tolerance = parameter.tolerance;
  const std::string own = "the tolerance of " + parameter.name;
  for (const double part : {tolerance.absolute, tolerance.relative, tolerance.of_magnitudes}) {
    require(part >= 0, own + " is negative or NaN");
    require(part == 0 || is_floating(parameter.form.type), own + " must be 0, as integers are compared exactly");
  }
  require(std::isfinite(tolerance.absolute) && tolerance.relative + tolerance.of_magnitudes < 1,
          own + " is as large as its values, so a kernel that writes only zeros would pass");
}

void require_sound_row_maps(const std::vector<Parameter>& parameters) {
  std::set<std::string> entries, lists;
  for (const Parameter& map : parameters) {
    if (map.role != Role::row_map) continue;
    const Extent& own = map.target;
    require(map.extents[0].times * map.extents[0].limits.least + map.extents[0].plus >= 1,
            "the number of lists of " + map.name + " can be negative");
    require(own.times == 1 && own.plus == 0, "the entries of " + map.name + " must be a plain named extent");
    require(entries.insert(own.name).second, "two row maps decide the extent '" + own.name + "'");
    lists.insert(map.extents[0].name);
    require(!lists.contains(own.name),
            map.name + " decides the extent '" + own.name + "', so only a later row map can have that many lists");
  }
}

template <class Number>
void read_variable(const char* name, Number& number) {
  const char* const value = std::getenv(name);
  if (value == nullptr || *value == '\0') return;
  const std::string_view text = value;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  require(error == std::errc() && end == text.data() + text.size(),
          std::string(name) + " is '" + value + "', which is no whole number in its range");
}

}  // namespace

void require_sound(const std::vector<Parameter>& parameters) {
  require(std::ranges::any_of(parameters, &Parameter::is_compared),
          "it compares nothing, as no argument is an out, in_out or result");
  require_sound_extents(parameters);
  for (const Parameter& parameter : parameters) {
    require(std::ranges::count(parameters, parameter.name, &Parameter::name) == 1,
            "two arguments are named '" + parameter.name + "'");
    require_sound_shape(parameter);
    require_sound_domain(parameter);
    require_sound_tolerance(parameter);
  }
  require_sound_row_maps(parameters);
}

Settings with_environment(Settings settings) {
  read_variable("SERRATE_CHECK_CASES", settings.cases);
  const char* const seed = std::getenv("SERRATE_CHECK_SEED");
  if (seed != nullptr && std::string_view(seed) == "random") {
    settings.seed = std::random_device()();
  } else {
    read_variable("SERRATE_CHECK_SEED", settings.seed);
  }
  require(settings.cases > 0, "it is asked for " + std::to_string(settings.cases) + " cases, and needs at least one");
  return settings;
}

}  // namespace serrate::check::detail
