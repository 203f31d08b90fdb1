#pragma once

// The user's own code, per list.

#include "reference/offsets.hpp"

namespace reference {

// Calls f(list, position, row) once for each element.
template <class F>
void jagged_for_each(const Offsets& lists, F f) {
  for (Integer list = 0; list < list_count(lists); ++list) {
    for (Integer row = lists[list]; row < lists[list + 1]; ++row) f(list, row - lists[list], row);
  }
}

}  // namespace reference
