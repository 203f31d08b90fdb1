#pragma once

#include <serrate/serrate.hpp>

#include "bench/typed/typed.hpp"

namespace bench::typed {

using Exec = Kokkos::DefaultExecutionSpace;
using Index = std::int64_t;
using Range = Kokkos::RangePolicy<Kokkos::IndexType<Index>>;
using Kokkos::View;

inline constexpr bool kIsOnHost = std::is_same_v<Exec::memory_space, Kokkos::HostSpace>;

// An element for each row.
template <class T>
View<T*> view_of(const library::Tensor& tensor) {
  return View<T*>(reinterpret_cast<T*>(tensor.data), tensor.extent[0]);
}

inline View<const Index*> entries_of(const Operands& operands, int level = 0) {
  const library::Level& lists = operands.lists.level[level];
  return View<const Index*>(reinterpret_cast<const Index*>(lists.entries.data), lists.size + 1);
}

inline serrate::Offsets lists_of(const Operands& operands, int level = 0) {
  const library::Level& lists = operands.lists.level[level];
  return serrate::Offsets::trusted(entries_of(operands, level),
                                   {.first = 0, .last = lists.last, .max_length = lists.max_length});
}

inline Range each_list(const Operands& operands) { return {0, operands.lists.level[0].size}; }

template <class T>
View<T*> fresh(Index size) {
  return View<T*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "fresh"), size);
}

}  // namespace bench::typed
