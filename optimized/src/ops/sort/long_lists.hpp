#pragma once

// The lists that are too long for one team to sort, in pieces.

#include <cstddef>
#include <cstdint>

#include "engine/core/scratch.hpp"
#include "ops/sort/team_keys.hpp"

namespace serrate::detail {

struct LongPiece {
  std::int64_t list;
  int index, count;  // among its list's pieces; a count of 0 means that no piece has this number
};

// The pieces of one list have consecutive numbers. Only the device knows how many there are, so a launch has a team for
// the most that there can be.
class LongPieces {
 public:
  LongPieces(Exec exec, const Sorting& job, Scratch& scratch, std::int64_t rows_per_piece);

  SERRATE_INLINE LongPiece operator[](std::int64_t number) const {
    // Most numbers may have no piece, and their teams then read only its count.
    if (pieces_ != nullptr) return pieces_[number].count == 0 ? LongPiece{} : pieces_[number];
    return {.list = 0, .index = static_cast<int>(number), .count = static_cast<int>(most)};
  }

  std::int64_t rows;  // of each but a list's last
  std::int64_t most;

 private:
  LongPiece* pieces_ = nullptr;  // a single list needs none
};

// Positions within lists, in scratch.
struct Positions {
  std::byte* data;
  bool is_wide;

  static Positions take(Scratch& scratch, const Sorting& job, std::int64_t count) {
    const bool is_wide = job.lists.max_length > tuned_limit(UINT32_MAX, 1 << 13);
    return {.data = scratch.take<std::byte>(count * (is_wide ? 8 : 4)), .is_wide = is_wide};
  }

  SERRATE_INLINE Positions from(std::int64_t i) const {
    return {.data = data + i * (is_wide ? 8 : 4), .is_wide = is_wide};
  }

  SERRATE_INLINE std::int64_t operator[](std::int64_t i) const {
    return is_wide ? read<std::int64_t>(data + i * 8) : read<std::uint32_t>(data + i * 4);
  }

  SERRATE_INLINE void put(std::int64_t i, std::int64_t position) const {
    if (is_wide) return write(data + i * 8, position);
    write(data + i * 4, static_cast<std::uint32_t>(position));
  }
};

// The long lists' part of the job.
void sort_by_radix(Exec exec, const Sorting& job);
// The same, where a list keeps at most kMostShort positions or rows.
void select_in_rounds(Exec exec, const Sorting& job);

}  // namespace serrate::detail
