#include <cstdint>

#include <serrate/detail/ops.hpp>

#include "engine/core/check.hpp"
#include "engine/core/integers.hpp"
#include "engine/core/kokkos.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/offsets/levels.hpp"

namespace serrate::detail {

// What one pass learns about offsets or lengths. It carries the values that a message needs, to save a second read.
struct Summary {
  std::int64_t first = 0, last = 0, max_length = 0;
  std::int64_t bad_at = -1, bad_value = 0, before_bad = 0;  // bad_at is -1 if all is well
};

struct Summarize {
  using value_type = Summary;
  static constexpr std::int64_t kLargest = INT64_MAX;

  KOKKOS_INLINE_FUNCTION static void init(Summary& sum) { sum = {}; }

  // `last` saturates, which keeps the sum of lengths associative.
  KOKKOS_INLINE_FUNCTION static void join(Summary& sum, const Summary& part) {
    sum.first += part.first;
    sum.last = part.last > kLargest - sum.last ? kLargest : sum.last + part.last;
    sum.max_length = Kokkos::max(sum.max_length, part.max_length);
    if (part.bad_at >= 0 && (sum.bad_at < 0 || part.bad_at < sum.bad_at)) {
      sum.bad_at = part.bad_at;
      sum.bad_value = part.bad_value;
      sum.before_bad = part.before_bad;
    }
  }
};

struct SummarizeOffsets : Summarize {
  Entries entries;
  std::int64_t lists;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, Summary& sum) const {
    const std::int64_t entry = entries[i];
    const std::int64_t before = i == 0 ? entry : entries[i - 1];
    if (entry < before || entry < 0 || before < 0)
      return join(sum, {.bad_at = i, .bad_value = entry, .before_bad = before});
    join(sum, {.first = i == 0 ? entry : 0, .last = i == lists ? entry : 0, .max_length = entry - before});
  }
};

struct SummarizeLengths : Summarize {
  Integers lengths;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, Summary& sum) const {
    const std::int64_t length = lengths[i];
    if (length < 0) return join(sum, {.bad_at = i, .bad_value = length});
    join(sum, {.last = length, .max_length = length});
  }
};

struct ScanLengths {
  using value_type = std::int64_t;

  Integers lengths;
  std::int64_t* entries;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, std::int64_t& total, bool last_pass) const {
    if (i > 0) total += lengths[i - 1];
    if (last_pass) entries[i] = total;
  }
};

namespace {

Level unchecked_level(const char* op, const Tensor& offsets) {
  check_rank(op, {"offsets", offsets}, 1);
  if (offsets.extent[0] == 0) return kNoLists;
  return {.entries = entries_of(offsets),
          .size = offsets.extent[0] - 1,
          .first = 0,
          .last = 0,
          .max_length = 0,
          .on_host = false,
          .on_device = false};
}

Level with_totals(Level level, std::int64_t first, std::int64_t last, std::int64_t max_length) {
  level.first = first;
  level.last = last;
  level.max_length = max_length;
  return level;
}

}  // namespace

Level checked_level(Exec exec, const Tensor& offsets, const char* op) {
  const Level level = unchecked_level(op, offsets);
  if (offsets.extent[0] == 0) return level;
  check_size(op, {"offsets", offsets});
  const Summary sum = reduce(exec, op, level.size + 1, SummarizeOffsets{{}, level.entries, level.size});
  if (sum.bad_value < 0 && level.entries.is_unsigned) {
    fail(op, "entry ", sum.bad_at, " of offsets is ", text_of_entry(sum.bad_value, true),
         ", which is above the range of int64");
  }
  if (sum.bad_value < 0) fail(op, "entry ", sum.bad_at, " of offsets is ", sum.bad_value, ", which is negative");
  if (sum.bad_at >= 0) {
    fail(op, "entry ", sum.bad_at, " of offsets is ", sum.bad_value, ", less than the ", sum.before_bad, " before it");
  }
  return with_totals(level, sum.first, sum.last, sum.max_length);
}

Level trusted_level(const Tensor& offsets, std::int64_t first, std::int64_t last, std::int64_t max_length) {
  const char* op = "Offsets::trusted";
  const Level level = unchecked_level(op, offsets);
  const bool possible = first >= 0 && last >= first && max_length >= 0 &&
                        static_cast<__int128_t>(max_length) * level.size >= last - first;
  if (!possible)
    fail(op, "no ", level.size, " lists have first ", first, ", last ", last, " and max_length ", max_length);
  return offsets.extent[0] == 0 ? level : with_totals(level, first, last, max_length);
}

Level sliced_level(Exec exec, const Level& lists, std::int64_t first, std::int64_t last) {
  const char* op = "Offsets::slice";
  Level by_its_ends = lists;  // the slice's own entries are checked below, and all others would make many slices slow
  by_its_ends.is_checked_whole = false;
  check_reach(op, exec, by_its_ends);
  if (first < 0 || last < first || last > lists.size)
    fail(op, "lists ", first, " to ", last, " are no range of ", lists.size, " lists");
  if (lists.size == 0) return lists;
  const Level found = checked_level(exec, rows_of(entries_tensor(lists), first, last + 1), op);
  Level slice = with_totals(lists, found.first, found.last, found.max_length);
  slice.entries = found.entries;
  slice.size = found.size;
  return slice;
}

Level scanned_level(Exec exec, const Tensor& lengths, const Allocate& allocate) {
  const char* op = "Offsets::from_lengths";
  check_rank(op, {"lengths", lengths}, 1);
  const std::int64_t count = lengths.extent[0];
  if (count < 0 || count > kMostLists)
    fail(op, "the size of ", static_cast<std::uint64_t>(count), " lists overflows 64 bits");
  check_size(op, {"lengths", lengths});
  return scanned_level_as(exec, op, lengths, allocate(count + 1));
}

Level scanned_level_as(Exec exec, const char* op, const Tensor& lengths, std::int64_t* entries) {
  if (!use_teams(exec) && (lengths.dtype == DType::i32 || lengths.dtype == DType::i64)) {
    if (const std::optional<Level> level = host_scanned_level(exec, op, lengths, entries)) return *level;
  }
  if (use_teams(exec)) {
    if (const std::optional<Level> level = team_scanned_level(exec, op, lengths, entries)) return *level;
  }
  const Integers integers{.data = lengths.data, .stride = lengths.stride[0], .dtype = lengths.dtype};
  const Summary sum = reduce(exec, op, lengths.extent[0], SummarizeLengths{{}, integers});
  if (sum.bad_at >= 0 && lengths.dtype != DType::u64) {
    fail(op, "entry ", sum.bad_at, " of lengths is ", sum.bad_value, ", which is negative");
  }
  if (sum.bad_at >= 0 || sum.last == Summarize::kLargest) fail(op, "the sum of lengths overflows 64 bits");

  if (!use_teams(exec)) scan_on_host(exec, op, lengths.extent[0] + 1, ScanLengths{integers, entries});
  return made_level(exec, entries, lengths.extent[0], sum.last, sum.max_length);
}

}  // namespace serrate::detail
