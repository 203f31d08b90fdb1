#include "engine/core/simd.hpp"

#include <algorithm>
#include <cstring>

#include "engine/host/rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/rows.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// Rows of a few elements of any stride, or if `across` is kSize of a few contiguous bytes.
template <int kSize, int kWidth>
HWY_NOINLINE void gather_few(std::byte* __restrict to, std::int64_t pitch, const std::byte* table, std::int64_t across,
                             const std::int64_t* offsets, std::int64_t count) {
#pragma GCC unroll 4
  for (std::int64_t i = 0; i < count; ++i, to += pitch) {
    const std::byte* row = table + offsets[i];
    for (int c = 0; c < kWidth; ++c) std::memcpy(to + c * kSize, row + c * across, kSize);
  }
}

template <int kSize>
void gather_by_fours(const Plane& to, const Plane& table, const std::int64_t* offsets, std::int64_t width,
                     std::int64_t count) {
  constexpr decltype(&gather_few<kSize, 1>) kGathers[] = {&gather_few<kSize, 1>, &gather_few<kSize, 2>,
                                                          &gather_few<kSize, 3>, &gather_few<kSize, 4>};
  for (std::int64_t c = 0; c < width; c += 4) {
    kGathers[std::min<std::int64_t>(width - c, 4) - 1](to.data + c * kSize, to.down, table.data + c * table.across,
                                                       table.across, offsets, count);
  }
}

}  // namespace

// Into packed rows.
void gather_rows(const Plane& to, const Plane& given, const std::int64_t* offsets, std::int64_t width,
                 std::int64_t count) {
  reach(Branch::rows_gathered);
  // Contiguous rows move in the largest words that they are made of.
  std::int64_t size = to.across;
  Plane table{given.data, given.across, 0};
  for (; table.across == size && width % 2 == 0 && size < 16; width /= 2) size = table.across *= 2;
  if (table.across == size && width > 4) {
    for (std::int64_t i = 0; i < count; ++i) move_bytes<kCopy>(to.data + i * to.down, table.data + offsets[i], to.down);
    return;
  }
  const auto gather = size == 1   ? gather_by_fours<1>
                      : size == 2 ? gather_by_fours<2>
                      : size == 4 ? gather_by_fours<4>
                      : size == 8 ? gather_by_fours<8>
                                  : gather_by_fours<16>;
  gather(to, table, offsets, width, count);
}

void find_row_offsets(const Entries& given, const Axis& given_table, std::int64_t per_row, std::int64_t begin,
                      std::int64_t count, std::int64_t* __restrict offsets) {
  const Entries indices = given;  // copies stay in registers across the stores
  const Axis table = given_table;
  const auto from = [=](auto offset_of) HWY_ATTR {
    for (std::int64_t i = 0; i < count; ++i) offsets[i] = offset_of(begin + i);
  };
  if (indices.data == nullptr) return from([=](std::int64_t row) { return row * per_row; });
  if (const std::int64_t* plain = indices.plain(); plain != nullptr && are_inside(table))
    return from([=](std::int64_t row) { return plain[row] * table.stride; });
  if (const std::uint32_t* narrow = indices.plain_narrow(); narrow != nullptr && are_inside(table))
    return from([=](std::int64_t row) { return narrow[row] * table.stride; });
  from([=](std::int64_t row) { return table.offset(indices[row]); });
}

void clear_room(std::byte* room) {
#pragma GCC unroll 4
  for (std::int64_t i = 0; i < kSpillBytes; i += kVector) store_bytes(Bytes(), hn::Zero(Bytes()), room + i);
}

void stream_rows(std::byte* to, const std::byte* from, std::int64_t bytes) { move_bytes<kCopy>(to, from, bytes, true); }

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

// Declared for their types alone.
void gather_rows(const Plane&, const Plane&, const std::int64_t*, std::int64_t, std::int64_t);
void clear_room(std::byte*);
void stream_rows(std::byte*, const std::byte*, std::int64_t);

void find_row_offsets(const Entries& indices, const Axis& table, std::int64_t per_row, std::int64_t begin,
                      std::int64_t count, std::int64_t* offsets) {
  SERRATE_DISPATCH(find_row_offsets)(indices, table, per_row, begin, count, offsets);
}

// Zeros in the room keep stale numbers from raising flags.
Rows Reader::in_tile(std::byte* tile, std::int64_t width, std::int64_t count) const {
  std::byte* const end = tile + count * width * size_;
  if (room_ != Room::none) SERRATE_DISPATCH(clear_room)(end);
  return {.data = tile, .pitch = width * size_, .limit = end};
}

Rows Reader::read_columns(const Plane& from, std::int64_t width, std::int64_t count, std::int64_t more,
                          std::byte* tile) const {
  if (is_native_ && from.down == size_ && more >= lanes_)
    return {.data = from.data, .pitch = from.across, .limit = nullptr, .ahead = ahead_};
  convert_(packed(tile, count), transposed(from), count, width);
  const Rows rows = in_tile(tile, count, width);
  return from.down == width * size_ ? rows.fetching(from.data + count * from.down) : rows;
}

