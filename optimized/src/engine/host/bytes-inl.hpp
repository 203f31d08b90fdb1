// Copies and fills of exactly n bytes, inlined into the kernels that move many short runs. Included once per target.
#if defined(SERRATE_BYTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_BYTES_INL
#undef SERRATE_BYTES_INL
#else
#define SERRATE_BYTES_INL
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <hwy/highway.h>

#include "engine/core/branches.hpp"
#include "engine/host/copy_block.hpp"
#include "engine/host/stream.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::ScalableTag<std::uint8_t>;
inline constexpr std::int64_t kVector = HWY_MAX_BYTES;

template <class Tag>
HWY_INLINE hn::Vec<Tag> load_bytes(Tag tag, const std::byte* from) {
  return hn::LoadU(tag, reinterpret_cast<const hn::TFromD<Tag>*>(from));
}

template <class Tag>
HWY_INLINE void store_bytes(Tag tag, hn::Vec<Tag> vector, std::byte* to, bool stream = false) {
  if (stream) return hn::Stream(vector, tag, reinterpret_cast<hn::TFromD<Tag>*>(to));
  hn::StoreU(vector, tag, reinterpret_cast<hn::TFromD<Tag>*>(to));
}

// For a loop that takes kBytes at a time. Without it, vectors of a whole line get a quarter less of a Skylake's
// bandwidth than shorter ones.
template <std::int64_t kBytes>
HWY_INLINE void fetch_later_lines(const void* at) {
  for (std::int64_t line = 0; kVector == kLine && line < kBytes; line += kLine)
    prefetch(static_cast<const std::byte*>(at), kFetchedAhead + line);
}

// A vector of each column, from rows of up to 4 elements that lie end to end.
template <int kWidth, class Tag>
HWY_INLINE void load_interleaved(Tag tag, const hn::TFromD<Tag>* from, hn::Vec<Tag> (&columns)[4]) {
  if constexpr (kWidth == 1) columns[0] = hn::LoadU(tag, from);
  if constexpr (kWidth == 2) hn::LoadInterleaved2(tag, from, columns[0], columns[1]);
  if constexpr (kWidth == 3) hn::LoadInterleaved3(tag, from, columns[0], columns[1], columns[2]);
  if constexpr (kWidth == 4) hn::LoadInterleaved4(tag, from, columns[0], columns[1], columns[2], columns[3]);
}

// Blocks of 16 bytes that lie `step` apart.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const std::byte* from, [[maybe_unused]] std::int64_t step) {
  constexpr std::int64_t kBlocks = hn::MaxLanes(Tag()) * sizeof(hn::TFromD<Tag>) / 16;
  if constexpr (kBlocks == 1) {
    return load_bytes(tag, from);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, from + kBlocks / 2 * step, step), load_blocks(half, from, step));
  }
}

// A vector of each column, from 16 bytes of as many rows as there are lanes. Shuffles are cheapest inside 16 bytes.
template <class Tag, int kColumns>
HWY_INLINE void load_transposed(Tag tag, const std::byte* from, std::int64_t step, hn::Vec<Tag> (&columns)[kColumns]) {
  static_assert(kColumns * sizeof(hn::TFromD<Tag>) == 16);
  for (int i = 0; i < kColumns; ++i) columns[i] = load_blocks(tag, from + i * step, kColumns * step);
  _Pragma("GCC unroll 4") for (int done = 1; done < kColumns; done *= 2) {
    hn::Vec<Tag> mixed[kColumns];
    for (int i = 0; i < kColumns / 2; ++i) {
      mixed[2 * i] = hn::InterleaveLower(tag, columns[i], columns[i + kColumns / 2]);
      mixed[2 * i + 1] = hn::InterleaveUpper(tag, columns[i], columns[i + kColumns / 2]);
    }
    for (int i = 0; i < kColumns; ++i) columns[i] = mixed[i];
  }
}

// One element repeated to the length of a vector.
struct Pattern {
  alignas(kVector) std::byte bytes[kVector];

  HWY_INLINE Pattern(std::uint64_t element, int size) {
    const hn::ScalableTag<std::uint64_t> words;
    store_bytes(words, hn::Set(words, repeated(element, size)), bytes);
  }
};

// A fill is a copy whose source does not advance.
enum Motion : std::uint8_t { kFill, kCopy };

// Two overlapping pieces cover any length from one piece to two.
template <Motion motion, std::int64_t piece>
HWY_INLINE void move_under_two_pieces(std::byte* to, const std::byte* from, std::int64_t n) {
  if (n >= piece) {
    std::memcpy(to, from, piece);
    std::memcpy(to + n - piece, from + motion * (n - piece), piece);
  } else if constexpr (piece > 1) {
    move_under_two_pieces<motion, piece / 2>(to, from, n);
  }
}

template <Motion motion>
HWY_INLINE void move_bytes(std::byte* to, const std::byte* from, std::int64_t n) {
  if (n < kVector) return move_under_two_pieces<motion, kVector / 2>(to, from, n);
  std::int64_t i = 0;
  for (; i + 2 * kVector < n; i += 2 * kVector) {
    if (motion == kCopy) fetch_later_lines<2 * kVector>(from + i);
    fetch_later_lines<2 * kVector>(to + i);
    const auto first = load_bytes(Bytes(), from + motion * i);
    const auto second = load_bytes(Bytes(), from + motion * (i + kVector));
    store_bytes(Bytes(), first, to + i);
    store_bytes(Bytes(), second, to + i + kVector);
  }
  i = HWY_MIN(i, n - kVector);
  store_bytes(Bytes(), load_bytes(Bytes(), from + motion * i), to + i);
  store_bytes(Bytes(), load_bytes(Bytes(), from + motion * (n - kVector)), to + n - kVector);
}

template <Motion motion>
HWY_NOINLINE void stream_bytes(std::byte* to, const std::byte* from, std::int64_t n) {
  reach(Branch::bytes_streamed);
  std::int64_t i = bytes_to_line(to);
  move_bytes<motion>(to, from, i);
  for (const std::int64_t end = n - (n - i) % kLine; i < end; i += kVector) {
    if (motion == kCopy) fetch_later_lines<kVector>(from + i);
    store_bytes(Bytes(), load_bytes(Bytes(), from + motion * i), to + i, true);
  }
  move_bytes<motion>(to + i, from + motion * i, n - i);
}

template <Motion motion>
HWY_INLINE void move_bytes(std::byte* to, const std::byte* from, std::int64_t n, bool stream) {
  if (stream && is_worth_streaming(to, n)) return stream_bytes<motion>(to, from, n);
  move_bytes<motion>(to, from, n);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
