#pragma once

// The user's own code, per list.

#include <vector>
#include "reference/offsets.hpp"

namespace reference {

// Calls f(list, position, row) once for each element.
template <class F>
void jagged_for_each(const Offsets& lists, F f) {
  for (Integer list = 0; list < list_count(lists); ++list) {
    for (Integer row = lists[list]; row < lists[list + 1]; ++row) f(list, row - lists[list], row);
  }
}

// What a pattern gives its functor after the list: a position and a row, or some rows.
using Tuple = std::vector<Integer>;
// Those of each list, in order.
using Tuples = std::vector<std::vector<Tuple>>;

inline Tuples elements(const Offsets& lists) {
  Tuples tuples(list_count(lists));
  jagged_for_each(lists, [&](Integer list, Integer position, Integer row) { tuples[list].push_back({position, row}); });
  return tuples;
}

// Each way to follow `chosen` with k of the rows [first, last).
inline void add_combinations(std::vector<Tuple>& all, Tuple chosen, int k, Integer first, Integer last) {
  if (k == 0) return all.push_back(chosen);
  chosen.push_back(first);
  for (; chosen.back() < last; ++chosen.back()) add_combinations(all, chosen, k - 1, chosen.back() + 1, last);
}

inline Tuples combinations(const Offsets& lists, int k) {
  Tuples tuples(list_count(lists));
  for (Integer list = 0; list < list_count(lists); ++list)
    add_combinations(tuples[list], {}, k, lists[list], lists[list + 1]);
  return tuples;
}

inline Tuples cross(const Offsets& a, const Offsets& b) {
  Tuples tuples(list_count(a));
  for (Integer list = 0; list < list_count(a); ++list) {
    for (Integer i = a[list]; i < a[list + 1]; ++i) {
      for (Integer j = b[list]; j < b[list + 1]; ++j) tuples[list].push_back({i, j});
    }
  }
  return tuples;
}

// Each list's result starts as `init`, and f(list, tuple, result) adds each tuple in turn.
template <class Value, class F>
std::vector<Value> jagged_reduce(const Tuples& tuples, Value init, F f) {
  std::vector<Value> results(tuples.size(), init);
  for (Integer list = 0; list < std::ssize(tuples); ++list) {
    for (const Tuple& tuple : tuples[list]) f(list, tuple, results[list]);
  }
  return results;
}

// The same over elements, with f(list, position, row, result so far) always final.
template <class Value, class F>
void jagged_scan(const Offsets& lists, Value init, F f) {
  jagged_reduce(elements(lists), init,
                [&](Integer list, const Tuple& at, Value& partial) { f(list, at[0], at[1], partial); });
}

}  // namespace reference
