#pragma once

// Functors for the patterns. Their results show each call that was made, with its arguments and in its order.

#include <cstdint>

#include <Kokkos_Core.hpp>

namespace testbed {

// Differs for other indices, and for another order of them.
template <class... Indices>
KOKKOS_INLINE_FUNCTION std::uint64_t mixed_bits(Indices... indices) {
  std::uint64_t bits = 1;
  ((bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15 + static_cast<std::uint64_t>(indices)), ...);
  return bits;
}

// Composes maps x -> scale * x + shift, which do not commute. The spare words only make the value larger.
template <int kSpareWords>
struct Composing {
  struct value_type {
    std::uint64_t words[2 + kSpareWords];  // the scale and the shift
  };

  KOKKOS_INLINE_FUNCTION static void init(value_type& map) { map = {{1, 0}}; }

  KOKKOS_INLINE_FUNCTION static void join(value_type& earlier, const value_type& later) {
    earlier.words[0] *= later.words[0];
    earlier.words[1] = earlier.words[1] * later.words[0] + later.words[1];
  }

  KOKKOS_INLINE_FUNCTION static void add(value_type& map, std::uint64_t bits) { join(map, {{bits | 1, bits >> 7}}); }
};

template <class View>
KOKKOS_INLINE_FUNCTION void add_to(const View& out, std::int64_t row, int column, std::uint64_t amount) {
  Kokkos::atomic_add(reinterpret_cast<std::uint64_t*>(&out(row, column)), amount);
}

// For jagged_for_each. A list's row of `out` counts its calls, and sums the bits of their arguments.
template <class View>
struct CountVisits {
  View out;

  template <class... Indices>
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t list, Indices... at) const {
    add_to(out, list, 0, 1);
    add_to(out, list, 1, mixed_bits(list, at...));
  }
};

// For jagged_reduce. Column 0 of a list's row counts its calls.
template <class View>
struct ComposeTuples {
  View out;

  template <class Value, class... Indices>
  KOKKOS_INLINE_FUNCTION void add(Value& map, std::int64_t list, Indices... at) const {
    add_to(out, list, 0, 1);
    Composing<sizeof(Value) / 8 - 2>::add(map, mixed_bits(list, at...));
  }

  using Index = std::int64_t;
  template <class Value>
  KOKKOS_INLINE_FUNCTION void operator()(Index list, Index i, Index j, Value& map) const {
    add(map, list, i, j);
  }
  template <class Value>
  KOKKOS_INLINE_FUNCTION void operator()(Index list, Index i, Index j, Index k, Value& map) const {
    add(map, list, i, j, k);
  }
  template <class Value>
  KOKKOS_INLINE_FUNCTION void operator()(Index list, Index i, Index j, Index k, Index l, Value& map) const {
    add(map, list, i, j, k, l);
  }
};

// Columns 1 to 3 of a row count the results that it is given, and sum them.
template <class View>
struct RecordMap {
  View out;

  template <class Value>
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t row, const Value& map) const {
    add_to(out, row, 1, 1);
    add_to(out, row, 2, map.words[0]);
    add_to(out, row, 3, map.words[1]);
  }
};

// For jagged_scan. It records each element's map from before it.
template <class View>
struct ScanMaps {
  View out;

  template <class Value>
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t list, std::int64_t position, std::int64_t row, Value& map,
                                         bool is_final) const {
    if (is_final) RecordMap<View>{out}(row, map);
    Composing<sizeof(Value) / 8 - 2>::add(map, mixed_bits(list, position, row));
  }
};

template <class View>
struct AddValues {
  View values;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t /*list*/, std::int64_t /*position*/, std::int64_t row,
                                         float& sum) const {
    sum += values(row);
  }
};

template <class View>
struct AddUpValues {
  View values, out;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t /*list*/, std::int64_t /*position*/, std::int64_t row, float& sum,
                                         bool is_final) const {
    sum += values(row);
    if (is_final) out(row) = sum;
  }
};

// For jagged_filter. It counts how often each row is asked, and changes its answer after the first time. It keeps
// nothing whose indices are at odds with each other.
template <class View, class Ranges, class Counts>
struct IsMarked {
  View mask;
  Ranges at;
  Counts asked;

  KOKKOS_INLINE_FUNCTION bool operator()(std::int64_t list, std::int64_t position, std::int64_t row) const {
    const bool is_first_time = Kokkos::atomic_fetch_add(&asked(row), std::int64_t{1}) == 0;
    return mask(row) == is_first_time && list < at.size() && at.begin(list) + position == row && row < at.end(list) &&
           position < at.length(list);
  }
};

// Clang before 17 deduces no aggregate's arguments.
template <class View>
CountVisits(View) -> CountVisits<View>;
template <class View>
ComposeTuples(View) -> ComposeTuples<View>;
template <class View>
RecordMap(View) -> RecordMap<View>;
template <class View>
ScanMaps(View) -> ScanMaps<View>;
template <class View>
AddValues(View) -> AddValues<View>;
template <class View>
AddUpValues(View, View) -> AddUpValues<View>;
template <class View, class Ranges, class Counts>
IsMarked(View, Ranges, Counts) -> IsMarked<View, Ranges, Counts>;

}  // namespace testbed
