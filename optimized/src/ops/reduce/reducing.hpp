#pragma once

// What the Folders of the portable reductions share.

#include <algorithm>
#include <cstdint>

#include "engine/core/convert.hpp"
#include "engine/device/fold_portably.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {

// The lists of a dense View may have gaps between them.
struct SpacedRows {
  explicit SpacedRows(const Reduction& job)
      : per_row(job.operand[1].per_row),
        gap(job.lists.size > 1 ? job.operand[1].per_list : 0),
        length(std::max<std::int64_t>(job.lists.max_length, 1)) {}

  bool are_even() const { return gap == 0; }
  static SERRATE_INLINE std::int64_t key(std::int64_t row) { return row; }
  SERRATE_INLINE std::int64_t offset(std::int64_t row) const {
    const std::int64_t even = row * per_row;
    return gap == 0 ? even : even + length.split(row) * gap;
  }

  std::int64_t per_row, gap;
  Divisor length;
};

// The same, or rows of a table.
struct PooledRows : SpacedRows {
  explicit PooledRows(const Reduction& job) : SpacedRows(job), indices(job.indices), table(job.table) {}

  bool are_even() const { return SpacedRows::are_even() && indices.data == nullptr; }
  SERRATE_INLINE std::int64_t key(std::int64_t row) const { return indices.data != nullptr ? indices[row] : row; }
  SERRATE_INLINE std::int64_t offset(std::int64_t key) const {
    return indices.data != nullptr ? table.offset(key) : SpacedRows::offset(key);
  }

  Entries indices;
  Axis table;
};

template <class T, class Rows>
struct Reducing {
  using Element = T;
  static constexpr Yields kYields = Yields::one_per_list;

  explicit Reducing(const Reduction& job) : rows(job), out(job.operand[0].dtype), op(job.op), empty(job.empty) {}

  bool has_even_rows() const { return rows.are_even(); }

  SERRATE_INLINE void finish_empty(std::byte* to) const {
    if (out_size == 4) return write(to, static_cast<std::uint32_t>(empty));
    if (out_size == 8) return write(to, empty);
    if (out_size == 2) return write(to, static_cast<std::uint16_t>(empty));
    write(to, static_cast<std::uint8_t>(empty));
  }

  Rows rows;
  DType out;
  int out_size = size_of(out);
  Reduce op;
  std::uint64_t empty;
};

template <class T>
inline constexpr bool kIsFloating = std::is_floating_point_v<Computed<T>>;

// For a Folder that may skip NaN. Its partial result shows whether it has any element.
template <class T, class Joined, class Whole = Joined>
struct Measuring : Reducing<T, SpacedRows> {
  using Term = Computed<T>;
  using Partial = Joined;
  using Carried = Whole;
  static constexpr Second kSecond = Second::nothing;
  static constexpr int kRows = sizeof(Joined) <= 8 ? 16 : sizeof(Joined) <= 20 ? 8 : 4;

  explicit Measuring(const Reduction& job) : Measuring::Reducing(job), skips_nan(job.skips_nan) {}

  static SERRATE_INLINE Term term(T element) { return convert<Term>(element); }
  SERRATE_INLINE bool is_skipped(Term x) const { return skips_nan & (x != x); }
  SERRATE_INLINE void put(std::byte* to, Term result) const { write_sum<T>(to, this->out, result); }

  bool skips_nan;
};

template <class A, class Count>
struct Tally {
  A total;
  Count count;
};

}  // namespace serrate::detail
