#pragma once

// The steps that plans are made of. Their arguments are already checked.

#include <cstdint>
#include <optional>

#include <serrate/detail/plan.hpp>

#include "engine/lists/kept.hpp"
#include "engine/lists/lists.hpp"
#include "ops/indexing/indexing.hpp"

namespace serrate::detail {

// The length of each new list, from one or two old ones.
struct Measure {
  enum Kind : std::uint8_t {
    window,
    window_per_list,
    select,
    select_keys,
    select_samples,
    flatten,
    concatenate,
    pairs,
    cross
  } kind;
  Lists a = {}, b = {};
  Entries numbers = {};  // the start of each window, or the chosen lists
  Axis choice = {};
  std::int64_t samples = 0;  // under each old key
  Divisor new_samples = {};
  std::int64_t start = 0, length = 0;
  std::int64_t* starts = nullptr;  // if not null, gets the first source row of each list
};

// Fills `entries` with the offsets of `count` such lists.
Level measured_level(Exec exec, const char* op, const Measure& measure, std::int64_t count, std::int64_t* entries);

// The rows of each pair. Within one list, b is a.
struct Pairing {
  const char* name;
  Lists pairs, a, b;
  bool within;
  std::int64_t *first, *second;
};

void host_pair_rows(Exec exec, const Pairing& job);
void portable_pair_rows(Exec exec, const Pairing& job);

inline PlanData plan_of_rows(const Level& made, const std::int64_t* rows, const Lists& source) {
  return {.lists = made, .sources = rows, .runs = false, .source_first = source.first, .source_last = source.last};
}

// The rows from `first_row` on, one for each key, grouped into `count` lists. Both check the keys.
struct Grouping {
  const char* name;
  Argument keys;
  std::int64_t first_row, count;

  std::int64_t rows() const { return keys.tensor.extent[0]; }
  PlanData plan(const Level& made, const std::int64_t* sources) const {
    return plan_of_rows(made, sources, {.first = first_row, .last = first_row + rows()});
  }
};

PlanData host_group(Exec exec, const Grouping& job, const Allocate& allocate);
PlanData portable_group(Exec exec, const Grouping& job, const Allocate& allocate);

// `sorted` has the rows of each list in the order of their values, from its element 0 on.
struct SortedRows {
  const char* name;
  Lists lists;
  ListOperand values;
  const std::int64_t* sorted;
};

// Sets the entry of `mask` for each place that starts a list, or whose value differs from the one before.
void mark_new_values(Exec exec, const SortedRows& job, bool* mask);
// Replaces each of `count` places by the row that stands there.
void look_up_rows(Exec exec, const SortedRows& job, std::int64_t* places, std::int64_t count);

// The rows with each distinct key, in ascending order of the keys and then of the rows.
struct Groups {
  // A `limit` promises integer keys in [0, limit). It blocks.
  Groups(Exec exec, const char* op, const Tensor& keys, std::optional<std::int64_t> limit);

  // `lists`, for the ops that take a Level.
  Level level(Exec exec) const;
  // Writes the first row of each group.
  void first_rows(Exec exec, const char* op, std::int64_t* to) const;
  // Writes the key of each group, as the integers of `out`.
  void write_keys(Exec exec, const char* op, const Tensor& keys, const Tensor& out) const;
  // Writes the group of each row.
  void number_by_group(Exec exec, const char* op, std::int64_t* to) const;

  Scratch scratch;
  std::optional<KeptLists> counted;  // where the groups come from a list for every key
  Lists lists;                       // of places in `rows`
  std::int64_t* rows;
};

// The plan that keeps the rows whose entry in the mask is true. It blocks until the plan is ready.
PlanData filter_rows(Exec exec, const char* op, const Lists& lists, Tensor mask, const Allocate& allocate);
// The same in memory for an entry per list, one more, and a source per row.
PlanData filter_into(Exec exec, const char* op, const Lists& lists, const Tensor& mask, std::int64_t* memory);
// Its form on the SIMD paths.
PlanData host_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate);
// The same for at least one list.
PlanData team_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate);
// Its two steps in plain loops.
void count_kept_plainly(Exec exec, const char* op, const Lists& lists, const Tensor& mask, std::int64_t* lengths);
void write_kept_plainly(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const std::int64_t* entries,
                        std::int64_t* sources);

// Of Answers. There is a bit for the row after the last, so that each offset has a word.
inline std::int64_t words_for(const Lists& lists) { return lists.total() / Answers::kWordRows + 1; }
// The plan that keeps the rows whose bit is set.
PlanData host_plan_of_answers(Exec exec, const char* op, const Lists& lists, Answers answers, const Allocate& allocate);
PlanData portable_plan_of_answers(Exec exec, const char* op, const Lists& lists, Answers answers,
                                  const Allocate& allocate);

// So that other instances may use the plan.
template <class Made>
Made when_ready(Exec exec, const char* op, const Made& made) {
  fence(exec, op);
  return made;
}

}  // namespace serrate::detail
