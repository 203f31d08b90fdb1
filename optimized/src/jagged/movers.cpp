#include "core/simd.hpp"

#include <algorithm>

#include "jagged/movers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "jagged/movers.cpp"
#include <hwy/foreach_target.h>

#include "host/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// Lists padded to at most this are moved as whole vectors whatever their lengths, as a mispredicted branch per list
// would cost more. What spills past a list's end is overwritten by the lists after it.
constexpr std::int64_t kShortBytes = 256;
// Whole vectors can also stream, which makes up for longer rows.
constexpr std::int64_t kShortStreamedBytes = 1024;

// A vector loaded at kShortStreamedBytes - n has its first n bytes set.
constexpr auto kMasks = [] {
  std::array<std::byte, 2 * kShortStreamedBytes> masks{};
  std::fill_n(masks.begin(), kShortStreamedBytes, std::byte{0xff});
  return masks;
}();

std::int64_t whole_vectors(std::int64_t bytes) { return (bytes + kVector - 1) / kVector * kVector; }

// Both return how many lists they moved. They stop where a whole vector would leave the memory that they may touch.
std::int64_t pad_short_lists(Window window, const std::byte* values, std::int64_t readable, const Pattern& pad,
                             Padded out, bool stream) {
  const std::int64_t width = out.step;
  stream &= width % kVector == 0 && bytes_to_line(out.data) % kVector == 0;
  const std::int64_t moved = whole_vectors(width);
  const std::int64_t count = window.count - (moved - 1) / width;
  const auto fill = load_bytes(Bytes(), pad.bytes);
  std::int64_t list = 0;
  for (std::int64_t begin = window.entries[0] * window.row_bytes;
       list < count && begin + window.from + moved <= readable; ++list) {
    const std::int64_t end = window.entries[list + 1] * window.row_bytes;
    const std::byte* mask =
        kMasks.data() + kShortStreamedBytes - std::clamp<std::int64_t>(end - begin - window.from, 0, width);
    std::int64_t i = 0;
    do {
      const auto padded = hn::BitwiseIfThenElse(load_bytes(Bytes(), mask + i),
                                                load_bytes(Bytes(), values + begin + window.from + i), fill);
      store_bytes(Bytes(), padded, out.data + list * width + i, stream);
    } while ((i += kVector) < moved);
    begin = end;
  }
  if (list > 0) reach(Branch::jagged_pad_short);
  return list;
}

std::int64_t pack_short_lists(Window window, Padded dense, const Pattern& zero, std::byte* out, std::int64_t origin) {
  const std::int64_t width = dense.step;
  const std::int64_t moved = whole_vectors(width);
  const std::int64_t count = window.count - (moved - 1) / width;
  const std::int64_t writable = window.entries[window.count] * window.row_bytes - origin;
  std::int64_t list = 0;
  for (std::int64_t begin = window.entries[0] * window.row_bytes - origin; list < count && begin + moved <= writable;
       ++list) {
    const std::int64_t end = window.entries[list + 1] * window.row_bytes - origin;
    std::int64_t i = 0;
    do {
      store_bytes(Bytes(), load_bytes(Bytes(), dense.data + list * width + i), out + begin + i);
    } while ((i += kVector) < moved);
    if (end - begin > width) [[unlikely]] {
      move_bytes<kFill>(out + begin + width, zero.bytes, end - begin - width);
    }
    begin = end;
  }
  if (list > 0) reach(Branch::jagged_pack_short);
  return list;
}

}  // namespace

void pad_lists(const Window& shared, const Operand& operand, std::int64_t readable, Padded out, bool stream) {
  const Window window = shared;  // a copy stays in registers across the stores
  const std::byte* values = operand.data;
  const Pattern pad(operand.scalar, operand.size);
  const bool is_short = window.to - window.from == out.step && out.step <= (stream ? kShortStreamedBytes : kShortBytes);
  for (std::int64_t list = is_short ? pad_short_lists(window, values, readable, pad, out, stream) : 0;
       list < window.count; ++list) {
    const std::int64_t begin = window.entries[list] * window.row_bytes;
    const std::int64_t end = window.entries[list + 1] * window.row_bytes;
    const std::int64_t kept = std::clamp(end - begin, window.from, window.to) - window.from;
    std::byte* to = out.data + list * out.step;
    if (kept > 0) move_bytes<kCopy>(to, values + begin + window.from, kept, stream);
    move_bytes<kFill>(to + kept, pad.bytes, window.to - window.from - kept, stream);
  }
}

void pack_lists(const Window& shared, Padded dense, std::int64_t held, std::byte* out, std::int64_t origin,
                bool stream) {
  const Window window = shared;
  const Pattern zero(0, 8);
  const bool whole =
      window.from == 0 && window.to >= (window.entries[window.count] - window.entries[0]) * window.row_bytes;
  const bool is_short = whole && held > 0 && held == dense.step && held <= kShortBytes;
  for (std::int64_t list = is_short ? pack_short_lists(window, dense, zero, out, origin) : 0; list < window.count;
       ++list) {
    const std::int64_t begin = window.entries[list] * window.row_bytes;
    const std::int64_t end = window.entries[list + 1] * window.row_bytes;
    const std::int64_t written = std::min(end - begin, window.to) - window.from;
    if (written <= 0) continue;
    const std::int64_t kept = std::clamp<std::int64_t>(held - window.from, 0, written);
    std::byte* to = out + (begin + window.from - origin);
    if (kept > 0) move_bytes<kCopy>(to, dense.data + list * dense.step, kept, stream);
    if (kept < written) move_bytes<kFill>(to + kept, zero.bytes, written - kept, stream);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void pad_lists(const Window& window, const Operand& values, std::int64_t readable, Padded out, bool stream) {
  SERRATE_DISPATCH(pad_lists)(window, values, readable, out, stream);
}

void pack_lists(const Window& window, Padded dense, std::int64_t held, std::byte* out, std::int64_t origin,
                bool stream) {
  SERRATE_DISPATCH(pack_lists)(window, dense, held, out, origin, stream);
}

}  // namespace serrate::detail
#endif
