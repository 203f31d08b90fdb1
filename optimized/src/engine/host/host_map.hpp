#pragma once

// The host's elementwise engine. Kernels see only contiguous runs, and other operands pass through tiles.

#include <cstddef>
#include <cstdint>

#include "engine/core/dtypes.hpp"
#include "engine/core/loop.hpp"

namespace serrate::detail {

// Element i of a run is element `i & mask` of an input. With a mask of 0, one block stands for a scalar.
struct RunInputs {
  const std::byte* data[kMaxInputs];
  std::int64_t mask[kMaxInputs];
  bool fetches = true;  // whether a kernel with vectors of a whole line prefetches
};

struct RunKernel {
  // `count` is a multiple of `block`. A streamed output starts on a cache line.
  void (*run)(std::byte* out, const RunInputs& in, std::int64_t count, bool stream);
  std::int64_t block;
  int cost = 0;  // time per element beyond moving it, in copies of it
};

inline constexpr int kMaxBlockBytes = 256;
inline constexpr int kScalarBlockBytes = 128;  // only unary kernels have larger blocks, and they take no scalar

RunKernel cast_kernel(DType to, DType from);  // its block is one element

struct HostMap {
  RunKernel kernel;
  bool stream;
  int inputs;
  const Operand* operand;  // the output first
  bool fetches = true;     // as in RunInputs

  // One contiguous run of any length, from these addresses. A null input is its operand's scalar.
  void run(std::byte* out, const std::byte* const* in, std::int64_t count, bool may_stream = true) const;
  // Positions [begin, end) of a loop, on the calling thread.
  void range(const Loop& loop, std::int64_t begin, std::int64_t end) const;
  // Orders the loop so that `range` can cross a transposed input in tiles.
  void pair_dimensions(Loop& loop) const;
};

}  // namespace serrate::detail
