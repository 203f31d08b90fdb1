#pragma once

// The steps that the restructuring ops are made of. Their arguments are already checked.

#include <cstdint>

#include <serrate/detail/plan.hpp>

#include "indexing/gather.hpp"
#include "lists/lists.hpp"

namespace serrate::detail {

// The length of each new list, from one or two old ones.
struct Measure {
  enum Kind : std::uint8_t { window, select, concatenate, pairs, cross, filter } kind;
  Lists a = {}, b = {};
  Entries numbers = {};  // the starts of windows, if they differ; the chosen lists; the kept rows before each row
  Axis choice = {};
  std::int64_t start = 0, length = 0;
  std::int64_t* starts = nullptr;  // if not null, gets the first source row of each list
};

// Fills `entries` with the offsets of `count` such lists.
Level measured_level(Exec exec, const char* op, const Measure& measure, std::int64_t count, std::int64_t* entries);

// A number for each row of the lists: base(list) + step * position. The base is an entry, or else base_step * list.
struct Numbering {
  const char* name;
  Lists lists;
  Entries bases;
  std::int64_t base_step, offset, step;
  ListOperand out;

  SERRATE_INLINE std::int64_t base(std::int64_t list) const {
    return offset + (bases.data != nullptr ? bases[list] : base_step * list);
  }
};

void host_number_rows(Exec exec, const Numbering& job);
void portable_number_rows(Exec exec, const Numbering& job);

inline void number_rows(Exec exec, const Numbering& job) {
  if (job.lists.total() > 0) use_simd(exec) ? host_number_rows(exec, job) : portable_number_rows(exec, job);
}

inline ListOperand numbers_at(std::int64_t* data) {
  return {reinterpret_cast<std::byte*>(data), DType::i64, sizeof(std::int64_t), 0};
}

// Fills each of the lists with consecutive rows of operand 1, or with one row again and again.
struct RunJob : ListJob {
  enum Kind : std::uint8_t {
    from_starts,   // the rows from starts[list] on
    concatenated,  // the list of `a` in operand 1, and then that of `b` in operand 2
    broadcast,     // row `list`
  } kind;
  Entries starts = {};
  Lists a = {}, b = {};  // `a.last` always bounds the rows that operand 1 has
};

void host_move_runs(Exec exec, const RunJob& job);
void portable_move_runs(Exec exec, const RunJob& job);

// The rows of each pair. Within one list, b is a.
struct Pairing {
  const char* name;
  Lists pairs, a, b;
  bool within;
  std::int64_t *first, *second;
};

void host_pair_rows(Exec exec, const Pairing& job);
void portable_pair_rows(Exec exec, const Pairing& job);

// The plan that keeps the rows whose entry in the mask is true.
PlanData host_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate);

// Turns positions in lists into rows, counted from the first list's.
struct Resolving {
  Lists lists;
  Entries positions;
  std::int64_t* rows;  // with `has_lists`, holds the list of each position at first
  bool has_lists;
  bool* missing;
};

struct Resolved {
  std::int64_t bad_at, bad_position, bad_list, bad_length;  // bad_at is -1 if all is well
  bool any_missing;
};

Resolved resolve_positions(Exec exec, const char* op, const Resolving& job, std::int64_t count);

}  // namespace serrate::detail
