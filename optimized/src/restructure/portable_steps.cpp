// The steps that take one thread per list or row. Where the host has no faster form, it runs these too.

#include "core/kokkos.hpp"
#include "core/scratch.hpp"
#include "core/tensors.hpp"
#include "jagged/levels.hpp"
#include "lists/arguments.hpp"
#include "portable/launch.hpp"
#include "restructure/steps.hpp"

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
    if constexpr (kKind == window) {
      const std::int64_t given = numbers.data != nullptr ? numbers[i] : start;
      const std::int64_t from = given < 0 ? n + given : Kokkos::min(given, n);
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
    SERRATE_CASE(select);
    SERRATE_CASE(concatenate);
    SERRATE_CASE(pairs);
    SERRATE_CASE(cross);
    SERRATE_CASE(filter);
#undef SERRATE_CASE
  }
  return scanned_level_as(exec, op, vector_tensor(lengths, count), entries);
}

struct NumberRows : Numbering {
  std::int64_t threads() const { return lists.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t row = lists.first + thread;
    const std::int64_t list = lists.list_of(row);
    out.put_index(row, base(list) + step * (row - lists[list]));
  }
};

void portable_number_rows(Exec exec, const Numbering& job) { launch(exec, job.name, NumberRows{job}); }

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

struct ResolvePositions : Resolving {
  using value_type = Resolved;

  KOKKOS_INLINE_FUNCTION static void init(Resolved& found) { found = {-1, 0, 0, 0, false}; }

  KOKKOS_INLINE_FUNCTION static void join(Resolved& found, const Resolved& other) {
    const bool any_missing = found.any_missing || other.any_missing;
    if (other.bad_at >= 0 && (found.bad_at < 0 || other.bad_at < found.bad_at)) found = other;
    found.any_missing = any_missing;
  }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, Resolved& found) const {
    const std::int64_t list = has_lists ? rows[i] : i;
    const std::int64_t position = positions[i];
    const std::int64_t first = lists[list];
    const std::int64_t length = lists[list + 1] - first;
    if (position < -1 || position >= length) return join(found, {i, position, list, length, false});
    rows[i] = Kokkos::max<std::int64_t>(first - lists.first + position, 0);
    missing[i] = position < 0;
    found.any_missing |= position < 0;
  }
};

Resolved resolve_positions(Exec exec, const char* op, const Resolving& job, std::int64_t count) {
  return reduce(exec, op, count, ResolvePositions{job});
}

struct FindCuts {
  Lists lists;
  Part* parts;
  std::int64_t count;
  Divisor by_count{count};
  std::int64_t share = lists.total() / count, rest = lists.total() % count;

  std::int64_t threads() const { return count; }

  // Where part i starts. Of two lists that start as near, the earlier.
  SERRATE_INLINE std::int64_t cut(std::int64_t i) const {
    if (i == 0 || i == count) return i == 0 ? 0 : lists.size;
    std::int64_t remainder = i * rest;
    const std::int64_t row = lists.first + i * share + by_count.split(remainder);
    const std::int64_t list = last_at_most(lists, 0, lists.size + 1, row);
    return list < lists.size && lists[list + 1] - row < row - lists[list] ? list + 1 : list;
  }

  SERRATE_INLINE void operator()(std::int64_t i) const {
    const std::int64_t first = cut(i);
    const std::int64_t last = cut(i + 1);
    parts[i] = {first, last, lists[first], lists[last]};
  }
};

void partition(Exec exec, const Level& lists, Part* parts, std::int64_t count) {
  const char* op = "jagged_partition";
  check_reach(op, exec, lists);
  if (count < 1 || count > INT32_MAX) fail(op, "count is ", count, ", but must be from 1 to ", INT32_MAX);
  Scratch scratch(exec, op);
  const FindCuts kernel{Lists::of(lists), scratch.take<Part>(count), count};
  launch(exec, op, kernel);
  copy_to_host(exec, op, parts, kernel.parts, static_cast<std::size_t>(count) * sizeof(Part));
}

}  // namespace serrate::detail
