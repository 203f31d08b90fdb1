#include <algorithm>
#include <utility>

#include "engine/host/stream.hpp"
#include "engine/lists/split.hpp"
#include "engine/offsets/host_scan.hpp"
#include "ops/selection/measure.hpp"

namespace serrate::detail {
namespace {

// The offsets of the lists from `first` on.
struct Batch {
  const std::int64_t* entries;
  std::int64_t first;

  std::int64_t operator[](std::int64_t list) const { return entries[list - first]; }
};

// How far ahead an offset that is read out of order is fetched.
constexpr std::int64_t kListsAhead = 32;

// The list need not exist.
void fetch_entry(const Entries& entries, std::int64_t list) { prefetch(entries.data, list * entries.step); }

template <class Offsets>
RunningSum scan_flattened(const Measure measure, Offsets outer, Offsets inner, std::int64_t first, std::int64_t last,
                          std::int64_t* entries) {
  RunningSum sum;
  std::int64_t begin = first < last ? inner[outer[first]] : 0;
  const auto add = [&](std::int64_t i) {
    const std::int64_t end = inner[outer[i + 1]];
    entries[i + 1] = sum.add(end - std::exchange(begin, end));
  };
  const bool skips_lines = measure.a.total() * measure.b.entries.step > measure.a.size * kLine;
  for (; skips_lines && first + kListsAhead < last; ++first) {
    fetch_entry(measure.b.entries, outer[first + kListsAhead]);
    add(first);
  }
#pragma GCC unroll 4
  for (; first < last; ++first) add(first);
  return sum;
}

RunningSum scan_flattened(const Measure& measure, std::int64_t first, std::int64_t last, std::int64_t* entries) {
  const Entries outer = measure.a.entries, inner = measure.b.entries;
  const auto scan = [&](auto... both) { return scan_flattened(measure, both..., first, last, entries); };
  if (outer.plain() != nullptr && inner.plain() != nullptr) return scan(outer.plain(), inner.plain());
  if (outer.plain_narrow() != nullptr && inner.plain_narrow() != nullptr)
    return scan(outer.plain_narrow(), inner.plain_narrow());
  return scan(outer, inner);
}

// A key at a time, which spares each list a division.
template <Measure::Kind kKind>
RunningSum scan_keyed(const Measure measure, std::int64_t first, std::int64_t last, std::int64_t* entries) {
  constexpr bool kByKey = kKind == Measure::select_keys;
  const Entries all = measure.a.entries;
  const auto chosen = [&](std::int64_t place) { return measure.choice.offset(measure.numbers[place]); };
  RunningSum sum;
  while (first < last) {
    std::int64_t sample = first;
    const std::int64_t key = measure.new_samples.split(sample);
    const std::int64_t of_key = (kByKey ? chosen(key) : key) * measure.samples;
    for (const std::int64_t end = std::min(last, first - sample + measure.new_samples.value()); first < end;
         ++first, ++sample) {
      if (!kByKey && first + kListsAhead < end)
        fetch_entry(all, of_key + static_cast<std::uint32_t>(measure.numbers[sample + kListsAhead]));
      const std::int64_t list = of_key + (kByKey ? sample : chosen(sample)), start = all.nonnegative(list);
      entries[first + 1] = sum.add(all.nonnegative(list + 1) - start);
      measure.starts[first] = start;
    }
  }
  return sum;
}

template <Measure::Kind kKind>
RunningSum scan_measures(const Measure& shared, std::int64_t first, std::int64_t last, std::int64_t* entries) {
  constexpr std::int64_t kBatch = 512;
  if constexpr (kKind == Measure::flatten) return scan_flattened(shared, first, last, entries);
  if constexpr (kKind == Measure::select_keys || kKind == Measure::select_samples)
    return scan_keyed<kKind>(shared, first, last, entries);
  const Measure measure = shared;  // a copy stays in registers across the stores
  RunningSum sum;
  if constexpr (kKind == Measure::select) {
    const Entries all = measure.a.entries;
    for (std::int64_t i = first; i < last; ++i) {
      if (i + kListsAhead < last) fetch_entry(all, static_cast<std::uint32_t>(measure.numbers[i + kListsAhead]));
      entries[i + 1] = sum.add(measured<kKind>(measure, all, all, i));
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
