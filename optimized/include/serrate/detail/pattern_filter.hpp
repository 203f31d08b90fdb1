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

  SERRATE_INLINE void operator()(std::int64_t list, std::int64_t position, std::int64_t row, std::int64_t& kept,
                                 bool is_final) const {
    const std::int64_t place = entries[list] + kept;
#if SERRATE_DEVICE_PASS
    if (!keeps(list, position, row)) return;
    ++kept;
    // The bound holds even for a test that changes its mind.
    if (is_final && place < entries[list + 1]) sources[place] = row;
#else
    // The same without a branch on the test, which would be mispredicted.
    int is_kept = keeps(list, position, row) ? 1 : 0;
    __asm__("" : "+r"(is_kept));
    kept += is_kept;
    std::int64_t unused = 0;
    std::int64_t* const places[] = {&unused, sources + place};
    if (is_final) *places[is_kept & static_cast<int>(place < entries[list + 1])] = row;
#endif
  }
};

template <class Exec, class Keeps>
PlanData filter(const char* label, const Exec& exec, const Offsets& lists, const Keeps& keeps,
                const Allocate& allocate) {
  const Names names{"jagged_filter", label};
  const Summing<std::int64_t> counting;
  return counted_plan(
      erase_exec(exec), level_of(lists), allocate,
      [&](std::int64_t* lengths) {
        run<Kind::reduce>(names, exec, lists, counting, CountKept<Keeps>{keeps}, StoreLength{lengths});
      },
      [&](const std::int64_t* entries, std::int64_t* sources) {
        run<Kind::scan>(names, exec, lists, counting, WriteKept<Keeps>{keeps, entries, sources}, Nothing());
      });
}

}  // namespace serrate::detail::patterns
