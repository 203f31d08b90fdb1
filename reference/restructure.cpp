#include <algorithm>
#include <cmath>
#include <numeric>

#include "reference/ops.hpp"
#include "reference/tensor.hpp"

namespace reference {
namespace {

using Rows = std::vector<std::int64_t>;

Rows counting(std::int64_t first, std::int64_t last) {
  Rows rows(last - first);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

Rows rows_in(const Offsets& lists, std::size_t list) { return counting(lists[list], lists[list + 1]); }

// A new list of the rows f(i) for each i.
template <class F>
Selection selection(std::size_t lists, F f) {
  Selection result;
  for (std::size_t list = 0; list < lists; ++list) {
    for (const std::int64_t row : f(list)) result.rows.push_back(row);
    result.offsets.push_back(std::ssize(result.rows));
  }
  return result;
}

}  // namespace

Selection filter(const Offsets& lists, const Array& mask) {
  return selection(lists.size() - 1, [&](std::size_t list) {
    Rows rows = rows_in(lists, list);
    std::erase_if(rows, [&](std::int64_t row) { return mask.bits[row] == 0; });
    return rows;
  });
}

Selection select(const Offsets& lists, const Array& indices_or_mask, Bounds bounds) {
  const std::int64_t size = std::ssize(lists) - 1;
  const Rows chosen = size_of(indices_or_mask.type) == 1
                          ? filter({0, size}, indices_or_mask).rows
                          : integers_of(take(vector_of(Type::i64, counting(0, size)), indices_or_mask, 0, bounds));
  return selection(chosen.size(), [&](std::size_t i) { return rows_in(lists, chosen[i]); });
}

Selection window(const Offsets& lists, const Array& starts, std::int64_t length) {
  return selection(lists.size() - 1, [&](std::size_t list) {
    const long double start = value_of(starts.type, starts.bits[starts.shape.empty() ? 0 : list]);
    const long double first = start + static_cast<long double>(lists[start < 0 ? list + 1 : list]);
    Rows rows = rows_in(lists, list);
    std::erase_if(rows,
                  [&](long double row) { return row < first || row - first >= static_cast<long double>(length); });
    return rows;
  });
}

Selection sorted(const Array& values, const Offsets& lists, bool descending, std::int64_t most) {
  std::vector<long double> x;
  for (const Bits bits : values.bits) x.push_back(value_of(values.type, bits));
  const auto less = [&](std::int64_t a, std::int64_t b) {
    return x[a] < x[b] || (std::isnan(x[b]) && !std::isnan(x[a]));
  };
  return selection(lists.size() - 1, [&](std::size_t list) {
    Rows rows = rows_in(lists, list);
    std::ranges::sort(rows, [&](std::int64_t a, std::int64_t b) {
      const bool tied = !less(a, b) && !less(b, a);
      return tied ? a < b : descending ? less(b, a) : less(a, b);
    });
    rows.resize(std::min(most, std::ssize(rows)));
    return rows;
  });
}

Selection concatenation(const Offsets& a, const Offsets& b, std::int64_t a_rows) {
  return selection(a.size() - 1, [&](std::size_t list) {
    Rows rows = rows_in(a, list);
    for (const std::int64_t row : rows_in(b, list)) rows.push_back(a_rows + row);
    return rows;
  });
}

std::pair<Selection, Selection> pairs(const Offsets& a, const Offsets* b) {
  const auto side = [&](bool first) {
    return selection(a.size() - 1, [&](std::size_t list) {
      Rows rows;
      for (const std::int64_t i : rows_in(a, list)) {
        for (const std::int64_t j : b != nullptr ? rows_in(*b, list) : counting(i + 1, a[list + 1]))
          rows.push_back(first ? i : j);
      }
      return rows;
    });
  };
  return {side(true), side(false)};
}

Rows rows_at(const Offsets& lists, const Array& indices, const Offsets* index_lists) {
  const Offsets groups = index_lists != nullptr ? *index_lists : counting(0, std::ssize(lists));
  const Rows positions = integers_of(indices);
  Rows rows;
  for (std::int64_t i = groups[0]; const std::int64_t list : list_index(groups)) {
    const std::int64_t position = positions[i++];
    rows.push_back(position == -1 ? -1 : lists[list] + position);
  }
  return rows;
}

Rows list_index(const Offsets& lists) {
  return selection(
             lists.size() - 1,
             [&](std::size_t list) { return Rows(lists[list + 1] - lists[list], static_cast<std::int64_t>(list)); })
      .rows;
}

Rows local_index(const Offsets& lists, Rows rows) {
  for (std::int64_t& row : rows) row -= std::ranges::upper_bound(lists, row)[-1];
  return rows;
}

Rows partition(const Offsets& lists, std::int64_t parts) {
  Rows cuts = {0};
  for (std::int64_t part = 1; part < parts; ++part) {
    const std::int64_t even = lists[0] + (lists.back() - lists[0]) * part / parts;
    // The last list that starts at or before it, unless the next starts nearer.
    const auto after = std::ranges::upper_bound(lists, even);
    cuts.push_back(after - lists.begin() - (after != lists.end() && *after - even < even - after[-1] ? 0 : 1));
  }
  cuts.push_back(std::ssize(lists) - 1);
  return cuts;
}

Array with_rows(Array out, std::int64_t first, const Array& values, const Rows& rows, Bits fill) {
  auto to = matrix(out);
  const auto from = matrix(values);
  for (const std::int64_t row : rows) {
    for (std::size_t column = 0; column < to.shape(1); ++column) to(first, column) = row < 0 ? fill : from(row, column);
    ++first;
  }
  return out;
}

}  // namespace reference
