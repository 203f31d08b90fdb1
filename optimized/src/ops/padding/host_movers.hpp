#pragma once

// The SIMD loops of the jagged ops. They work between contiguous lists and evenly spaced padded rows.

#include <cstddef>
#include <cstdint>

#include "ops/padding/padding.hpp"

namespace serrate::detail {

// Bytes [from, to) of each of `count` consecutive lists, on the output's side.
struct Window {
  Entries entries;  // from the first list's on
  std::int64_t count;
  std::int64_t row_bytes;
  std::int64_t from, to;
  PadOptions options;
  std::int64_t padded_bytes;  // of a whole padded list

  // The byte of the values at which a list starts.
  std::int64_t start(std::int64_t list) const { return entries.nonnegative(list) * row_bytes; }

  // Whether the lists use under a sixteenth of padded ones of that many bytes.
  bool is_mostly_empty(std::int64_t padded) const { return 16 * (start(count) - start(0)) < count * padded; }

  // The byte of a list of that many bytes at which its padded list starts. It is negative for padding on the left.
  std::int64_t shift(std::int64_t bytes) const { return shift_of(options, bytes, padded_bytes); }
};

// Byte `from` of the first padded list, and the distance to the next list's.
struct Padded {
  std::byte* data;
  std::int64_t step;
};

// Fills outside each list with the operand's scalar. Any of the values before byte `readable` may be read.
void pad_lists(const Window& window, const Operand& values, std::int64_t readable, Padded out, bool stream);

// Writes zeros where the first `held` bytes of a padded list have nothing for it. `out` stands for byte 0 of the
// values.
void pack_lists(const Window& window, Padded dense, std::int64_t held, std::byte* out, bool stream);

// Jagged arithmetic, where the window is not shifted. `values` and `out` stand for byte 0 of the jagged operands. Past
// their first `held_bytes`, the padded lists are 0. Only add3 has a second one.
struct Combination {
  MapOp op;
  DType dtype;
  const std::byte* values;
  std::byte* out;
  Padded first, second;
  std::int64_t held_bytes;
};
void combine_lists(const Window& window, const Combination& combination);

// out = dense + the lists, padded with 0.
void add_to_padded(const Window& window, DType dtype, const std::byte* values, Padded dense, Padded out);

}  // namespace serrate::detail
