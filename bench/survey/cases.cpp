#include "bench/survey/cases.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "testing/random.hpp"

namespace bench::survey {
namespace {

using Names = std::vector<std::string>;
// Gives the number of one of the names.
using Choose = std::function<std::size_t(const Names& names)>;

bool is_one_of(const std::string& name, const Names& names) { return std::ranges::count(names, name) > 0; }

bool is_surveyed(const Op& op) {
  return op.family != "job" && !op.name.starts_with("adl") && (op.family != "typed" || is_default_space());
}

bool has_lists(const Op& op) {
  if (op.family == "typed") return !is_one_of(op.name, {"group_by_key", "bincount", "weighted_bincount", "from_runs"});
  return !is_one_of(op.family, {"unary", "arithmetic", "predicate", "cast", "masking", "indexing", "scatter",
                                "reduction", "statistic", "dense_rows"});
}

bool has_values(const Op& op) {
  return !is_one_of(op.family, {"typed", "numbering", "pairs", "partition", "offsets", "levels"});
}

bool takes_masks(const Op& op) {
  return op.name.starts_with("logical") || is_one_of(op.name, {"any", "all", "jagged_any", "jagged_all"});
}

bool takes_integers(const Op& op) {
  return op.family == "unary" ? is_one_of(op.name, {"abs", "neg", "sign"}) : !op.is_floating_only;
}

Integers columns_for(const Op& op) {
  if (op.family == "sort" || is_one_of(op.name, {"jagged_top_k", "jagged_searchsorted", "unique"})) return {1};
  if (op.family == "product" || op.family == "training") return {kColumns.begin() + 1, kColumns.end()};
  return kColumns;
}

// A 1-D View has no order of axes, but the padded operand of 1-D values has.
std::vector<Layout> layouts_for(const Op& op, std::int64_t columns) {
  if (columns > 1) return {Layout::right, Layout::left};
  if (op.family == "jagged") return {Layout::right, Layout::left, Layout::column};
  return {Layout::right, Layout::column};
}

Names variants_for(const Op& op, std::int64_t columns) {
  if ((op.family == "reduction" || op.family == "statistic" || op.name == "cumsum") && columns > 1)
    return {"axis_0", "axis_1"};
  if (op.name.ends_with("per_list") && columns > 1) return {"row", "value"};
  if (is_one_of(op.name, {"add", "mul"}) && columns > 1) return {"whole", "per_row", "per_column"};
  if (op.name == "cast") return {"to_half", "to_float", "to_double", "to_int32"};
  if (op.family == "sort") return {"shuffled", "in_order"};
  if (op.name == "jagged_top_k") return {"k_1", "k_8"};
  if (is_one_of(op.name, {"index_add", "group_by_key", "bincount", "weighted_bincount", "embedding_bag_backward"}))
    return {"few_keys", "many_keys"};
  return {};
}

template <class T, class Name>
T one_of(const std::vector<T>& values, const Choose& choose, const Name& name_of_value) {
  Names names;
  for (const T& value : values) names.emplace_back(name_of_value(value));
  return values[choose(names)];
}

std::string name_of_layout(Layout layout) { return kLayoutNames[static_cast<int>(layout)]; }
std::string name_of_index(Type type) { return type == Type::i32 ? "index32" : "index64"; }

// Asks in the order of a name's parts.
Case chosen_case(const Choose& choose) {
  Names surveyed;
  for (const Op& op : ops()) {
    if (is_surveyed(op)) surveyed.push_back(op.name);
  }
  Case made;
  made.op = surveyed[choose(surveyed)];
  const Op& op = op_named(made.op);
  if (has_lists(op)) made.lengths = static_cast<Lengths>(choose(kLengthNames));
  if (has_values(op)) made.columns = one_of(columns_for(op), choose, [](auto count) { return std::to_string(count); });
  const std::int64_t columns = made.columns.value_or(1);
  if (has_values(op) || op.family == "numbering")
    made.layout = one_of(layouts_for(op, columns), choose, name_of_layout);
  if (has_values(op) && !takes_masks(op)) {
    std::vector<Type> types = kTypes;
    if (!takes_integers(op)) std::erase_if(types, [](Type type) { return !is_floating(type); });
    made.type = one_of(types, choose, [](Type type) { return name_of(type); });
  }
  if (op.family != "typed" && (has_lists(op) || op.family == "indexing" || op.family == "scatter"))
    made.index_type = one_of<Type>({Type::i32, Type::i64}, choose, name_of_index);
  if (const Names variants = variants_for(op, columns); !variants.empty()) made.variant = variants[choose(variants)];
  made.size = static_cast<Size>(choose(kSizeNames));
  return made;
}

}  // namespace

std::string Case::name() const {
  std::string text = op;
  if (lengths) text += "/" + kLengthNames[static_cast<int>(*lengths)];
  if (columns) text += "/" + std::to_string(*columns);
  if (layout) text += "/" + name_of_layout(*layout);
  if (type) text += std::string("/") + name_of(*type);
  if (index_type) text += "/" + name_of_index(*index_type);
  if (!variant.empty()) text += "/" + variant;
  return text + "/" + kSizeNames[static_cast<int>(size)];
}

std::vector<Case> drawn_cases(std::int64_t count, std::uint64_t seed) {
  Random random(Random(seed).bits());
  std::vector<Case> cases;
  while (std::ssize(cases) < count)
    cases.push_back(chosen_case([&](const Names& names) { return random.below(std::ssize(names)); }));
  return cases;
}

Case case_named(const std::string& name) {
  std::istringstream parts(name);
  const Case named = chosen_case([&](const Names& names) {
    std::string part;
    std::getline(parts, part, '/');
    const auto found = std::ranges::find(names, part);
    if (found != names.end()) return found - names.begin();
    std::string choices;
    for (const std::string& choice : names) choices += (choices.empty() ? "" : ", ") + choice;
    throw std::invalid_argument("--case " + name + " has '" + part + "' where it needs one of: " + choices);
  });
  if (named.name() != name) throw std::invalid_argument("--case " + name + " should end after " + named.name());
  return named;
}

}  // namespace bench::survey
