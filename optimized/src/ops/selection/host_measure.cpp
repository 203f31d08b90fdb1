#include <algorithm>
#include <utility>

#include "engine/offsets/host_scan.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/selection/measure.hpp"

namespace serrate::detail {
namespace {

// The offsets of the lists from `first` on.
struct Batch {
  const std::int64_t* entries;
  std::int64_t first;

  std::int64_t operator[](std::int64_t list) const { return entries[list - first]; }
};

template <Measure::Kind kKind>
RunningSum scan_measures(const Measure& shared, std::int64_t first, std::int64_t last, std::int64_t* entries) {
  constexpr std::int64_t kBatch = 512;
  const Measure measure = shared;  // a copy stays in registers across the stores
  RunningSum sum;
  if constexpr (kKind == Measure::select || kKind == Measure::select_keys || kKind == Measure::select_samples) {
    const Entries all = measure.a.entries;
    for (std::int64_t i = first; i < last; ++i) entries[i + 1] = sum.add(measured<kKind>(measure, all, all, i));
    return sum;
  }
  if constexpr (kKind == Measure::flatten) {
    const Entries outer = measure.a.entries, inner = measure.b.entries;
    for (std::int64_t i = first, begin = first < last ? inner.nonnegative(outer.nonnegative(first)) : 0; i < last;
         ++i) {
      const std::int64_t end = inner.nonnegative(outer.nonnegative(i + 1));
      entries[i + 1] = sum.add(end - std::exchange(begin, end));
    }
    return sum;
  }
  std::int64_t buffers[2][kBatch + 1];
  for (; first < last; first += kBatch) {
    const std::int64_t count = std::min(kBatch, last - first);
    const Batch a{plain_entries(measure.a, first, count, buffers[0]), first};
    const bool has_b = kKind == Measure::concatenate || kKind == Measure::cross;
    const Batch b = has_b ? Batch{plain_entries(measure.b, first, count, buffers[1]), first} : a;
    for (std::int64_t i = first; i < first + count; ++i) entries[i + 1] = sum.add(measured<kKind>(measure, a, b, i));
  }
  return sum;
}

}  // namespace

std::optional<Level> host_measured_level(Exec exec, const char* op, const Measure& measure, std::int64_t count,
                                         std::int64_t* entries) {
  const auto scan = with_kind(measure.kind, []<class Kind>(Kind) { return &scan_measures<Kind::value>; });
  return scan_on_host(exec, op, count, entries,
                      [&](std::int64_t first, std::int64_t last) { return scan(measure, first, last, entries); });
}

}  // namespace serrate::detail
