#pragma once

// The products of a list's rows with a vector or a matrix of its own, or with its rows in another operand.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "engine/core/axis.hpp"
#include "engine/lists/lists.hpp"

namespace serrate::detail {

// A matrix per list. In a jagged operand its rows keep their numbers. Steps are in bytes.
struct Matrices {
  std::byte* data;
  std::int64_t per_list, down, across;

  SERRATE_INLINE std::byte* at(std::int64_t list, std::int64_t row, std::int64_t column) const {
    return data + (list * per_list + row * down + column * across);
  }
};

struct Product {
  const char* name;
  DType dtype;  // of a and b
  DType out_dtype;
  Lists lists;
  Matrices out, a, b;
  std::int64_t a_columns, b_columns;
  // A dot product may look the rows of `a` up in a table.
  Entries indices = {};
  Axis table = {};

  SERRATE_INLINE std::int64_t offset_of_row(std::int64_t row) const {
    return indices.data != nullptr ? table.offset(indices[row]) : row * a.down;
  }

  std::int64_t narrow_row_cost() const { return 16 + a_columns * (4 * b_columns + (indices.data != nullptr ? 16 : 4)); }

  // In pieces of at least this many rows, the partial results of a long list are no larger than the list.
  std::int64_t piece_rows() const { return 2 * std::min(a_columns, b_columns); }
};

// Jagged out = jagged a times dense b. With one column it is a dot product per row.
void host_times_dense(Exec exec, const Product& job);
void portable_times_dense(Exec exec, const Product& job);

// Dense out = jagged a, transposed, times jagged b.
void host_times_jagged(Exec exec, const Product& job);
void portable_times_jagged(Exec exec, const Product& job);

// The portable kernel for one column of b.
void portable_dot(Exec exec, const Product& job);

// Whether the matrices are large enough for teams to compute them in blocks, and those kernels.
bool fills_blocks(Exec exec, const Product& job);
void team_times_dense(Exec exec, const Product& job);
void team_times_jagged(Exec exec, const Product& job);

// The host's kernel for one contiguous column of b, and contiguous rows of a.
void host_dot(Exec exec, const Product& job);

// Its kernels for matrices of at most kMostNarrow each way. The second takes any strides, and one long column too.
inline constexpr std::int64_t kMostNarrow = 8;
void host_times_small(Exec exec, const Product& job);
void host_times_along_rows(Exec exec, const Product& job);

// Attention in one pass, for contiguous rows of a and queries b. `out` has a row per list.
inline constexpr std::int64_t kNarrowestAttention = 16, kWidestAttention = 2048;
void host_attend(Exec exec, const Product& job, double scale);

}  // namespace serrate::detail
