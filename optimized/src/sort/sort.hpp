#pragma once

#include <cstdint>
#include <type_traits>

#include "core/tuning.hpp"
#include "elementwise/convert.hpp"
#include "lists/lists.hpp"

namespace serrate::detail {

// A stable sort of each list, of which the first elements fill the same list of `kept`.
struct Sorting {
  const char* name;
  Lists lists;
  ListOperand values;
  bool descending;
  enum Result : std::uint8_t { elements, positions, rows } result;
  Lists kept;
  ListOperand out;
};

template <class A>
using KeyOf = std::conditional_t<sizeof(A) == 4, std::int32_t, std::int64_t>;

// Keys rise as the elements are to be ordered. Both zeros have one key, and so have all NaNs.
template <class A>
SERRATE_INLINE KeyOf<A> sort_key(A element, bool descending) {
  auto key = bit_cast<KeyOf<A>>(element);
  if constexpr (std::is_floating_point_v<A>) {
    const KeyOf<A> magnitude = key & kHighest<KeyOf<A>>;
    key = element != element ? kHighest<KeyOf<A>> : key < 0 ? -magnitude : magnitude;
  }
  return descending ? ~key : key;
}

void host_sort(Exec exec, const Sorting& job);
void portable_sort(Exec exec, const Sorting& job);

inline void sort(Exec exec, const Sorting& job) {
  if (job.kept.total() == 0) return;
  // The host keeps a position in a lane as wide as its key.
  use_simd(exec) && job.lists.max_length <= INT32_MAX ? host_sort(exec, job) : portable_sort(exec, job);
}

}  // namespace serrate::detail
