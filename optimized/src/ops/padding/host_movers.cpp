#include "engine/core/simd.hpp"

#include <algorithm>

#include "ops/padding/host_movers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/padding/host_movers.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bytes-inl.hpp"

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

const std::byte* first_bytes_set(std::int64_t count) { return kMasks.data() + kShortStreamedBytes - count; }

// Both move lists from `list` on, and return the first that they left: one where a whole vector would leave the memory
// that they may touch.
template <bool kShifted>
std::int64_t pad_short_lists(Window window, std::int64_t list, const std::byte* values, std::int64_t readable,
                             const Pattern& pad, Padded out, bool stream) {
  const std::int64_t width = out.step;
  stream &= width % kVector == 0 && bytes_to_line(out.data) % kVector == 0;
  const std::int64_t moved = whole_vectors(width);
  const std::int64_t count = window.count - (moved - 1) / width;
  const auto fill = load_bytes(Bytes(), pad.bytes);
  const std::int64_t first = list;
  for (std::int64_t begin = window.start(list); list < count; ++list) {
    const std::int64_t end = window.start(list + 1);
    const std::int64_t source = begin + window.from + (kShifted ? window.shift(end - begin) : 0);
    if (source + moved > readable) break;
    const std::byte* before_end = first_bytes_set(std::clamp<std::int64_t>(end - source, 0, width));
    const std::byte* before_begin = first_bytes_set(std::clamp<std::int64_t>(begin - source, 0, width));
    std::int64_t i = 0;
    do {
      auto inside = load_bytes(Bytes(), before_end + i);
      if constexpr (kShifted) inside = hn::AndNot(load_bytes(Bytes(), before_begin + i), inside);
      const auto padded = hn::BitwiseIfThenElse(inside, load_bytes(Bytes(), values + source + i), fill);
      store_bytes(Bytes(), padded, out.data + list * width + i, stream);
    } while ((i += kVector) < moved);
    begin = end;
  }
  if (list > first) reach(Branch::jagged_pad_short);
  return list;
}

template <bool kShifted>
HWY_NOINLINE std::int64_t pack_short_lists(Window window, Padded dense, const Pattern& zero, std::byte* out) {
  const std::int64_t width = dense.step;
  const std::int64_t moved = whole_vectors(width);
  // Padding on the left moves a load up to one padded list on.
  const std::int64_t count = window.count - (moved - 1) / width - (kShifted ? 1 : 0);
  const std::int64_t writable = window.start(window.count);
  std::int64_t list = 0;
  for (std::int64_t begin = window.start(0); list < count && begin + moved <= writable; ++list) {
    const std::int64_t end = window.start(list + 1);
    const std::int64_t shift = kShifted ? window.shift(end - begin) : 0;
    const std::int64_t target = begin + std::max<std::int64_t>(shift, 0);
    if (kShifted && target + moved > writable) break;
    const std::byte* source = dense.data + list * width - std::min<std::int64_t>(shift, 0);
    std::int64_t i = 0;
    do {
      store_bytes(Bytes(), load_bytes(Bytes(), source + i), out + target + i);
    } while ((i += kVector) < moved);
    if (end - begin > width) [[unlikely]] {
      move_bytes<kFill>(out + begin + (shift > 0 ? 0 : width), zero.bytes, end - begin - width);
    }
    begin = end;
  }
  if (list > 0) reach(Branch::jagged_pack_short);
  return list;
}

template <bool kShifted>
HWY_INLINE void pad_one(const Window& window, std::int64_t list, const std::byte* values, const Pattern& pad,
                        Padded out, bool stream) {
  const std::int64_t begin = window.start(list);
  const std::int64_t end = window.start(list + 1);
  const std::int64_t shift = kShifted ? window.shift(end - begin) : 0;
  const std::int64_t first = kShifted ? std::clamp(-shift, window.from, window.to) : window.from;
  const std::int64_t last = std::clamp(end - begin - shift, window.from, window.to);
  std::byte* to = out.data + list * out.step;
  if (first > window.from) move_bytes<kFill>(to, pad.bytes, first - window.from, stream);
  if (last > first) move_bytes<kCopy>(to + (first - window.from), values + begin + shift + first, last - first, stream);
  move_bytes<kFill>(to + (last - window.from), pad.bytes, window.to - last, stream);
}

template <bool kShifted>
HWY_NOINLINE void pad_each(const Window& shared, const Operand& operand, std::int64_t readable, Padded out,
                           bool stream) {
  const Window window = shared;  // a copy stays in registers across the stores
  const std::byte* values = operand.data;
  const Pattern pad(operand.scalar, operand.size);
  const bool is_short = window.to - window.from == out.step && out.step <= (stream ? kShortStreamedBytes : kShortBytes);
  std::int64_t list = 0;
  if (is_short) {
    // With padding on the left, the first lists' vectors would start before their rows.
    while (kShifted && list < window.count && window.start(list) - window.start(0) < window.padded_bytes)
      pad_one<kShifted>(window, list++, values, pad, out, stream);
    list = pad_short_lists<kShifted>(window, list, values, readable, pad, out, stream);
  }
  for (; list < window.count; ++list) pad_one<kShifted>(window, list, values, pad, out, stream);
}

template <bool kShifted>
void pack_each(const Window window, Padded dense, std::int64_t held, std::byte* out, bool stream) {
  const Pattern zero(0, 8);
  const bool whole = window.from == 0 && window.to >= window.start(window.count) - window.start(0);
  const bool is_short = whole && held > 0 && held == dense.step && held <= kShortBytes && !window.is_mostly_empty(held);
  for (std::int64_t list = is_short ? pack_short_lists<kShifted>(window, dense, zero, out) : 0; list < window.count;
       ++list) {
    const std::int64_t begin = window.start(list);
    const std::int64_t end = window.start(list + 1);
    const std::int64_t written = std::min(end - begin, window.to) - window.from;
    if (written <= 0) continue;
    const std::int64_t shift = kShifted ? window.shift(end - begin) : 0;
    const std::int64_t first = kShifted ? std::clamp<std::int64_t>(shift - window.from, 0, written) : 0;
    const std::int64_t last = std::clamp<std::int64_t>(held + shift - window.from, 0, written);
    std::byte* to = out + (begin + window.from);
    if (first > 0) move_bytes<kFill>(to, zero.bytes, first, stream);
    if (last > first)
      move_bytes<kCopy>(to + first, dense.data + (list * dense.step + first - shift), last - first, stream);
    if (last < written) move_bytes<kFill>(to + last, zero.bytes, written - last, stream);
  }
}

}  // namespace

void pad_lists(const Window& window, const Operand& values, std::int64_t readable, Padded out, bool stream) {
  if (is_shifted(window.options)) return pad_each<true>(window, values, readable, out, stream);
  pad_each<false>(window, values, readable, out, stream);
}

void pack_lists(const Window& window, Padded dense, std::int64_t held, std::byte* out, bool stream) {
  if (is_shifted(window.options)) return pack_each<true>(window, dense, held, out, stream);
  pack_each<false>(window, dense, held, out, stream);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void pad_lists(const Window& window, const Operand& values, std::int64_t readable, Padded out, bool stream) {
  SERRATE_DISPATCH(pad_lists)(window, values, readable, out, stream);
}

void pack_lists(const Window& window, Padded dense, std::int64_t held, std::byte* out, bool stream) {
  SERRATE_DISPATCH(pack_lists)(window, dense, held, out, stream);
}

}  // namespace serrate::detail
#endif
