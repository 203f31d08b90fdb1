#pragma once

// One row per reduction. Each has a dense and a per-list form.
//   types   the element types that it takes
//   result  the type of its result
//   empty   what an empty list gives by default
// clang-format off
#define SERRATE_REDUCTIONS(X)                         \
  /* name          types       result    empty */     \
  X(sum,           Summable,   Total,    zero)        \
  X(mean,          Floating,   Summed,   undefined)   \
  X(min,           Arithmetic, Same,     highest)     \
  X(max,           Arithmetic, Same,     lowest)      \
  X(argmin,        Arithmetic, Position, no_position) \
  X(argmax,        Arithmetic, Position, no_position) \
  X(any,           Mask,       Mask,     zero)        \
  X(all,           Mask,       Mask,     one)         \
  X(prod,          Arithmetic, Summed,   one)         \
  X(var,           Floating,   Summed,   undefined)   \
  X(stddev,        Floating,   Summed,   undefined)   \
  X(logsumexp,     Floating,   Summed,   lowest)      \
  X(count_nonzero, Countable,  Count,    zero)
// clang-format on
