#include <algorithm>
#include <numeric>

#include <serrate/check/lengths.hpp>

#include "domain.hpp"
#include "sizes.hpp"

namespace serrate::check::detail {
namespace {

std::int64_t longest_of(const Integers& lengths) { return lengths.empty() ? 0 : std::ranges::max(lengths); }

// Each step lowers one cap, so fitting ends.
class Fitting {
 public:
  Fitting(const std::vector<Parameter>& parameters, const SizeChoices& choices)
      : parameters_(parameters), choices_(choices), named_(named_extents(parameters)) {
    for (std::size_t i = 0; i < named_.size(); ++i)
      states_.emplace(named_[i].name, State{.choice = &choices.extents.at(i), .limits = named_[i].limits});
    for (const Parameter& map : parameters) {
      if (map.role != Role::row_map) continue;
      State& entries = states_.at(map.target.name);
      entries.map = &map;
      if (map.extents[0].is_fixed()) continue;
      State& lists = states_.at(map.extents[0].name);
      if (lists.first_lengths == nullptr) lists.first_lengths = &entries.choice->lengths;
    }
  }

  std::optional<Sizes> fit() {
    do {
      measure();
    } while (std::ranges::any_of(parameters_, [&](const Parameter& parameter) { return makes_room_for(parameter); }));
    const auto is_in_limits = [&](const Extent& extent) {
      return extent.limits.least <= sizes_.drawn.at(extent.name) && sizes_.drawn.at(extent.name) <= extent.limits.most;
    };
    const auto suits = [&](const Parameter& parameter) { return !overflows(parameter) && !lacks_targets(parameter); };
    if (std::ranges::all_of(named_, is_in_limits) && std::ranges::all_of(parameters_, suits)) return sizes_;
    return std::nullopt;
  }

 private:
  struct State {
    const ExtentChoice* choice;
    Limits limits;
    const Parameter* map = nullptr;           // the row map whose entries it counts
    const Integers* first_lengths = nullptr;  // of the first row map whose lists it counts
    std::int64_t cap = Limits().most;         // on the extent, or with a map on each of its lists
  };

  void measure() {
    for (const auto& [name, state] : states_) {
      if (state.map != nullptr) continue;
      std::int64_t number = state.choice->number;
      if (state.first_lengths != nullptr) number = std::max(choices_.many_lists, std::ssize(*state.first_lengths));
      const std::int64_t room = state.limits.most - state.limits.least;
      sizes_.drawn[name] = std::min(state.limits.least + (number > room ? number % (room + 1) : number),
                                    std::max(state.cap, state.limits.least));
    }
    // In their order, as one map's entries may be the lists of a later one.
    for (const Parameter& map : parameters_) {
      if (map.role != Role::row_map) continue;
      const Integers& lengths = sizes_.lengths[map.target.name] = lengths_of(map);
      sizes_.drawn[map.target.name] = std::reduce(lengths.begin(), lengths.end());
    }
  }

  Integers lengths_of(const Parameter& map) const {
    const State& state = states_.at(map.target.name);
    const std::int64_t lists = sizes_.of(map.extents[0]) - 1;
    Integers lengths = short_lists(state.choice->lengths, lists);
    if (lists > 0) lengths[static_cast<std::size_t>(state.choice->long_list % lists)] += state.choice->extra_rows;
    // A minimum would make most lists equally long.
    for (std::int64_t& length : lengths) length %= state.cap + 1;
    return lengths;
  }

  bool overflows(const Parameter& parameter) const {
    if (parameter.role != Role::row_map && parameter.role != Role::size) return false;
    const std::int64_t value = sizes_.of(parameter.target);
    return value > largest_of(parameter.form.type) ||
           (parameter.role == Role::row_map && value > parameter.target.limits.most);
  }

  bool lacks_targets(const Parameter& parameter) const {
    if (parameter.role != Role::indices) return false;
    const std::int64_t needed = longest_of(sizes_.lengths_along(parameter));
    return (parameter.order == Order::any ? std::min<std::int64_t>(needed, 1) : needed) > sizes_.reach_of(parameter);
  }

  bool is_over_budget(const Parameter& parameter) const {
    double elements = 1;
    for (const std::int64_t extent : sizes_.shape_of(parameter)) elements *= std::max(static_cast<double>(extent), 1.0);
    return elements > static_cast<double>(std::max(choices_.budget, 4 * choices_.many_lists));
  }

  // Whether it lowered a cap.
  bool makes_room_for(const Parameter& parameter) {
    if (overflows(parameter)) return halve(parameter.target);
    if (lacks_targets(parameter)) return !parameter.extents.empty() && lower_cap(parameter.extents[0]);
    if (!is_over_budget(parameter)) return false;
    std::vector<Extent> axes = parameter.extents;
    std::erase_if(axes, [&](const Extent& axis) { return axis.is_fixed() || sizes_.drawn.at(axis.name) <= 1; });
    // The longest axis gives way first, unless the case is about its many lists.
    std::ranges::stable_sort(axes, std::greater(), [&](const Extent& axis) {
      const State& state = states_.at(axis.name);
      const bool is_spared = choices_.many_lists > 0 && (state.map != nullptr || state.first_lengths != nullptr);
      return is_spared ? 0 : sizes_.of(axis);
    });
    return std::ranges::any_of(axes, [&](const Extent& axis) { return halve(axis); });
  }

  // Entries become fewer by shorter lists or by fewer lists, whichever number is larger.
  bool halve(const Extent& extent) {
    if (extent.is_fixed()) return false;
    const Parameter* map = states_.at(extent.name).map;
    if (map == nullptr) return lower_cap(extent);
    const Integers& lengths = sizes_.lengths.at(extent.name);
    const bool prefers_fewer = longest_of(lengths) < (choices_.many_lists > 0 ? 4 : std::ssize(lengths));
    return (prefers_fewer && halve(map->extents[0])) || lower_cap(extent);
  }

  bool lower_cap(const Extent& extent) {
    if (extent.is_fixed()) return false;
    State& state = states_.at(extent.name);
    const std::int64_t now = state.map ? longest_of(sizes_.lengths.at(extent.name)) : sizes_.drawn.at(extent.name);
    if (now <= (state.map ? 0 : state.limits.least)) return false;
    state.cap = now / 2;
    return true;
  }

  const std::vector<Parameter>& parameters_;
  const SizeChoices& choices_;
  std::vector<Extent> named_;
  std::map<std::string, State> states_;
  Sizes sizes_;
};

}  // namespace

std::optional<Sizes> fitted_sizes(const std::vector<Parameter>& parameters, const SizeChoices& choices) {
  return Fitting(parameters, choices).fit();
}

}  // namespace serrate::check::detail