Rows Reader::read(const Plane& from, std::int64_t width, std::int64_t count, std::int64_t more, std::byte* tile) const {
  if (stay_in_place(from, width) && (room_ == Room::none || has_room(width, more))) {
    reach(Branch::rows_in_place);
    const std::int64_t rows = count + more;
    return {.data = from.data,
            .pitch = from.down,
            .limit = from.data + (rows > 0 ? (rows - 1) * from.down + width * size_ : 0),
            .ahead = ahead_};
  }
  const Plane to = packed(tile, width);
  convert_(to, from, width, count);
  const Rows rows = in_tile(tile, width, count);
  return from.down == to.down && more > 0 ? rows.fetching(from.data + count * from.down) : rows;
}

Rows Reader::read_spaced(const Plane& from, std::int64_t width, std::int64_t length, std::int64_t step,
                         std::int64_t count, std::int64_t more, std::byte* tile) const {
  if (!stay_in_place(from, width)) return pack_spaced(from, width, length, step, count, tile);
  Rows rows = read(from, width, length, 0, tile);
  rows.limit += (count + more - 1) * step;
  rows.gap = step - length * from.down;
  return rows;
}

Rows Reader::pack_spaced(const Plane& from, std::int64_t width, std::int64_t length, std::int64_t step,
                         std::int64_t count, std::byte* tile) const {
  const Plane to = packed(tile, width);
  if (width == 1) convert_(packed(tile, length), {from.data, from.down, step}, length, count);
  for (std::int64_t i = 0; i < count && width > 1; ++i)
    convert_(from_corner(to, 0, i * length), {from.data + i * step, from.across, from.down}, width, length);
  return in_tile(tile, width, count * length);
}

Rows Reader::gather(const Plane& table, const std::int64_t* offsets, std::int64_t width, std::int64_t count,
                    std::byte* tile) const {
  const Plane to = packed(tile, width);
  alignas(kLine) std::byte unconverted[kTileBytes];
  const Plane stored{unconverted, stored_size_, width * stored_size_, true};
  if (is_native_) SERRATE_DISPATCH(gather_rows)(to, table, offsets, width, count);
  for (std::int64_t row = 0, rows = 0; row < count && !is_native_; row += rows) {
    rows = std::min(kTileBytes / stored.down, count - row);
    SERRATE_DISPATCH(gather_rows)(stored, table, offsets + row, width, rows);
    convert_(from_corner(to, 0, row), stored, width, rows);
  }
  return in_tile(tile, width, count);
}

Rows Reader::read_lists(const Plane& from, std::int64_t width, const KeptLists& lists, std::int64_t first,
                        std::int64_t count, std::byte* tile) const {
  if (lists.numbers == nullptr)
    return read(from_corner(from, 0, first), width, count, lists.size - first - count, tile);
  constexpr std::int64_t kAtOnce = 256;
  std::int64_t offsets[kAtOnce];
  for (std::int64_t done = 0; done < count; done += kAtOnce) {
    const std::int64_t some = std::min(kAtOnce, count - done);
    for (std::int64_t i = 0; i < some; ++i) offsets[i] = lists.numbers[first + done + i] * from.down;
    gather(from, offsets, width, some, tile + done * width * size_);
  }
  return in_tile(tile, width, count);
}

void Writer::write(const Plane& to, std::int64_t width, std::int64_t count, const Target& from) const {
  if (from.data == to.data) return;
  if (streams_ && stay_in_place(to, width) && to.down == from.pitch)
    return SERRATE_DISPATCH(stream_rows)(to.data, from.data, count * to.down);
  convert_(to, {from.data, size_, from.pitch, true}, width, count);
}

void Writer::write_lists(const Plane& to, std::int64_t width, const KeptLists& lists, std::int64_t first,
                         std::int64_t count, const Target& from, std::uint64_t empty) const {
  if (lists.numbers == nullptr) return write(from_corner(to, 0, first), width, count, from);
  const std::int64_t* numbers = lists.numbers + first;
  const std::int64_t begin = first == 0 ? 0 : numbers[-1] + 1, rows = numbers[count - 1] + 1 - begin;
  const bool is_packed = to.across == stored_size_ && to.down == width * stored_size_;
  copy_block(from_corner(to, 0, begin), {reinterpret_cast<std::byte*>(&empty), 0, 0}, is_packed ? width * rows : width,
             is_packed ? 1 : rows, stored_size_);

  constexpr std::int64_t kFewColumns = 8, kAtOnce = 512;
  for (std::int64_t i = 0; i < count && width > kFewColumns; ++i)
    write(from_corner(to, 0, numbers[i]), width, 1, {from.data + i * from.pitch, from.pitch});
  for (std::int64_t c = 0; c < width && width <= kFewColumns; ++c) {
    with_word(stored_size_, [&]<class Word>(Word) {
      Word column[kAtOnce];
      for (std::int64_t done = 0; done < count; done += kAtOnce) {
        const std::int64_t some = std::min(kAtOnce, count - done);
        write(tile_of(column, 1), 1, some, {from.data + done * from.pitch + c * size_, from.pitch});
        for (std::int64_t i = 0; i < some; ++i)
          std::memcpy(from_corner(to, c, numbers[done + i]).data, column + i, sizeof(Word));
      }
    });
  }
}

}  // namespace serrate::detail
#endif
