#pragma once

// One row per reduction: its name, the types that it takes, and its result's. Each has a dense and a per-list form.
// clang-format off
#define SERRATE_REDUCTIONS(X)       \
  X(sum,    Summable,   Summed)     \
  X(mean,   Floating,   Same)       \
  X(min,    Arithmetic, Same)       \
  X(max,    Arithmetic, Same)       \
  X(argmin, Arithmetic, Position)   \
  X(argmax, Arithmetic, Position)   \
  X(any,    Mask,       Mask)       \
  X(all,    Mask,       Mask)
// clang-format on
