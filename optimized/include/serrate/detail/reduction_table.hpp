#pragma once

// One row per reduction. Each has a dense and a per-list form.
//   types   the element types that it takes
//   result  the type of its result
//   empty   what an empty list gives by default
//   kernels the run_ function that has its kernels
// clang-format off
#define SERRATE_REDUCTIONS(X)                                     \
  /* name          types       result    empty        kernels */  \
  X(sum,           Summable,   Total,    zero,        sum)        \
  X(mean,          Floating,   Summed,   undefined,   sum)        \
  X(min,           Arithmetic, Same,     highest,     extreme)    \
  X(max,           Arithmetic, Same,     lowest,      extreme)    \
  X(argmin,        Arithmetic, Position, no_position, extreme)    \
  X(argmax,        Arithmetic, Position, no_position, extreme)    \
  X(any,           Mask,       Mask,     zero,        truth)      \
  X(all,           Mask,       Mask,     one,         truth)      \
  X(prod,          Arithmetic, Summed,   one,         statistic)  \
  X(var,           Floating,   Summed,   undefined,   statistic)  \
  X(stddev,        Floating,   Summed,   undefined,   statistic)  \
  X(logsumexp,     Floating,   Summed,   lowest,      statistic)  \
  X(count_nonzero, Countable,  Count,    zero,        statistic)
// clang-format on
