#pragma once

// What the patterns and the formulas visit, as a part of a case.

#include <string>
#include <vector>

#include "properties/common/family.hpp"
#include "reference/patterns.hpp"
#include "testing/functors.hpp"

namespace properties {

enum class Over : std::uint8_t { elements, pairs, triples, quadruples, cross };

inline const std::vector<std::string> kTupleForms = {"over elements", "over pairs", "over triples", "over quadruples",
                                                     "over a cross"};

inline Gen<Over> kinds_of_tuples() {
  using enum Over;
  return one_of<Over>({elements, elements, elements, pairs, triples, quadruples, cross});
}

// Adds the lists, short enough that they have no more tuples than a few budgets. Returns those.
inline reference::Tuples add_tuples(Call& call, const Basics& basics, Lists lists, Over over, bool may_be_far = true) {
  call.results_are_rows = true;
  const auto form = static_cast<std::size_t>(over);
  call.form = kTupleForms[form];
  if (over != Over::elements) {
    constexpr std::int64_t kUsualLength[] = {0, 12, 8, 7, 24}, kExtraLength[] = {0, 100, 30, 16, 60};
    for (std::int64_t& length : lists.lengths) length %= kUsualLength[form];
    lists.extra_rows %= kExtraLength[form];
  }
  const Jagged near(lists, {}, basics.budget), a = may_be_far ? near.far_away() : near;
  a.add_offsets(call);
  if (over == Over::elements) return reference::elements(a.entries);
  if (over != Over::cross) return reference::combinations(a.entries, static_cast<int>(form) + 1);
  const Jagged b = a.second(lists, "others").far_away();
  b.add_offsets(call);
  return reference::cross(a.entries, b.entries);
}

// Lists that a cross cannot pair up, or with more tuples than can be counted.
inline void spoil_tuples(Call& call, Random& random) {
  if (call.has("others") && random.below(2) == 0)
    return reshape(call.argument("others"), {call["others"].shape[0] + 1});
  for (Argument& input : call.inputs) {
    input.array = vector_of(Type::i64, {0, std::int64_t{1} << (call.form == kTupleForms[0] ? 62 : 31)});
    input.layout = {};
  }
}

template <class Exec, class F>
void with_tuples(const Exec& exec, const Arguments& in, Over over, const F& f) {
  const serrate::Offsets lists = lists_of(exec, in);
  switch (over) {
  case Over::elements: return f(lists);
  case Over::pairs: return f(serrate::combinations<2>(lists));
  case Over::triples: return f(serrate::combinations<3>(lists));
  case Over::quadruples: return f(serrate::combinations<4>(lists));
  case Over::cross: return f(serrate::cross(lists, lists_of(exec, in, "others")));
  }
}

inline std::string source_of(Over over) {
  if (over == Over::elements) return "lists";
  if (over == Over::cross) return "serrate::cross(lists, others)";
  return "serrate::combinations<" + std::to_string(static_cast<int>(over) + 1) + ">(lists)";
}

inline Bits bits_of_tuple(Integer list, const reference::Tuple& at) {
  if (at.size() == 2) return mixed_bits(list, at[0], at[1]);
  return at.size() == 3 ? mixed_bits(list, at[0], at[1], at[2]) : mixed_bits(list, at[0], at[1], at[2], at[3]);
}

}  // namespace properties
