#pragma once

// The ops that make new lists, and those that move rows by them.

#include <algorithm>
#include <numeric>
#include <vector>

#include "reference/arrays.hpp"
#include "reference/indexing.hpp"
#include "reference/sort.hpp"

namespace reference {

using Rows = std::vector<Integer>;

// New lists, and the source of each of their rows.
struct Plan {
  Offsets offsets = {0};
  Rows rows = {};

  void add_list(const Rows& sources) {
    rows.insert(rows.end(), sources.begin(), sources.end());
    offsets.push_back(std::ssize(rows));
  }
};

inline Rows rows_in(const Offsets& lists, Integer list) {
  Rows rows(length_of(lists, list));
  std::iota(rows.begin(), rows.end(), lists[list]);
  return rows;
}

inline Plan jagged_filter(const Offsets& lists, const Mask& mask) {
  Plan plan;
  for (Integer list = 0; list < list_count(lists); ++list) {
    Rows rows = rows_in(lists, list);
    std::erase_if(rows, [&](Integer row) { return !mask.flat(row); });
    plan.add_list(rows);
  }
  return plan;
}

inline Plan filter(const Mask& mask) { return jagged_filter({0, static_cast<Integer>(mask.size())}, mask); }

inline Plan jagged_select(const Offsets& lists, const Indices& indices, Bounds bounds = Bounds::check) {
  Plan plan;
  for (const Integer index : indices.storage()) plan.add_list(rows_in(lists, bounded(index, lists.size() - 1, bounds)));
  return plan;
}

inline Plan jagged_select(const Offsets& lists, const Mask& mask) {
  Plan plan;
  for (Integer list = 0; list < list_count(lists); ++list) {
    if (mask.flat(list)) plan.add_list(rows_in(lists, list));
  }
  return plan;
}

// Of each list, the positions p with start <= p < start + length. A negative start counts from the list's end.
inline Plan jagged_window(const Offsets& lists, const Indices& starts, Integer length) {
  Plan plan;
  for (Integer list = 0; list < list_count(lists); ++list) {
    const Integer start = starts.flat(starts.dimension() == 0 ? 0 : list);
    const Real first = static_cast<Real>(start) + static_cast<Real>(start < 0 ? lists[list + 1] : lists[list]);
    Rows rows = rows_in(lists, list);
    std::erase_if(rows, [&](Real row) { return row < first || row - first >= static_cast<Real>(length); });
    plan.add_list(rows);
  }
  return plan;
}

inline Plan jagged_window(const Offsets& lists, Integer start, Integer length) {
  return jagged_window(lists, full({}, start), length);
}

inline Plan jagged_head(const Offsets& lists, Integer length) { return jagged_window(lists, 0, length); }
inline Plan jagged_tail(const Offsets& lists, Integer length) { return jagged_window(lists, -length, length); }

template <class T>
Plan jagged_top_k(const Tensor<T>& values, const Offsets& lists, Integer k, bool largest = true) {
  const Indices order = jagged_argsort(values, lists, largest);
  Plan plan;
  for (Integer list = 0; list < list_count(lists); ++list) {
    Rows rows;
    for (Integer i = 0; i < std::min(k, length_of(lists, list)); ++i)
      rows.push_back(lists[list] + order(lists[list] + i));
    plan.add_list(rows);
  }
  return plan;
}

template <class T>
Plan jagged_unique(const Tensor<T>& values, const Offsets& lists) {
  const Indices order = jagged_argsort(values, lists);
  Plan plan;
  for (Integer list = 0; list < list_count(lists); ++list) {
    Rows rows;
    for (const Integer place : rows_in(lists, list)) {
      const Integer row = lists[list] + order(place);
      if (rows.empty() || sorts_before(values(rows.back()), values(row))) rows.push_back(row);
    }
    plan.add_list(rows);
  }
  return plan;
}

inline Plan jagged_transpose(const Offsets& lists, const Indices& entries, Integer count) {
  std::vector<Rows> groups(count);
  for (Integer row = lists.front(); row < lists.back(); ++row) groups[entries.flat(row)].push_back(row);
  Plan plan;
  for (const Rows& group : groups) plan.add_list(group);
  return plan;
}

inline Plan group_by_key(const Indices& keys, Integer count) {
  return jagged_transpose({0, static_cast<Integer>(keys.size())}, keys, count);
}

inline Indices rows(const Plan& plan) { return tensor_of(plan.rows); }

template <class T>
Tensor<T> jagged_apply(const Plan& plan, const Tensor<T>& values) {
  return take(values, tensor_of(plan.rows));
}

template <class T>
Tensor<T> jagged_index_add(const Plan& plan, const Tensor<T>& values, const Tensor<T>& out) {
  return index_add(values, tensor_of(plan.rows), out);
}

// Each list of `a`, followed by the same list of `b`.
struct Concatenation {
  Offsets offsets, a, b;
};

inline Concatenation jagged_concat(const Offsets& a, const Offsets& b) {
  std::vector<Integer> lengths;
  for (Integer list = 0; list < list_count(a); ++list) lengths.push_back(length_of(a, list) + length_of(b, list));
  return {.offsets = from_lengths(lengths), .a = a, .b = b};
}

template <class T>
Tensor<T> jagged_apply(const Concatenation& plan, const Tensor<T>& a, const Tensor<T>& b) {
  Tensor<T> out = rows_like(a, plan.offsets.back());
  for (Integer list = 0; list < list_count(plan.offsets); ++list) {
    set_rows(out, plan.offsets[list], rows_of(a, plan.a, list));
    set_rows(out, plan.offsets[list] + length_of(plan.a, list), rows_of(b, plan.b, list));
  }
  return out;
}

// A list of pairs of rows per list.
struct Pairs {
  Offsets lists = {0};
  Rows first = {}, second = {};

  void add(Integer i, Integer j) {
    first.push_back(i);
    second.push_back(j);
  }
  void end_list() { lists.push_back(std::ssize(first)); }
};

inline Pairs jagged_pairs(const Offsets& lists) {
  Pairs pairs;
  for (Integer list = 0; list < list_count(lists); ++list) {
    for (Integer i = lists[list]; i < lists[list + 1]; ++i) {
      for (Integer j = i + 1; j < lists[list + 1]; ++j) pairs.add(i, j);
    }
    pairs.end_list();
  }
  return pairs;
}

inline Pairs jagged_cross(const Offsets& a, const Offsets& b) {
  Pairs pairs;
  for (Integer list = 0; list < list_count(a); ++list) {
    for (Integer i = a[list]; i < a[list + 1]; ++i) {
      for (Integer j = b[list]; j < b[list + 1]; ++j) pairs.add(i, j);
    }
    pairs.end_list();
  }
  return pairs;
}

REFERENCE_FOR(Real, jagged_top_k);
REFERENCE_FOR(Real, jagged_unique);
REFERENCE_INSTANCE Tensor<Pattern> jagged_apply(const Plan&, const Tensor<Pattern>&);
REFERENCE_INSTANCE Tensor<Pattern> jagged_apply(const Concatenation&, const Tensor<Pattern>&, const Tensor<Pattern>&);
REFERENCE_FOR_NUMBERS(jagged_index_add);

}  // namespace reference
