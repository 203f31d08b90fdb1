#pragma once

#include <cstdint>

#include "engine/lists/lists.hpp"

namespace serrate::detail {

// Turns positions in lists into rows, counted from the first list's.
struct Resolving {
  Lists lists;
  Entries positions;
  std::int64_t* rows;  // with `has_lists`, holds the list of each position at first
  bool has_lists;
  bool* missing;
};

struct Resolved {
  std::int64_t bad_at = -1, bad_position = 0, bad_list = 0, bad_length = 0;  // bad_at is -1 if all is well
  bool any_missing = false;
};

Resolved resolve_positions(Exec exec, const char* op, const Resolving& job, std::int64_t count);

// From the rows of operand 1 to the lists of operand 0.
struct OnePerList : ListJob {
  Entries positions;
  std::uint64_t fill;
};

// Returns false, and writes nothing, if a position is outside its list.
bool host_take_one_per_list(Exec exec, const OnePerList& job);

}  // namespace serrate::detail
