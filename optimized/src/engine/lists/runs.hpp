#pragma once

#include <cstdint>

#include "engine/lists/lists.hpp"

namespace serrate::detail {

// Fills each of the lists with consecutive rows of operand 1, or with one row again and again.
struct RunJob : ListJob {
  enum Kind : std::uint8_t {
    from_starts,   // the rows from starts[list] on
    concatenated,  // the list of `a` in operand 1, and then that of `b` in operand 2
    reversed,      // the rows before starts[list], backwards
    broadcast,     // row `list`; only the portable kernel takes this
  };

  RunJob(const ListJob& job, Kind kind) : ListJob(job), kind(kind) {}

  Kind kind;
  Entries starts = {};
  Lists a = {}, b = {};  // `a.last` always bounds the rows that operand 1 has
};

void host_move_runs(Exec exec, const RunJob& job);
void portable_move_runs(Exec exec, const RunJob& job);

inline void move_runs(Exec exec, const RunJob& job) {
  if (job.lists.total() == 0 || job.columns.size == 0) return;
  if (use_simd(exec)) return host_move_runs(exec, job);
  portable_move_runs(exec, job);
}

}  // namespace serrate::detail
