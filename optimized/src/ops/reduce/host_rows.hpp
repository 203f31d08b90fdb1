#pragma once

// Brings the rows of a host reduction into a form that vectors can read.

#include <cstddef>
#include <cstdint>

#include "engine/simd/converter.hpp"
#include "engine/simd/stream.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/reduce/reduce.hpp"

namespace serrate::detail {

// One strip of some consecutive lists. Rows count from their first. Steps are in bytes.
struct Rows {
  const std::byte* data;
  std::int64_t width;
  std::int64_t per_row;  // narrow rows lie end to end
  std::int64_t gap;      // between the lists of a dense axis
  const std::byte* limit;
  // From a narrow row to what should be fetched meanwhile, or 0. For a copy, that is the source of the next.
  std::int64_t ahead = 0;
  // Wide rows that are looked up or weighted have both of these. The offsets stand for `per_row`.
  const std::int64_t* offsets = nullptr;
  const void* weights = nullptr;
};

inline constexpr std::int64_t kRowsAhead = 16;  // that are fetched from a table
inline constexpr std::int64_t kTileOfRowsBytes = 64 << 10;

// In the caches, the hardware alone is faster wherever no branch is mispredicted.
inline std::int64_t distance_to_fetch(const Reduction& job) {
  const bool is_even = job.lists.entries.data == nullptr;
  return is_even && !outgrows_caches(job.lists.total(), 2 * job.columns.size * size_of(job.operand[1].dtype))
             ? 0
             : kFetchedAhead;
}

class RowReader {
 public:
  static constexpr std::int64_t kBlock = 2048;  // elements that are prepared at once

  struct Room {
    alignas(64) std::byte tile[kTileOfRowsBytes + 256];
    alignas(64) std::int64_t offsets[kBlock + kRowsAhead];
    alignas(64) double weights[kBlock];
    alignas(64) float widened[kBlock];
  };

  // Rows are wide if they fill more than a vector.
  RowReader(const Reduction& job, std::int64_t width, bool is_wide);

  DType dtype() const { return dtype_; }  // of the Rows
  bool copies() const { return way_ == Way::copied; }
  // That it should be asked for at once. A list or piece may be larger, as long as a copy would fit the tile.
  std::int64_t most_rows() const { return most_rows_; }

  // Rows [begin, end), of `lists` lists.
  Rows read(const Strip& strip, std::int64_t first, std::int64_t lists, std::int64_t begin, std::int64_t end,
            Room& room) const;

 private:
  enum class Way : std::uint8_t { in_place, listed, copied };

  void copy(Plane to, const Strip& strip, std::int64_t list, std::int64_t begin, std::int64_t count) const;
  void copy_weighted(Plane to, const Strip& strip, std::int64_t begin, std::int64_t count, Room& room) const;
  const void* weights(std::int64_t begin, std::int64_t count, Room& room) const;
  Rows listed(const Strip& strip, std::int64_t begin, std::int64_t count, Room& room) const;

  const Reduction& job_;
  Way way_;
  DType dtype_;
  std::int64_t most_rows_, ahead_;
};

}  // namespace serrate::detail
