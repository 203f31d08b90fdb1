#pragma once

// The nests of loops that all families run over.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <serrate/detail/tensor.hpp>

#include "engine/core/invariant.hpp"

namespace serrate::detail {

inline constexpr int kMaxInputs = 3;
// The output, the inputs, and a key: a number per element that is no memory.
inline constexpr int kMaxOperands = 1 + kMaxInputs + 1;
inline constexpr int kKey = kMaxOperands - 1;

// One number per operand, the output first: strides or offsets in bytes.
struct Steps {
  std::int64_t of[kMaxOperands];

  SERRATE_INLINE std::int64_t operator[](int operand) const { return of[operand]; }
  SERRATE_INLINE std::int64_t& operator[](int operand) { return of[operand]; }

  SERRATE_INLINE void advance(const Steps& stride, std::int64_t count) {
    SERRATE_UNROLL
    for (int i = 0; i < kMaxOperands; ++i) of[i] += stride.of[i] * count;
  }
};

// The memory that an operand's offsets count from, or the value of a scalar operand.
struct Operand {
  std::byte* data;  // null for a scalar
  std::uint64_t scalar;
  int size;
};

inline Operand operand_of(const Tensor& tensor) { return {tensor.data, tensor.scalar, size_of(tensor.dtype)}; }

struct Dim {
  std::int64_t extent;
  Steps stride;
};

// A nest of loops, innermost first, in the order of the lead operand's memory. It always has two dimensions to
// read: those past `rank` have extent 1.
struct Loop {
  int lead = 0;
  int rank = 0;
  std::int64_t size = 1;
  Dim dim[kMaxRank];

  void add(std::int64_t extent, const Steps& stride) {
    size *= extent;
    if (extent == 1) return;
    invariant(rank < kMaxRank, "a loop has no more dimensions than a View");
    int at = rank++;
    for (; at > 0 && dim[at - 1].stride[lead] > stride[lead]; --at) dim[at] = dim[at - 1];
    // One by one: a wider load of numbers that were just stored would stall.
    dim[at].extent = extent;
    for (int i = 0; i < kMaxOperands; ++i) dim[at].stride[i] = stride[i];
  }

  // Call after the last add. Joins the dimensions that every operand crosses in even steps.
  void merge() {
    int last = 0;
    for (int d = 1; d < rank; ++d) {
      if (continues(dim[last], dim[d])) {
        dim[last].extent *= dim[d].extent;
      } else {
        dim[++last] = dim[d];
      }
    }
    rank = std::min(rank, last + 1);
    for (int d = rank; d < 2; ++d) dim[d] = {1, {}};
  }

  // The loop over all but the innermost dimension.
  Loop outer() const {
    Loop result;
    for (int d = 1; d < rank; ++d) result.add(dim[d].extent, dim[d].stride);
    result.merge();
    return result;
  }

  // If an operand's memory runs along another dimension than the first, makes that the second and returns true.
  bool pair_with_transposed(int operand, std::int64_t step) {
    if (dim[0].stride[operand] == step || dim[0].stride[operand] == 0) return false;
    for (int d = 1; d < rank; ++d) {
      if (dim[d].stride[operand] == step) {
        std::swap(dim[1], dim[d]);
        return true;
      }
    }
    return false;
  }

  // If the first two dimensions span only a few elements, makes the longest of the others the second.
  void enlarge_blocks() {
    constexpr std::int64_t kFew = 32;
    if (rank < 3 || dim[0].extent * dim[1].extent >= kFew) return;
    std::swap(dim[1], *std::ranges::max_element(dim + 1, dim + rank, {}, &Dim::extent));
  }

  Steps offsets(std::int64_t position) const {
    Steps result{};
    for (int d = 0; position > 0; position /= dim[d++].extent) result.advance(dim[d].stride, position % dim[d].extent);
    return result;
  }

 private:
  static bool continues(const Dim& inner, const Dim& outer) {
    for (int i = 0; i < kMaxOperands; ++i) {
      if (outer.stride[i] != inner.stride[i] * inner.extent) return false;
    }
    return true;
  }
};

// Covers positions [begin, end) of the loop with rectangles of its first two dimensions: f(offsets, width, height).
template <class F>
void for_each_block(const Loop& loop, std::int64_t begin, std::int64_t end, F f) {
  const std::int64_t run = loop.dim[0].extent;
  Steps at = loop.offsets(begin);
  if (loop.rank <= 1) return f(at, end - begin, std::int64_t{1});

  std::int64_t index[kMaxRank]{};
  for (std::int64_t d = 0, rest = begin; rest > 0; rest /= loop.dim[d++].extent) index[d] = rest % loop.dim[d].extent;
  for (std::int64_t left = end - begin; left > 0;) {
    const std::int64_t width = std::min(run - index[0], left);
    std::int64_t height = width < run ? 1 : loop.dim[1].extent - index[1];
    if (width * height > left) height = left / width;
    f(at, width, height);
    left -= width * height;

    at.advance(loop.dim[0].stride, -std::exchange(index[0], 0));
    at.advance(loop.dim[1].stride, height);
    index[1] += height;
    for (int d = 1; d + 1 < loop.rank && index[d] == loop.dim[d].extent; ++d) {
      at.advance(loop.dim[d].stride, -std::exchange(index[d], 0));
      at.advance(loop.dim[d + 1].stride, 1);
      ++index[d + 1];
    }
  }
}

// Calls f(offsets) for each element.
template <class F>
void for_each_element(const Loop& loop, const F& f) {
  if (loop.size == 0) return;
  for_each_block(loop, 0, loop.size, [&](Steps corner, std::int64_t width, std::int64_t height) {
    for (; height > 0; --height, corner.advance(loop.dim[1].stride, 1)) {
      Steps at = corner;
      for (std::int64_t i = 0; i < width; ++i, at.advance(loop.dim[0].stride, 1)) f(at);
    }
  });
}

}  // namespace serrate::detail
