#pragma once

// The compiled entry points of the selection family, which makes and applies plans.

#include <cstdint>
#include <functional>

#include <serrate/detail/ops.hpp>
#include <serrate/detail/visibility.hpp>
#include <serrate/options.hpp>

namespace serrate::detail {

SERRATE_BEGIN_EXPORTS

// New lists, and where their rows come from.
struct PlanData {
  Level lists;
  const std::int64_t* sources;  // a row per new row, or with `runs` the first row of each new list
  bool runs;
  std::int64_t source_first, source_last;
  std::int64_t source_rows = kAnyRows;  // that the values must have
};

struct PairData {
  Level lists;
  const std::int64_t *first, *second;
};

// A bit for each row from `first_row` on. All start as 0.
struct Answers {
  static constexpr std::int64_t kWordRows = 64;

  std::uint64_t* words;
  std::int64_t first_row;
};

// Sets the bits of `count` rows from `row` on, where `is_kept` is true. Host threads may record at once.
void record_answers(Answers answers, std::int64_t row, const bool* is_kept, std::int64_t count);

enum class Keyed : std::uint8_t { keys, samples };

PlanData dense_filter_plan(Exec exec, const Tensor& mask, const Allocate& allocate);
PlanData filter_plan(Exec exec, const Level& lists, const Tensor& mask, const Allocate& allocate);
// A filter by the caller's own test. `ask` sets the bits of the rows that are kept.
PlanData answered_plan(Exec exec, const Level& lists, const Allocate& allocate,
                       const std::function<void(Answers)>& ask);
PlanData select_plan(Exec exec, const Level& lists, const Tensor& choice, Bounds bounds, const Allocate& allocate);
PlanData keyed_plan(Exec exec, Keyed chosen, const Level& lists, std::int64_t key_count, const Tensor& indices,
                    Bounds bounds, const Allocate& allocate);
// `start` is an int64 scalar, or has an entry per list.
PlanData window_plan(Exec exec, const char* op, const Level& lists, const Tensor& start, std::int64_t length,
                     const Allocate& allocate);
PlanData top_k_plan(Exec exec, const Tensor& values, const Level& lists, std::int64_t k, TopKOptions options,
                    const Allocate& allocate);
// Groups rows [0, the number of keys) if `lists` is null.
PlanData group_plan(Exec exec, const Level* lists, const Tensor& keys, std::int64_t count, const Allocate& allocate);
PlanData unique_plan(Exec exec, const Tensor& values, const Level& lists, const Allocate& allocate);
// Allocates and fills `first`, `counts` and `inverse`, in that order. Returns the number of distinct values.
std::int64_t unique_rows(Exec exec, const Tensor& values, const Allocate& allocate);
// The last step, which blocks.
void unique_values(Exec exec, const Tensor& values, const std::int64_t* first, const Tensor& out);
Level flattened_level(Exec exec, const Level& outer, const Level& inner, const Allocate& allocate);
Level concatenated_level(Exec exec, const Level& a, const Level& b, const Allocate& allocate);
// Within each list of `a` if `b` is null.
PairData pair_rows(Exec exec, const Level& a, const Level* b, const Allocate& allocate);

void apply_plan(Exec exec, const PlanData& plan, const Tensor& values, const Tensor& out);
void plan_rows(Exec exec, const PlanData& plan, const Tensor& out);
void add_by_plan(Exec exec, const PlanData& plan, const Tensor& values, const Tensor& out);
void concatenate(Exec exec, const Level& joined, const Level& a_lists, const Tensor& a, const Level& b_lists,
                 const Tensor& b, const Tensor& out);

SERRATE_END_EXPORTS

}  // namespace serrate::detail
