#pragma once

// Where lists start, and the calls that make, cut and share them out.

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "reference/instances.hpp"

namespace reference {

// List i is rows [entry i, entry i + 1).
using Offsets = std::vector<Integer>;
// Lists of lists, outermost first.
using Nesting = std::vector<Offsets>;

inline Integer list_count(const Offsets& lists) { return std::ssize(lists) - 1; }
inline Integer length_of(const Offsets& lists, Integer list) { return lists[list + 1] - lists[list]; }

struct Totals {
  Integer first = 0, last = 0, max_length = 0;

  bool operator==(const Totals&) const = default;
};

// The totals that Offsets::trusted must be given.
inline Totals trusted(const Offsets& lists) {
  Integer longest = 0;
  for (Integer list = 0; list < list_count(lists); ++list) longest = std::max(longest, length_of(lists, list));
  return {.first = lists.front(), .last = lists.back(), .max_length = longest};
}

// The totals that Offsets' constructor finds, or nothing where it refuses the entries. No entries are no lists.
inline std::optional<Totals> offsets(const std::vector<Integer>& entries) {
  if (entries.empty()) return Totals{};
  if (entries.front() < 0 || !std::ranges::is_sorted(entries)) return std::nullopt;
  return trusted(entries);
}

inline Offsets from_lengths(const std::vector<Integer>& lengths) {
  Offsets lists(lengths.size() + 1, 0);
  std::partial_sum(lengths.begin(), lengths.end(), lists.begin() + 1);
  return lists;
}

inline std::vector<Integer> jagged_lengths(const Offsets& lists) {
  std::vector<Integer> lengths;
  for (Integer list = 0; list < list_count(lists); ++list) lengths.push_back(length_of(lists, list));
  return lengths;
}

inline Offsets uniform(Integer count, Integer length) { return from_lengths(std::vector<Integer>(count, length)); }

inline Offsets rebased(const Offsets& lists) { return from_lengths(jagged_lengths(lists)); }

inline Offsets from_runs(const std::vector<Pattern>& keys) {
  Offsets lists = {0};
  for (Integer end = 1; end <= std::ssize(keys); ++end) {
    if (end == std::ssize(keys) || keys[end] != keys[end - 1]) lists.push_back(end);
  }
  return lists;
}

inline Offsets jagged_flatten(Offsets outer, const Offsets& inner) {
  for (Integer& entry : outer) entry = inner[entry];
  return outer;
}

// Lists [first, last).
inline Offsets slice(const Offsets& lists, Integer first, Integer last) {
  return {lists.begin() + first, lists.begin() + last + 1};
}

// The last list that starts at or before the row, unless the next one starts nearer to it.
inline Integer list_nearest(const Offsets& lists, Integer row) {
  const Integer next = std::ranges::upper_bound(lists, row) - lists.begin();
  const bool next_is_nearer = next < std::ssize(lists) && lists[next] - row < row - lists[next - 1];
  return next_is_nearer ? next : next - 1;
}

struct Part {
  Integer first_list = 0, last_list = 0, first_row = 0, last_row = 0;

  bool operator==(const Part&) const = default;
};

inline std::vector<Part> jagged_partition(const Offsets& lists, Integer count) {
  const Integer total = lists.back() - lists.front();
  std::vector<Part> parts;
  Integer first = 0;
  for (Integer part = 1; part <= count; ++part) {
    const Integer even_share = total / count * part + total % count * part / count;  // total * part / count
    const Integer last = list_nearest(lists, lists.front() + even_share);
    parts.push_back({.first_list = first, .last_list = last, .first_row = lists[first], .last_row = lists[last]});
    first = last;
  }
  return parts;
}

}  // namespace reference
