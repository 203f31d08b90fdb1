#pragma once

// A filter by the user's own test, in two patterns: one counts the rows that each list keeps, and one writes them.

#include <cstdint>

#include <serrate/detail/allocations.hpp>
#include <serrate/detail/pattern_calls.hpp>
#include <serrate/detail/plan.hpp>

namespace serrate::detail::patterns {

template <class Keeps>
struct CountKept {
  Keeps keeps;

  SERRATE_INLINE void operator()(std::int64_t list, std::int64_t position, std::int64_t row, std::int64_t& kept) const {
    kept += keeps(list, position, row) ? 1 : 0;
  }
};

struct StoreLength {
  std::int64_t* lengths;

  SERRATE_INLINE void operator()(std::int64_t list, std::int64_t kept) const { lengths[list] = kept; }
};

template <class Keeps>
struct WriteKept {
  Keeps keeps;
  const std::int64_t* entries;
  std::int64_t* sources;

  SERRATE_INLINE void operator()(std::int64_t list, std::int64_t position, std::int64_t row, std::int64_t& kept, bool is_final) const {
    const std::int64_t place = entries[list] + kept;
    const bool is_kept = keeps(list, position, row);
    kept += is_kept ? 1 : 0;
    // The bound holds even for a test that changes its mind.
    const bool writes = static_cast<int>(is_final) & static_cast<int>(is_kept) & static_cast<int>(place < entries[list + 1]);
#if SERRATE_DEVICE_PASS
    if (writes) sources[place] = row;
#else
    // A branch on the test would be mispredicted.
    std::int64_t unused = 0;
    std::int64_t* const places[] = {&unused, sources + place};
    *places[writes ? 1 : 0] = row;
#endif
  }
};

template <class Exec, class Keeps>
PlanData filter(const char* label, const Exec& exec, const Offsets& lists, const Keeps& keeps, const Allocate& allocate) {
  const Names names{"jagged_filter", label};
  const Summing<std::int64_t> counting;
  return counted_plan(
      erase_exec(exec), level_of(lists), allocate,
      [&](std::int64_t* lengths) { run<Kind::reduce>(names, exec, lists, counting, CountKept<Keeps>{keeps}, StoreLength{lengths}); },
      [&](const std::int64_t* entries, std::int64_t* sources) {
        run<Kind::scan>(names, exec, lists, counting, WriteKept<Keeps>{keeps, entries, sources}, Nothing());
      });
}

}  // namespace serrate::detail::patterns
