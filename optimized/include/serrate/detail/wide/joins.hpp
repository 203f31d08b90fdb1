#pragma once

// The reducers that have a form on lanes.

#include <cstdint>

#include <serrate/detail/tensor.hpp>
#include <serrate/detail/visibility.hpp>
#include <serrate/detail/wide/lanes.hpp>

namespace serrate::detail::wide {

enum class Join : std::uint8_t { sum, least, greatest };

// As in Kokkos, a NaN in `later` is no minimum or maximum.
template <Join kJoin, class P>
SERRATE_WIDE_INLINE P join_parts(P earlier, P later) {
  if constexpr (kJoin == Join::sum) {
    return earlier + later;
  } else if constexpr (std::is_floating_point_v<std::remove_cvref_t<decltype(later[0])>>) {
    return kJoin == Join::least ? native::if_less(later, earlier) : native::if_greater(later, earlier);
  } else {
    return (kJoin == Join::least ? later < earlier : later > earlier) ? later : earlier;
  }
}

template <Join kJoin, class T>
SERRATE_WIDE_INLINE Lanes<T> join(Lanes<T> earlier, Lanes<T> later) {
  SERRATE_EACH_REGISTER(Lanes<T>, join_parts<kJoin>(earlier.part[i], later.part[i]));
}

template <Join kJoin, class T>
SERRATE_WIDE_INLINE Part<T> join_registers(Lanes<T> lanes) {
  Part<T> joined = lanes.part[0];
  SERRATE_WIDE_UNROLL
  for (int i = 1; i < lanes.kParts; ++i) joined = join_parts<kJoin>(joined, lanes.part[i]);
  return joined;
}

// One level of a tree that joins the lanes of each register, and keeps the results of a before those of b. At the
// level with `kApart`, that many registers have gone into each.
template <Join kJoin, int kApart, class P>
SERRATE_WIDE_INLINE P join_neighbours(P a, P b) {
  if constexpr (kApart * sizeof(a[0]) < 16) {
    return join_parts<kJoin>(native::alternate<0>(a, b), native::alternate<1>(a, b));
  } else {
    return join_parts<kJoin>(native::blocks<0>(a, b), native::blocks<1>(a, b));
  }
}

template <Join kJoin, class T>
SERRATE_WIDE_INLINE T join_lanes(Lanes<T> lanes) {
  Part<T> joined = join_registers<kJoin>(lanes);
  if constexpr (kPerPart<T> > 4) joined = join_neighbours<kJoin, 4>(joined, joined);
  if constexpr (kPerPart<T> > 2) joined = join_neighbours<kJoin, 2>(joined, joined);
  return join_neighbours<kJoin, 1>(joined, joined)[0];
}

// The values of consecutive lists. There is room for 2 kCount more values, and for kCount more results.
struct ListValues {
  Join join;
  DType dtype;
  const void* values;          // from starts[0] on
  const std::int64_t* starts;  // lists + 1
  std::int64_t lists;
  const void* identity;
  void* results;
};

SERRATE_EXPORT void join_lists(const ListValues& lists);

}  // namespace serrate::detail::wide
