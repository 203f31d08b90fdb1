#pragma once

// The user's formula, which returns a value. It is called for one element or tuple after another.

#include <vector>

#include "reference/patterns.hpp"

namespace reference {

// Each list's result starts as `init`, and becomes join(result, formula(list, tuple)) for each tuple in turn.
template <class Value, class Join, class Formula>
std::vector<Value> jagged_transform_reduce(const Tuples& tuples, Value init, Join join, Formula formula) {
  return jagged_reduce(tuples, init, [&](Integer list, const Tuple& tuple, Value& result) {
    result = join(result, formula(list, tuple));
  });
}

// The rows outside the lists stay as they are.
template <class Value, class Formula>
std::vector<Value> jagged_transform(const Offsets& lists, Formula formula, std::vector<Value> out) {
  jagged_for_each(lists, [&](Integer list, Integer position, Integer row) { out[row] = formula(list, position, row); });
  return out;
}

template <class Formula>
auto transform(Integer count, Formula formula) {
  std::vector<decltype(formula(count))> out;
  for (Integer i = 0; i < count; ++i) out.push_back(formula(i));
  return out;
}

template <class Value, class Join, class Formula>
Value transform_reduce(Integer count, Value init, Join join, Formula formula) {
  for (Integer i = 0; i < count; ++i) init = join(init, formula(i));
  return init;
}

}  // namespace reference
