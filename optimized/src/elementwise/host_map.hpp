#pragma once

// The host's elementwise engine. Kernels see only contiguous runs, and other operands pass through tiles.

#include <cstddef>
#include <cstdint>

#include "elementwise/map.hpp"

namespace serrate::detail {

struct RunKernel {
  // `count` is a multiple of `block`. A streamed output starts on a cache line.
  void (*run)(std::byte* out, const std::byte* const* in, std::int64_t count, bool stream);
  std::int64_t block;
};

inline constexpr int kMaxBlockBytes = 128;

RunKernel unary_kernel(MapOp op, DType dtype);
RunKernel arithmetic_kernel(MapOp op, DType dtype);

struct HostMap {
  RunKernel kernel;
  bool stream;
  int inputs;
  Operand operand[1 + kMaxInputs];

  // One contiguous run of any length. The operands give only their element sizes.
  void run(std::byte* out, const std::byte* const* in, std::int64_t count) const;
  // Positions [begin, end) of a loop, on the calling thread.
  void range(const Loop& loop, std::int64_t begin, std::int64_t end) const;
  // Orders the loop so that `range` can cross a transposed input in tiles.
  void pair_dimensions(Loop& loop) const;
};

}  // namespace serrate::detail
