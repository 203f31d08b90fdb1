#pragma once

#include <cstdint>

#include "engine/core/order.hpp"
#include "engine/core/tuning.hpp"
#include "engine/lists/lists.hpp"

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
  std::int64_t first_row = 0;  // the number that a result of `rows` gives row 0 of the values
  int key_bits = 64;           // fewer promises integers that are not negative and have no more bits
  // Beside all the positions or rows, the sorted elements, if it has data. The SIMD paths leave it alone.
  ListOperand elements_too = {};

  const ListOperand& sorted_elements() const { return result == elements ? out : elements_too; }
};

// The key_bits of numbers below `count`.
inline int bits_for(std::int64_t count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(count - 1, 0))));
}

// The most scratch that a sort takes for each element.
inline constexpr std::int64_t kSortBytesPerRow = 32;

void host_sort(Exec exec, const Sorting& job);
void plain_sort(Exec exec, const Sorting& job);
void portable_sort(Exec exec, const Sorting& job);

inline void sort(Exec exec, const Sorting& job) {
  if (job.kept.total() == 0) return;
  // The host keeps a position in a lane as wide as its key.
  if (use_simd(exec) && job.lists.max_length <= INT32_MAX) return host_sort(exec, job);
  if (!use_simd(exec) && !use_teams(exec)) return plain_sort(exec, job);
  portable_sort(exec, job);
}

// Places each query in the sorted list that has the number of its own.
struct Searching {
  const char* name;
  Lists lists, query_lists;
  ListOperand values, queries, out;
  bool passes_equals;
};

void portable_search(Exec exec, const Searching& job);

}  // namespace serrate::detail
