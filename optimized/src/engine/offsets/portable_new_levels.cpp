// Offsets from a rule, from other offsets or from keys, and the lengths of lists.

#include <serrate/detail/ops.hpp>

#include "engine/core/dtypes.hpp"
#include "engine/core/kokkos.hpp"
#include "engine/core/tensors.hpp"
#include "engine/device/launch.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/offsets/levels.hpp"

namespace serrate::detail {

struct WriteEntries {
  Lists lists;
  std::int64_t* entries;

  std::int64_t threads() const { return lists.size + 1; }
  SERRATE_INLINE void operator()(std::int64_t i) const { entries[i] = lists[i] - lists.first; }
};

struct WriteLengths {
  Lists lists;
  ListOperand out;

  std::int64_t threads() const { return lists.size; }
  SERRATE_INLINE void operator()(std::int64_t list) const { out.put_index(list, lists.length(list)); }
};

template <class Word>
struct FindRuns {
  using value_type = std::int64_t;

  const Word* keys;
  std::int64_t stride, rows;
  std::int64_t* entries;

  SERRATE_INLINE bool starts_at(std::int64_t row) const { return keys[row * stride] != keys[(row - 1) * stride]; }
};

// Its indices are the rows after the first.
template <class Word>
struct CountRuns : FindRuns<Word> {
  SERRATE_INLINE static void init(std::int64_t& count) { count = 0; }
  SERRATE_INLINE static void join(std::int64_t& count, const std::int64_t& more) { count += more; }
  SERRATE_INLINE void operator()(std::int64_t i, std::int64_t& count) const { count += this->starts_at(i + 1) ? 1 : 0; }
};

template <class Word>
struct WriteRuns : FindRuns<Word> {
  SERRATE_INLINE void operator()(std::int64_t row, std::int64_t& runs, bool last_pass) const {
    const bool is_entry = row == 0 || row == this->rows || this->starts_at(row);
    if (last_pass && is_entry) this->entries[runs] = row;
    runs += is_entry ? 1 : 0;
  }
};

namespace {

constexpr std::int64_t kCostPerList = 16;

Level copied_level(Exec exec, const char* op, const Lists& lists, const Allocate& allocate) {
  const Level copy = level_from_zero(exec, op, lists, allocate(lists.size + 1));
  fence(exec, op);  // so that other instances may use it
  return copy;
}

}  // namespace

Level level_from_zero(Exec exec, const char* op, const Lists& lists, std::int64_t* entries) {
  if (use_simd(exec)) {
    entries[0] = 0;
    host_number_lists(exec, op, lists, PerList::ends, numbers_at(entries + 1));
  } else {
    launch(exec, op, WriteEntries{.lists = lists, .entries = entries}, kCostPerList);
  }
  return made_level(exec, entries, lists.size, lists.total(), lists.max_length);
}

Level uniform_level(Exec exec, std::int64_t count, std::int64_t length, const Allocate& allocate) {
  const char* op = "Offsets::uniform";
  check_count(op, "count", count);
  check_count(op, "length", length);
  if (std::int64_t rows = 0; __builtin_mul_overflow(count, length, &rows) || count > kMostLists)
    fail(op, "the size of ", count, " lists of length ", length, " overflows 64 bits");
  return copied_level(exec, op, Lists::even(count, count > 0 ? length : 0), allocate);
}

Level rebased_level(Exec exec, const Level& lists, const Allocate& allocate) {
  const char* op = "Offsets::rebased";
  check_reach(op, exec, lists);
  return copied_level(exec, op, Lists::of(lists), allocate);
}

Level level_of_runs(Exec exec, const Tensor& keys, const Allocate& allocate) {
  const char* op = "Offsets::from_runs";
  check_rank(op, {"keys", keys}, 1);
  check_size(op, {"keys", keys});
  const std::int64_t rows = keys.extent[0];
  if (rows == 0) return copied_level(exec, op, Lists::even(0, 0), allocate);
  if (use_simd(exec)) return host_level_of_runs(exec, op, keys, allocate);
  return with_word(size_of(keys.dtype), [&]<class Word>(Word) {
    FindRuns<Word> job{
        .keys = reinterpret_cast<const Word*>(keys.data), .stride = keys.stride[0], .rows = rows, .entries = nullptr};
    const std::int64_t runs = 1 + reduce(exec, op, rows - 1, CountRuns<Word>{job});
    job.entries = allocate(runs + 1);
    scan(exec, op, rows + 1, WriteRuns<Word>{job});
    return checked_level(exec, vector_tensor(job.entries, runs + 1), op);
  });
}

void jagged_lengths(Exec exec, const Level& lists, const Tensor& out, const char* op) {
  check_shape(op, {"out", out}, {&lists.size, 1});
  check_memory(op, exec, lists, {"out", out}, {});
  check_holds(op, out, lists.max_length);
  if (use_simd(exec) && out.stride[0] == 1)
    return host_number_lists(exec, op, Lists::of(lists), PerList::lengths, by_row(out));
  launch(exec, op, WriteLengths{.lists = Lists::of(lists), .out = by_row(out)}, kCostPerList);
}

}  // namespace serrate::detail
