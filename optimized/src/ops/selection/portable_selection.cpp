// The steps that take one thread per list or row. Where the host has no faster form, it runs these too.

#include "engine/core/kokkos.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/offsets/levels.hpp"
#include "engine/portable/launch.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {

template <Measure::Kind kKind>
struct MeasureLists : Measure {
  std::int64_t* lengths;
  std::int64_t count;

  std::int64_t threads() const { return count; }

  SERRATE_INLINE void operator()(std::int64_t i) const {
    const std::int64_t list = kKind == select ? choice.offset(numbers[i]) : i;
    std::int64_t first = a[list];
    std::int64_t n = a[list + 1] - first;
    if constexpr (kKind == window || kKind == window_per_list) {
      const std::int64_t given = kKind == window ? start : numbers[i];
      const bool is_unsigned = kKind == window_per_list && numbers.is_unsigned;
      const std::int64_t from = given >= 0 ? Kokkos::min(given, n) : is_unsigned ? n : n + given;
      const std::int64_t to =
          from < 0 ? Kokkos::clamp<std::int64_t>(from + length, 0, n) : from + Kokkos::min(length, n - from);
      first += Kokkos::max<std::int64_t>(from, 0);
      n = to - Kokkos::max<std::int64_t>(from, 0);
    }
    if constexpr (kKind == concatenate) n += b.length(i);
    if constexpr (kKind == pairs) n = n * (n - 1) / 2;
    if constexpr (kKind == cross) n *= b.length(i);
    if constexpr (kKind == filter) n = numbers[first + n - a.first] - numbers[first - a.first];
    lengths[i] = n;
    if (starts != nullptr) starts[i] = first;
  }
};

Level measured_level(Exec exec, const char* op, const Measure& measure, std::int64_t count, std::int64_t* entries) {
  constexpr std::int64_t kCost = 64;
  Scratch scratch(exec, op);
  auto* lengths = scratch.take<std::int64_t>(count);
  switch (measure.kind) {
#define SERRATE_CASE(kind) \
  case Measure::kind: launch(exec, op, MeasureLists<Measure::kind>{measure, lengths, count}, kCost); break
    SERRATE_CASE(window);
    SERRATE_CASE(window_per_list);
    SERRATE_CASE(select);
    SERRATE_CASE(concatenate);
    SERRATE_CASE(pairs);
    SERRATE_CASE(cross);
    SERRATE_CASE(filter);
#undef SERRATE_CASE
  }
  return scanned_level_as(exec, op, vector_tensor(lengths, count), entries);
}

// A thread writes the pairs that start with its row.
struct PairRows : Pairing {
  std::int64_t threads() const { return a.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t row = a.first + thread;
    const std::int64_t list = a.list_of(row);
    const std::int64_t i = row - a[list];
    const std::int64_t end = b[list + 1];
    std::int64_t at = pairs[list] + i * (end - b[list]) - (within ? i * (i + 1) / 2 : 0);
    for (std::int64_t other = within ? row + 1 : b[list]; other < end; ++other, ++at) {
      first[at] = row;
      second[at] = other;
    }
  }
};

void portable_pair_rows(Exec exec, const Pairing& job) { launch(exec, job.name, PairRows{job}); }

}  // namespace serrate::detail
