#pragma once

// The reader brings rows of any dtype and layout into the one form that the shapes take, and the writer brings results
// back. Rows that have that form already stay where they are. The others pass through a tile.

#include <cstddef>
#include <cstdint>

#include "engine/core/axis.hpp"
#include "engine/host/converter.hpp"
#include "engine/host/stream.hpp"
#include "engine/lists/kept.hpp"
#include "engine/lists/strips.hpp"

namespace serrate::detail {

// Each row is contiguous, and rows of at most a vector lie end to end. Steps are in bytes.
struct Rows {
  const std::byte* data;
  std::int64_t pitch;
  const std::byte* limit;  // nothing from here on is read
  std::int64_t ahead = 0;  // from what is read to what is fetched meanwhile, or 0
  std::int64_t gap = 0;    // between the lists of a dense axis
  // Where each row lies, if rows are looked up in place, or wide and weighted. It has kRowsAhead entries more than
  // there are rows.
  const std::int64_t* offsets = nullptr;
  // Only few columns may lie apart. Their offsets count in `pitch`, so indices of either size serve as they are.
  const std::uint32_t* narrow_offsets = nullptr;
  std::int64_t across = 0;

  bool are_looked_up() const { return offsets != nullptr || narrow_offsets != nullptr; }

  // The same rows, with a pass over them fetching as many bytes from `other` on.
  Rows fetching(const std::byte* other) const {
    Rows rows = *this;
    rows.ahead = reinterpret_cast<std::intptr_t>(other) - reinterpret_cast<std::intptr_t>(data);
    return rows;
  }

  // For an op of several passes, each of which fetches the `count` rows after these.
  Rows fetching_next(std::int64_t count) const {
    Rows rows = *this;
    if (ahead == kFetchedAhead) rows.ahead = count * pitch;
    return rows;
  }
};

inline constexpr std::int64_t kRowsAhead = 32;  // that are fetched from a table

// Where a shape puts rows of that form. It stores whole vectors, so narrow rows spill as far as kSpillBytes.
struct Target {
  std::byte* data;
  std::int64_t pitch;
};

inline constexpr std::int64_t kSpillBytes = 768;

// Room for that many bytes of rows. The spill also keeps neighbouring tiles from sharing the low bits of their
// addresses, which would stall loads behind stores.
template <std::int64_t kBytes>
struct RowTile {
  alignas(kLine) std::byte bytes[kBytes + kSpillBytes];

  template <class A>
  A* as() {
    return reinterpret_cast<A*>(bytes);
  }
  Target target(std::int64_t pitch) { return {bytes, pitch}; }
  Rows rows(std::int64_t pitch, std::int64_t count) const {
    return {.data = bytes, .pitch = pitch, .limit = bytes + pitch * count};
  }
};

// A strip of an operand that has an element per row, from that row on.
inline Plane rows_in(const ListJob& job, int operand, const Strip& strip, std::int64_t row) {
  const ListOperand& of = job.operand[operand];
  return {of.at(strip.at[operand], 0, row), job.columns.dim[0].stride[operand], of.per_row};
}

// A strip of one that has an element per list.
inline Plane lists_in(const ListJob& job, int operand, const Strip& strip) {
  const ListOperand& of = job.operand[operand];
  return {of.at(strip.at[operand], 0, 0), job.columns.dim[0].stride[operand], of.per_list};
}

// In the caches, the hardware alone fetches better wherever no branch is mispredicted.
inline std::int64_t distance_to_fetch(const ListJob& job) {
  const std::int64_t row_bytes = 2 * job.columns.size * size_of(job.operand[1].dtype);
  return job.lists.entries.data == nullptr && !outgrows_caches(job.lists.total(), row_bytes) ? 0 : kFetchedAhead;
}

// Whether a strip takes several columns: where that operand's memory runs across them, and where each has so few rows
// that it would cost more to set up than to transpose.
inline bool takes_columns_together(const ListJob& job, int lead = 1) {
  constexpr std::int64_t kFewUnits = 256, kManyColumns = 32;
  return job.runs_across(lead) || (job.lists.units() <= kFewUnits && job.columns.dim[0].extent >= kManyColumns);
}

// Whether the indices of a table can be used as they are.
inline bool are_inside(const Axis& table) { return table.bounds == Bounds::check || table.bounds == Bounds::trusted; }

// The byte offsets of `count` rows from `begin` on: in the table if the indices have data, and else `per_row` apart.
void find_row_offsets(const Entries& indices, const Axis& table, std::int64_t per_row, std::int64_t begin,
                      std::int64_t count, std::int64_t* offsets);

// What the reader and the writer share: the dtype of an operand, that of a kernel, and the lanes of its vectors.
class Staging {
 public:
  // Whether rows that lie so have the shapes' form.
  bool stay_in_place(const Plane& rows, std::int64_t width) const {
    return is_native_ && (width == 1 || rows.across == size_) && (width > lanes_ || rows.down == width * size_);
  }

