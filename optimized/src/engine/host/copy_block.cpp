#include "engine/core/simd.hpp"

#include <algorithm>
#include <utility>

#include "engine/core/dtypes.hpp"
#include "engine/host/copy_block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/copy_block.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// Transposes in tiles of 16 by 32 bytes.
template <class T>
struct Transposer {
  using Tag = hn::CappedTag<T, 32 / sizeof(T)>;
  static constexpr int kRows = 16 / sizeof(T);
  static constexpr int kColumns = hn::MaxLanes(Tag());

  // to(row, column) = from(column, row), where both have contiguous rows.
  static HWY_INLINE void tile(std::byte* to, std::int64_t to_step, const std::byte* from, std::int64_t from_step) {
    const Tag tag;
    hn::Vec<Tag> rows[kRows];
    load_transposed(tag, from, from_step, rows);
    for (int i = 0; i < kRows; ++i) store_bytes(tag, rows[i], to + i * to_step);
  }

  // Follows the rows of the side that is not in the cache, and fetches those of a later band meanwhile. The last
  // tile of each direction steps back to overlap the one before.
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
      std::int64_t ahead = band * pitch + std::max(2 * kBand * pitch, kFetchedAhead);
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

// Rows of 2 to 4 elements that lie end to end, to or from a vector per column.
template <class T, int kWidth>
struct Interleaver {
  using V = hn::Vec<hn::ScalableTag<T>>;
  static constexpr std::int64_t kLanes = kVector / sizeof(T);

  // Writes the first kColumns columns, `pitch` bytes apart, for a multiple of the lanes.
  template <int kColumns>
  static HWY_NOINLINE void split(std::byte* to, std::int64_t pitch, const std::byte* from, std::int64_t rows) {
    const hn::ScalableTag<T> tag;
    for (const std::byte* end = to + rows * sizeof(T); to < end; to += kVector, from += kWidth * kVector) {
      fetch_later_lines<kWidth * kVector>(from);
      V columns[4];
      load_interleaved<kWidth>(tag, reinterpret_cast<const T*>(from), columns);
      for (int c = 0; c < kColumns; ++c) store_bytes(tag, columns[c], to + c * pitch);
    }
  }

