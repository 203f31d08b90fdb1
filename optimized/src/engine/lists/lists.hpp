#pragma once

// What the per-list ops share. A dense reduction is one of them too, over lists of one length.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <serrate/detail/search.hpp>
#include <serrate/detail/tensor.hpp>

#include "engine/core/loop.hpp"
#include "engine/core/tuning.hpp"

namespace serrate::detail {

// Rows [begin, end) of a list. It is piece `index` of `count`, and a count of 0 means that there is no such piece.
struct Piece {
  std::int64_t list, begin, end;
  std::int64_t index, count;
};

struct Lists {
  Entries entries = {};  // without data, every list has max_length rows
  std::int64_t size = 0, first = 0, last = 0, max_length = 0;

  static Lists of(const Level& level) {
    return {.entries = level.entries,
            .size = level.size,
            .first = level.first,
            .last = level.last,
            .max_length = level.max_length};
  }
  static Lists even(std::int64_t size, std::int64_t length) {
    return {.size = size, .last = size * length, .max_length = length};
  }

  SERRATE_INLINE std::int64_t operator[](std::int64_t list) const {
    return entries.data != nullptr ? entries.nonnegative(list) : list * max_length;
  }
  SERRATE_INLINE std::int64_t total() const { return last - first; }
  // Threads share the units evenly, of which each row is one and each list is one (the merge path).
  SERRATE_INLINE std::int64_t units() const { return total() + size; }
  SERRATE_INLINE std::int64_t units_before(std::int64_t list) const { return (*this)[list] - first + list; }
  bool have_one_row_each() const { return max_length == 1 && total() == size; }
  SERRATE_INLINE std::int64_t length(std::int64_t list) const { return (*this)[list + 1] - (*this)[list]; }
  SERRATE_INLINE std::int64_t list_of(std::int64_t row) const { return last_at_most(*this, 0, size, row); }

  // A long list is cut into pieces of 2^shift rows, and its last piece takes the rest too. For one shift, the cuts
  // depend on the list alone, so its result does not depend on the threads or on its neighbours. At most one piece
  // starts in each 2^shift rows, which gives it a slot for its partial result, and those of one list are consecutive.
  static SERRATE_INLINE bool is_long(std::int64_t length, int shift) { return length >> shift > 1; }
  std::int64_t slots(int shift) const { return is_long(max_length, shift) ? total() >> shift : 0; }

  SERRATE_INLINE Piece piece_in(std::int64_t slot, int shift) const {
    const std::int64_t list = list_of(first + ((slot + 1) << shift) - 1);
    return piece_of(list, slot - (((*this)[list] - first) >> shift), shift);
  }

  SERRATE_INLINE Piece whole_if_short(std::int64_t list, int shift) const {
    const std::int64_t begin = (*this)[list];
    const std::int64_t end = (*this)[list + 1];
    return {.list = list, .begin = begin, .end = end, .index = 0, .count = is_long(end - begin, shift) ? 0 : 1};
  }

  SERRATE_INLINE Piece piece_of(std::int64_t list, std::int64_t index, int shift) const {
    const std::int64_t begin = (*this)[list];
    const std::int64_t end = (*this)[list + 1];
    const std::int64_t count = (end - begin) >> shift;
    if (count < 2 || index >= count) return {};
    return {.list = list,
            .begin = begin + (index << shift),
            .end = index + 1 == count ? end : begin + ((index + 1) << shift),
            .index = index,
            .count = count};
  }
};

// For pieces of at most that many rows.
inline int piece_shift_for(std::int64_t rows) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(std::min(rows, tuning().piece_rows)))) - 1;
}

// An operand with an element per row or per list. Steps are in bytes.
struct ListOperand {
  std::byte* data;
  DType dtype;
  std::int64_t per_row, per_list;

  SERRATE_INLINE std::byte* at(std::int64_t column_offset, std::int64_t list, std::int64_t row) const {
    return data + (column_offset + list * per_list + row * per_row);
  }

  // For int32 and int64.
  SERRATE_INLINE void put_index(std::int64_t row, std::int64_t index) const {
    if (dtype == DType::i64) {
      *reinterpret_cast<std::int64_t*>(at(0, 0, row)) = index;
    } else {
      *reinterpret_cast<std::int32_t*>(at(0, 0, row)) = static_cast<std::int32_t>(index);
    }
  }
};

struct ListJob {
  const char* name;
  Lists lists;
  ListOperand operand[3];  // the output first
  Loop columns;            // in the order of the first input's memory

  bool forces_across = false;  // as for a dense axis of one row, whose stride says nothing

  // Whether an operand's memory runs across the columns, and not along the lists.
  bool runs_across(int lead = 1) const {
    return columns.size > 1 && (forces_across || columns.dim[0].stride[lead] < operand[lead].per_row);
  }
};

}  // namespace serrate::detail
