// The plans that start with a sort: groups of equal keys, and distinct values.

#include "engine/core/order.hpp"
#include "engine/core/tensors.hpp"
#include "engine/device/launch.hpp"
#include "engine/lists/arguments.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/offsets/levels.hpp"
#include "ops/selection/selection.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

// A thread searches the sorted rows for the first whose key is at least its own.
struct FindGroups {
  Entries keys;
  const std::int64_t* sorted;
  std::int64_t first_row, rows, count;
  std::int64_t* entries;

  std::int64_t threads() const { return count + 1; }

  SERRATE_INLINE void operator()(std::int64_t key) const {
    std::int64_t low = 0;
    for (std::int64_t high = rows; low < high;) {
      const std::int64_t middle = (low + high) >> 1;
      const bool is_before = keys[sorted[middle] - first_row] < key;
      low = is_before ? middle + 1 : low;
      high = is_before ? high : middle;
    }
    entries[key] = low;
  }
};

PlanData portable_group(Exec exec, const Grouping& job, const Allocate& allocate) {
  check_keys(exec, job.name, job.keys, job.count, job.first_row);
  std::int64_t* entries = allocate(job.count + 1);
  std::int64_t* sources = allocate(job.rows());
  const Lists all = Lists::even(1, job.rows());
  sort(exec, {.name = job.name,
              .lists = all,
              .values = by_row(job.keys.tensor),
              .descending = false,
              .result = Sorting::rows,
              .kept = all,
              .out = numbers_at(sources),
              .first_row = job.first_row,
              .key_bits = bits_for(job.count)});
  launch(exec, job.name,
         FindGroups{.keys = entries_of(job.keys.tensor),
                    .sorted = sources,
                    .first_row = job.first_row,
                    .rows = job.rows(),
                    .count = job.count,
                    .entries = entries});
  return job.plan(summed_level(exec, job.name, entries, job.count), sources);
}

struct MarkNewValues : SortedRows {
  bool* mask;

  std::int64_t threads() const { return lists.total(); }

  SERRATE_INLINE std::int64_t key(std::int64_t place) const {
    return order_key_at(values.at(0, 0, sorted[place]), values.dtype, false);
  }
  SERRATE_INLINE void operator()(std::int64_t place) const { mask[place] = place == 0 || key(place) != key(place - 1); }
};

struct MarkListStarts : SortedRows {
  bool* mask;

  std::int64_t threads() const { return lists.size; }
  SERRATE_INLINE void operator()(std::int64_t list) const {
    if (lists.length(list) > 0) mask[lists[list] - lists.first] = true;
  }
};

void mark_new_values(Exec exec, const SortedRows& job, bool* mask) {
  launch(exec, job.name, MarkNewValues{job, mask}, 64);
  launch(exec, job.name, MarkListStarts{job, mask}, 32);
}

struct LookUpRows {
  const std::int64_t* sorted;
  std::int64_t* places;
  std::int64_t count;

  std::int64_t threads() const { return count; }
  SERRATE_INLINE void operator()(std::int64_t i) const { places[i] = sorted[places[i]]; }
};

void look_up_rows(Exec exec, const SortedRows& job, std::int64_t* places, std::int64_t count) {
  launch(exec, job.name, LookUpRows{.sorted = job.sorted, .places = places, .count = count}, 32);
}

// No row is named twice, so these writes need no order.
struct PutGroups {
  const std::int64_t *rows, *groups;
  std::int64_t* to;
  std::int64_t count;

  std::int64_t threads() const { return count; }
  SERRATE_INLINE void operator()(std::int64_t place) const { to[rows[place]] = groups[place]; }
};

void Groups::number_by_group(Exec exec, const char* op, std::int64_t* to) const {
  Scratch own(exec, op);
  auto* groups = own.take<std::int64_t>(lists.last);
  number_rows(exec, {.name = op, .lists = lists, .out = numbers_at(groups), .per_list = 1});
  launch(exec, op, PutGroups{.rows = rows, .groups = groups, .to = to, .count = lists.last}, 32);
}

}  // namespace serrate::detail