  static HWY_NOINLINE void join(std::byte* to, const std::byte* from, std::int64_t pitch, std::int64_t rows) {
    const hn::ScalableTag<T> tag;
    for (const std::byte* end = from + rows * sizeof(T); from < end; from += kVector, to += kWidth * kVector) {
      const auto column = [&](int c) HWY_ATTR { return load_bytes(tag, from + c * pitch); };
      fetch_later_lines<kWidth * kVector>(to);
      for (int c = 0; c < kWidth; ++c) fetch_later_lines<kVector>(from + c * pitch);
      T* out = reinterpret_cast<T*>(to);
      if constexpr (kWidth == 2) hn::StoreInterleaved2(column(0), column(1), tag, out);
      if constexpr (kWidth == 3) hn::StoreInterleaved3(column(0), column(1), column(2), tag, out);
      if constexpr (kWidth == 4) hn::StoreInterleaved4(column(0), column(1), column(2), column(3), tag, out);
    }
  }
};

template <class T, class F>
HWY_INLINE void with_interleaver(std::int64_t width, const F& f) {
  if (width == 2) return f(Interleaver<T, 2>(), std::integral_constant<int, 2>());
  if (width == 3) return f(Interleaver<T, 3>(), std::integral_constant<int, 3>());
  f(Interleaver<T, 4>(), std::integral_constant<int, 4>());
}

template <class T>
void copy_row(std::byte* to, std::int64_t to_step, const std::byte* from, std::int64_t from_step, std::int64_t width) {
  constexpr std::int64_t size = sizeof(T);
  std::int64_t x = 0;
  if (to_step == size && from_step > size && from_step <= 4 * size && width > kVector / size) {
    reach(Branch::copy_every_few);
    // Leaves the last element, as the loads reach past the last one wanted. The vector before it steps back.
    constexpr std::int64_t kLanes = kVector / size;
    x = width - 1;
    with_interleaver<T>(from_step / size, [=]<class Rows>(Rows, int) {
      Rows::template split<1>(to, 0, from, x & -kLanes);
      Rows::template split<1>(to + (x - kLanes) * size, 0, from + (x - kLanes) * from_step, kLanes);
    });
  }
  _Pragma("GCC unroll 4") for (; x < width; ++x) std::memcpy(to + x * to_step, from + x * from_step, size);
}

// Copies whole vectors of rows, if they are narrow, and packed on one side and contiguous down on the other. Returns
// how many rows that was.
template <class T>
HWY_INLINE std::int64_t copy_narrow_rows(Plane to, Plane from, std::int64_t width, std::int64_t height) {
  constexpr std::int64_t size = sizeof(T);
  const std::int64_t rows = height & -(kVector / size);
  const auto is_packed = [=](Plane plane) { return plane.across == size && plane.down == width * size; };
  if (width < 2 || width > 4 || rows == 0) return 0;
  if (is_packed(to) && from.down == size) {
    reach(Branch::copy_interleaved);
    with_interleaver<T>(width, [=]<class Rows>(Rows, int) { Rows::join(to.data, from.data, from.across, rows); });
    return rows;
  }
  if (!is_packed(from) || to.down != size) return 0;
  reach(Branch::copy_deinterleaved);
  with_interleaver<T>(width, [=]<class Rows, class Width>(Rows, Width) {
    Rows::template split<Width::value>(to.data, to.across, from.data, rows);
  });
  return rows;
}

// Each row is one element again and again. What a short row spills is overwritten by the next.
template <class T>
void broadcast_rows(Plane to, Plane from, std::int64_t width, std::int64_t height) {
  reach(Branch::copy_broadcast);
  const hn::ScalableTag<T> tag;
  const std::int64_t bytes = width * std::int64_t{sizeof(T)};
  const std::int64_t writable = to.down == bytes ? height * bytes : 0;
  for (std::int64_t y = 0; y < height; ++y) {
    const T element = *reinterpret_cast<const T*>(from.data + y * from.down);
    std::byte* row = to.data + y * to.down;
    if (bytes < kVector && y * bytes + kVector > writable) {
      hn::StoreN(hn::Set(tag, element), tag, reinterpret_cast<T*>(row), width);
      continue;
    }
    for (std::int64_t i = 0; i + kVector < bytes; i += kVector) store_bytes(tag, hn::Set(tag, element), row + i);
    store_bytes(tag, hn::Set(tag, element), row + HWY_MAX(bytes - kVector, 0));
  }
}

template <class T>
void copy_elements(const Plane& target, const Plane& source, std::int64_t width, std::int64_t height) {
  Plane to = target, from = source;
  constexpr std::int64_t size = sizeof(T);
  if (const std::int64_t rows = copy_narrow_rows<T>(to, from, width, height); rows > 0) {
    to = from_corner(to, 0, rows);
    from = from_corner(from, 0, rows);
    height -= rows;
  } else if (const std::int64_t columns = copy_narrow_rows<T>(transposed(to), transposed(from), height, width)) {
    to = from_corner(to, columns, 0);
    from = from_corner(from, columns, 0);
    width -= columns;
  }
  if (width == 0 || height == 0) return;
  if (to.across == size && from.across == 0) return broadcast_rows<T>(to, from, width, height);
  if (to.across == size && from.down == size && width >= Transposer<T>::kColumns && height >= Transposer<T>::kRows) {
    reach(Branch::copy_transposed);
    return (to.is_tile ? Transposer<T>::template copy<true> : Transposer<T>::template copy<false>)(to, from, width,
                                                                                                   height);
  }
  reach(Branch::copy_strided);
  if (width < std::min<std::int64_t>(height, 8)) {
    to = transposed(to);
    from = transposed(from);
    std::swap(width, height);
  }
  for (std::int64_t y = 0; y < height; ++y) {
    copy_row<T>(to.data + y * to.down, to.across, from.data + y * from.down, from.across, width);
  }
}

}  // namespace

void copy_block(const Plane& to, const Plane& from, std::int64_t width, std::int64_t height, int size) {
  if (width == 0 || height == 0) return;
  if (height > 1 && to.down == size && (to.across != size || width == 1))
    return HWY_NAMESPACE::copy_block(transposed(to), transposed(from), height, width, size);
  if (to.across == size && from.across == size) {
    reach(Branch::copy_rows);
    for (std::int64_t y = 0; y < height; ++y) {
      move_bytes<kCopy>(to.data + y * to.down, from.data + y * from.down, width * size);
    }
  } else {
    with_word(size, [](auto word) { return &copy_elements<decltype(word)>; })(to, from, width, height);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::copy_block(const Plane& to, const Plane& from, std::int64_t width, std::int64_t height,
                                 int size) {
  SERRATE_DISPATCH(copy_block)(to, from, width, height, size);
}
#endif
