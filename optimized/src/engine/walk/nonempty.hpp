#pragma once

// Most cells of a grid are often empty. The host then finds the other lists in one quick pass, and works on those
// alone.

#include <cstdint>

#include "engine/core/scratch.hpp"
#include "engine/walk/lists.hpp"

namespace serrate::detail {

// By a sample of the lists, which is the same with any number of threads.
bool should_drop_empty(Exec exec, const Lists& lists);

// The lists that have rows. They keep their row numbers.
struct NonEmpty {
  NonEmpty(Exec exec, const char* op, const Lists& all);

  Scratch scratch;
  Lists lists;
  const std::int64_t* numbers;  // that they had among all
};

}  // namespace serrate::detail
