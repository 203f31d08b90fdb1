#include "engine/core/simd.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/dtypes.hpp"
#include "engine/simd/copy_block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/simd/copy_block.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// Transposes inside 16-byte blocks, where shuffles are cheapest. Loading two rows into the halves of a vector makes
// each store a full 32 bytes.
template <class T>
struct Transposer {
  using Tag = hn::CappedTag<T, 32 / sizeof(T)>;
  static constexpr int kRows = 16 / sizeof(T);
  static constexpr int kColumns = hn::MaxLanes(Tag());

  // to(row, column) = from(column, row), where both have contiguous rows.
  static HWY_INLINE void tile(std::byte* to, std::int64_t to_step, const std::byte* from, std::int64_t from_step) {
    const Tag tag;
    const hn::Full128<T> block;
    hn::Vec<Tag> rows[kRows];
    for (int i = 0; i < kRows; ++i) {
#if HWY_MAX_BYTES > 16
      rows[i] =
          hn::Combine(tag, load_bytes(block, from + (i + kRows) * from_step), load_bytes(block, from + i * from_step));
#else
      rows[i] = load_bytes(block, from + i * from_step);
#endif
    }
    _Pragma("GCC unroll 4") for (int done = 1; done < kRows; done *= 2) {
      hn::Vec<Tag> mixed[kRows];
      for (int i = 0; i < kRows / 2; ++i) {
        mixed[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + kRows / 2]);
        mixed[2 * i + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + kRows / 2]);
      }
      for (int i = 0; i < kRows; ++i) rows[i] = mixed[i];
    }
    for (int i = 0; i < kRows; ++i) store_bytes(tag, rows[i], to + i * to_step);
  }

  // Follows the rows of the side that is not in the cache, and fetches those of the next band but one meanwhile. The
  // last tile of each direction steps back to overlap the one before.
  template <bool kFollowSource>
  static void copy(Plane to, Plane from, std::int64_t width, std::int64_t height) {
    constexpr int kBand = kFollowSource ? kColumns : kRows;
    constexpr int kStep = kFollowSource ? kRows : kColumns;
    constexpr int kFetched = (kBand * kStep * sizeof(T) + kLine - 1) / kLine;
    const std::int64_t rows = kFollowSource ? width : height;
    const std::int64_t length = kFollowSource ? height : width;
    const std::byte* far = kFollowSource ? from.data : to.data;
    const std::int64_t pitch = kFollowSource ? from.across : to.down;
    for (std::int64_t band = 0; band < rows; band += kBand) {
      const std::int64_t row = std::min(band, rows - kBand);
      std::int64_t ahead = (band + 2 * kBand) * pitch;
      std::int64_t fetched = 0;
      for (std::int64_t done = 0; done < length; done += kStep) {
        for (int i = 0; i < kFetched; ++i) {
          prefetch(far, ahead + fetched);
          fetched += kLine;
          if (fetched >= length * std::int64_t{sizeof(T)}) {
            fetched = 0;
            ahead += pitch;
          }
        }
        const std::int64_t along = std::min(done, length - kStep);
        const std::int64_t x = kFollowSource ? row : along;
        const std::int64_t y = kFollowSource ? along : row;
        tile(to.data + y * to.down + x * to.across, to.down, from.data + y * from.down + x * from.across, from.across);
      }
    }
  }
};

template <class T>
void copy_row(std::byte* to, std::int64_t to_step, const std::byte* from, std::int64_t from_step, std::int64_t width) {
  constexpr std::int64_t size = sizeof(T);
  std::int64_t x = 0;
  if (to_step == size && from_step == 2 * size) {
    // Stops a vector early, as the last load reaches one element past the last one wanted.
    for (const hn::ScalableTag<T> tag; x + kVector / size < width; x += kVector / size) {
      reach(Branch::copy_every_second);
      const std::byte* pair = from + x * from_step;
      store_bytes(tag, hn::ConcatEven(tag, load_bytes(tag, pair + kVector), load_bytes(tag, pair)), to + x * size);
    }
  }
  _Pragma("GCC unroll 4") for (; x < width; ++x) std::memcpy(to + x * to_step, from + x * from_step, size);
}

template <class T>
void copy_elements(Plane to, Plane from, std::int64_t width, std::int64_t height) {
  constexpr std::int64_t size = sizeof(T);
  if (to.across == size && from.down == size && width >= Transposer<T>::kColumns && height >= Transposer<T>::kRows) {
    reach(Branch::copy_transposed);
    return (to.is_tile ? Transposer<T>::template copy<true> : Transposer<T>::template copy<false>)(to, from, width,
                                                                                                   height);
  }
  reach(Branch::copy_strided);
  if (width < std::min<std::int64_t>(height, 8)) {
    std::swap(to.across, to.down);
    std::swap(from.across, from.down);
    std::swap(width, height);
  }
  for (std::int64_t y = 0; y < height; ++y) {
    copy_row<T>(to.data + y * to.down, to.across, from.data + y * from.down, from.across, width);
  }
}

}  // namespace

void copy_block(Plane to, Plane from, std::int64_t width, std::int64_t height, int size) {
  if (height > 1 && to.down == size && (to.across != size || width == 1)) {
    return copy_block({to.data, to.down, to.across, to.is_tile}, {from.data, from.down, from.across, from.is_tile},
                      height, width, size);
  }
  if (to.across == size && from.across == size) {
    reach(Branch::copy_rows);
    for (std::int64_t y = 0; y < height; ++y) {
      move_bytes<kCopy>(to.data + y * to.down, from.data + y * from.down, width * size);
    }
  } else if (to.across == size && from.across == 0) {
    reach(Branch::copy_broadcast);
    for (std::int64_t y = 0; y < height; ++y) {
      std::uint64_t element = 0;
      move_under_two_pieces<kCopy, 8>(reinterpret_cast<std::byte*>(&element), from.data + y * from.down, size);
      move_bytes<kFill>(to.data + y * to.down, Pattern(element, size).bytes, width * size);
    }
  } else {
    with_word(size, [](auto word) { return &copy_elements<decltype(word)>; })(to, from, width, height);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::copy_block(Plane to, Plane from, std::int64_t width, std::int64_t height, int size) {
  SERRATE_DISPATCH(copy_block)(to, from, width, height, size);
}
#endif
