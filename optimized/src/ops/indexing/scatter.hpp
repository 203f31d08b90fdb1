#pragma once

#include <cstdint>
#include <optional>

#include "engine/lists/lists.hpp"
#include "ops/indexing/indexing.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

// A loop over the indices of put_along_axis. Its operands are out, the values, the place in `out` in row-major order,
// and the indices. None has a stride along the axis of `out`.
struct Put {
  static constexpr int kPlace = 2;
  static constexpr int kIndex = 3;

  const char* name;
  Operand out, values;
  Entries indices;  // in steps of one byte
  Axis axis;
  Axis places = {};  // the same, by places
  std::int64_t out_size = 1;
  Dim along = {};
  Loop others = {};
};

void host_put(Exec exec, const Put& job);
void portable_put(Exec exec, const Put& job);

// A floating sum that grows by one term at a time loses digits. So after every so many terms for one index, the host
// sets that row's sum aside and starts it afresh. What was set aside is added at the end, in the same way.
struct Cuts {
  const std::int64_t* rows = nullptr;     // of the values, after each of which that happens
  const std::int64_t* targets = nullptr;  // their rows of `out`
  std::int64_t count = 0;
};

struct Chains {
  const char* op;
  const Tensor& indices;
  const Axis& axis;
  std::int64_t terms;  // between two cuts of one index: a power of two up to 256, and fewer than there are indices

  std::int64_t most_cuts() const { return indices.extent[0] / terms; }
};

// Both give nothing if an index is out of range.
std::optional<Cuts> find_cuts(Exec exec, Scratch& scratch, const Chains& chains);
// Adds one column of floats or doubles on the way, where a pass of its own would take as long as the additions. `aside`
// has room for each cut's sum.
std::optional<Cuts> add_and_cut(Exec exec, Scratch& scratch, const Chains& chains, const ListOperand& out,
                                const ListOperand& values, void* aside);

// Adds each row of operand 1 to the row of operand 0 that its index names. The lists are one, of all the indices.
// 16-bit values may be added to a float output. Operand 2 has a row for each cut.
struct IndexAdd : ListJob {
  explicit IndexAdd(const ListJob& job) : ListJob(job) {}

  Entries indices = {};
  Axis axis = {};
  std::int64_t batch = 0;  // the most rows that may be sorted at once
  Cuts cuts = {};
};

// Moves that cut's row of the output to operand 2.
void set_aside(const IndexAdd& job, std::int64_t cut, const Steps& at, std::int64_t width);

// Calls add(begin, end) on the rows of the values between the cuts, for `width` columns from `at` on. A caller that
// adds only to rows [first, last) of the output gets only their cuts.
template <class Add>
void add_between_cuts(const IndexAdd& job, const Steps& at, std::int64_t width, const Add& add, std::int64_t first = 0,
                      std::int64_t last = INT64_MAX) {
  std::int64_t begin = 0;
  for (std::int64_t cut = 0; cut < job.cuts.count; ++cut) {
    if (job.cuts.targets[cut] < first || job.cuts.targets[cut] >= last) continue;
    add(begin, job.cuts.rows[cut] + 1);
    set_aside(job, cut, at, width);
    begin = job.cuts.rows[cut] + 1;
  }
  add(begin, job.lists.last);
}

// A target is the row of `out` that an index names.
inline DType target_type_for(std::int64_t rows_of_out) {
  return rows_of_out <= tuned_limit(INT32_MAX, 16) ? DType::i32 : DType::i64;
}

// For a row's target, its place in their order, and the sort.
inline std::int64_t grouping_bytes_per_row(Exec exec, std::int64_t rows_of_out) {
  const bool is_narrow = !use_simd(exec) && target_type_for(rows_of_out) == DType::i32;
  return is_narrow ? 32 : 16 + kSortBytesPerRow;
}

// Finds each row's target, and the order of the rows by those. Rows with one target keep their own order.
void sort_by_target(Exec exec, const IndexAdd& job, const ListOperand& targets, const ListOperand& order,
                    const ListOperand& sorted_targets = {});

// On the calling thread, for columns of any strides. It reads the indices once for every kColumnsAtOnce of them.
inline constexpr std::int64_t kColumnsAtOnce = 4;
void add_few_columns(const IndexAdd& job, const Steps& at, std::int64_t width);

void host_index_add(Exec exec, const IndexAdd& job);
// Each row is `width` elements that the next row continues, and the job's columns are the others.
void host_add_runs(Exec exec, const RunJob& job, std::int64_t width);
void plain_index_add(Exec exec, const IndexAdd& job);  // for values of 32 or 64 bits, without a SIMD path
void portable_index_add(Exec exec, const IndexAdd& job);
void portable_add_integers(Exec exec, const IndexAdd& job);  // without data, each value is 1

}  // namespace serrate::detail
