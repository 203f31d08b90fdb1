#include "bench/survey/cases.hpp"

#include <algorithm>
#include <functional>
#include <sstream>
#include <stdexcept>

#include "testing/random.hpp"

namespace bench::survey {
namespace {

using Names = std::vector<std::string>;
// Gives the number of one of the names.
using Choose = std::function<std::size_t(const Names& names)>;

// Of the parameters whose types follow from the call's.
bool has_any(const Op& op, const std::function<bool(const Parameter&)>& test) {
  const auto passes = [&](const Parameter& parameter) { return !parameter.type && test(parameter); };
  return std::ranges::any_of(op.inputs, passes) || passes(op["out"]);
}

Integers columns_for(const Op& op) {
  if (op.has(Counts::width)) return {kColumns.begin() + 1, kColumns.end()};
  return op.has(Counts::columns) ? kColumns : Integers{1};
}

// A 1-D View has no order of axes, but the padded operand of 1-D values has.
std::vector<Layout> layouts_for(const Op& op, std::int64_t columns) {
  if (columns > 1) return {Layout::right, Layout::left};
  if (op.has(Counts::padded)) return {Layout::right, Layout::left, Layout::column};
  return {Layout::right, Layout::column};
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
Case chosen_case(const Choose& choose, const std::vector<Op>& among) {
  Case made;
  made.op = one_of(among, choose, [](const Op& op) { return op.name; }).name;
  const Op& op = op_named(made.op);
  if (op.takes_lists()) made.lengths = static_cast<Lengths>(choose(kLengthNames));
  if (has_any(op, [](const Parameter& parameter) { return parameter.holds <= Holds::mask; }))
    made.columns = one_of(columns_for(op), choose, [](auto count) { return std::to_string(count); });
  const std::int64_t columns = made.columns.value_or(1);
  if (has_any(op, [](const Parameter& parameter) { return parameter.has(Counts::rows); }))
    made.layout = one_of(layouts_for(op, columns), choose, name_of_layout);
  if (has_any(op, [](const Parameter& parameter) { return parameter.holds < Holds::mask; })) {
    std::vector<Type> types = kTypes;
    std::erase_if(types, [&](Type type) { return std::ranges::count(op.types, type) == 0; });
    made.type = one_of(types, choose, [](Type type) { return name_of(type); });
  }
  if (has_any(op, [](const Parameter& parameter) { return parameter.holds > Holds::mask; }))
    made.index_type = one_of<Type>({Type::i32, Type::i64}, choose, name_of_index);
  const std::vector<Variant> variants = variants_of(op, columns);
  made.variant =
      variants.size() == 1 ? variants[0] : one_of(variants, choose, [](const Variant& one) { return one.name; });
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
  if (!variant.name.empty()) text += "/" + variant.name;
  return text + "/" + kSizeNames[static_cast<int>(size)];
}

std::vector<Case> drawn_cases(std::int64_t count, std::uint64_t seed, const std::vector<Op>& among) {
  Random random(Random(seed).bits());
  std::vector<Case> cases;
  while (std::ssize(cases) < count)
    cases.push_back(chosen_case([&](const Names& names) { return random.below(std::ssize(names)); }, among));
  return cases;
}

Case case_named(const std::string& name, const std::vector<Op>& among) {
  std::istringstream parts(name);
  const auto next_part = [&](const Names& names) {
    std::string part;
    std::getline(parts, part, '/');
    const auto found = std::ranges::find(names, part);
    if (found != names.end()) return found - names.begin();
    std::string choices;
    for (const std::string& choice : names) choices += (choices.empty() ? "" : ", ") + choice;
    throw std::invalid_argument("--case " + name + " has '" + part + "' where it needs one of: " + choices);
  };
  const Case named = chosen_case(next_part, among);
  if (named.name() != name) throw std::invalid_argument("--case " + name + " should end after " + named.name());
  return named;
}

}  // namespace bench::survey