 protected:
  Staging(DType kernel, DType stored, std::int64_t lanes)
      : size_(size_of(kernel)), stored_size_(size_of(stored)), lanes_(lanes), is_native_(kernel == stored) {}

  bool has_room(std::int64_t width, std::int64_t more) const {
    return width > lanes_ || more * width * size_ >= kSpillBytes;
  }
  Plane packed(std::byte* tile, std::int64_t width) const { return {tile, size_, width * size_, true}; }

  int size_, stored_size_;
  std::int64_t lanes_;
  bool is_native_;
};

class Reader : public Staging {
 public:
  // With room, kSpillBytes may be read after narrow rows.
  enum class Room : std::uint8_t { none, for_a_spill };

  Reader(DType kernel, DType stored, std::int64_t lanes, Room room = Room::for_a_spill,
         std::int64_t ahead = kFetchedAhead)
      : Staging(kernel, stored, lanes), convert_(kernel, stored), room_(room), ahead_(ahead) {}

  // `count` rows, after which `more` may be read. The rows that follow them are fetched meanwhile.
  Rows read(const Plane& from, std::int64_t width, std::int64_t count, std::int64_t more, std::byte* tile) const;

  // Lists of one length that start `step` apart, after which `more` may be read.
  Rows read_spaced(const Plane& from, std::int64_t width, std::int64_t length, std::int64_t step, std::int64_t count,
                   std::int64_t more, std::byte* tile) const;

  // The same without gaps between them, which only a fold can take.
  Rows pack_spaced(const Plane& from, std::int64_t width, std::int64_t length, std::int64_t step, std::int64_t count,
                   std::byte* tile) const;

  // The rows that lie at those offsets.
  Rows gather(const Plane& table, const std::int64_t* offsets, std::int64_t width, std::int64_t count,
              std::byte* tile) const;

  // A row for each of `count` lists, from an operand that has one for the dropped lists too.
  Rows read_lists(const Plane& from, std::int64_t width, const KeptLists& lists, std::int64_t first, std::int64_t count,
                  std::byte* tile) const;

  // Each column of some rows as a row of its own, with room for a vector after it.
  Rows read_columns(const Plane& from, std::int64_t width, std::int64_t count, std::int64_t more,
                    std::byte* tile) const;

 private:
  Rows in_tile(std::byte* tile, std::int64_t width, std::int64_t count) const;

  Converter convert_;
  Room room_;
  std::int64_t ahead_;
};

class Writer : public Staging {
 public:
  // One that streams writes past the caches. Its thread must call finish_stream.
  Writer(DType kernel, DType stored, std::int64_t lanes, bool streams = false)
      : Staging(kernel, stored, lanes), convert_(stored, kernel), streams_(streams) {}

  std::int64_t rows_of_a_spill(std::int64_t width) const {
    return width > lanes_ ? 0 : kSpillBytes / (width * size_) + 1;
  }

  // For rows after which this thread is still to write `more`.
  Target place(const Plane& to, std::int64_t width, std::int64_t more, std::byte* tile) const {
    if (!streams_ && has_room(width, more) && stay_in_place(to, width)) return {to.data, to.down};
    return {tile, width * size_};
  }

  void write(const Plane& to, std::int64_t width, std::int64_t count, const Target& from) const;

  // The same pair for a row per list. The dropped lists before each of them get `empty`, an element of the operand.
  Target place_lists(const Plane& to, std::int64_t width, const KeptLists& lists, std::int64_t first, std::int64_t more,
                     std::byte* tile) const {
    if (lists.numbers != nullptr) return {tile, width * size_};
    return place(from_corner(to, 0, first), width, more, tile);
  }

  void write_lists(const Plane& to, std::int64_t width, const KeptLists& lists, std::int64_t first, std::int64_t count,
                   const Target& from, std::uint64_t empty) const;

 private:
  Converter convert_;
  bool streams_;
};

}  // namespace serrate::detail
