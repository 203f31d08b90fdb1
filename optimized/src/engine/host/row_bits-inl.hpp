// A bit for each row, and the numbers of the rows whose bits are set. Included once per target.
#if defined(SERRATE_ROW_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_ROW_BITS_INL
#undef SERRATE_ROW_BITS_INL
#else
#define SERRATE_ROW_BITS_INL
#endif

#include <array>
#include <bit>

#include "engine/core/branches.hpp"
#include "engine/host/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kWordRows = 64;

struct Words {
  const std::uint64_t* bits;
  const std::int64_t* kept_before;  // with an entry after the last word
};

// The positions of the set bits of each byte.
inline constexpr auto kSetBits = [] {
  std::array<std::array<std::int8_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned bits = byte, at = 0; bits != 0; bits &= bits - 1) {
      table[byte][at++] = static_cast<std::int8_t>(std::countr_zero(bits));
    }
  }
  return table;
}();

// Of a word's rows, with a byte for each.
HWY_INLINE std::uint64_t bits_of(const std::byte* flags) {
  std::uint64_t bits = 0;
  for (std::int64_t i = 0; i < kWordRows; i += kVector) {
    std::uint64_t part = 0;
    hn::StoreMaskBits(Bytes(), hn::Ne(load_bytes(Bytes(), flags + i), hn::Zero(Bytes())),
                      reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

inline void count_kept(const std::uint64_t* words, std::int64_t count, std::int64_t* kept_before) {
  kept_before[0] = 0;
  for (std::int64_t word = 0, kept = 0; word < count; ++word)
    kept_before[word + 1] = kept += __builtin_popcountll(words[word]);
}

// Each byte of a word stores eight rows, and the next one overwrites those that were not kept.
inline void write_rows(Words words, std::int64_t origin, std::int64_t* rows, std::int64_t first, std::int64_t last) {
  const std::int64_t writable = words.kept_before[last];
  for (std::int64_t word = first; word < last; ++word) {
    std::uint64_t bits = words.bits[word];
    std::int64_t at = words.kept_before[word];
    const std::int64_t row = origin + word * kWordRows;
    if (words.kept_before[word + 1] + 8 > writable || words.kept_before[word + 1] - at < 4) {
      for (; bits != 0; bits &= bits - 1) rows[at++] = row + std::countr_zero(bits);
      continue;
    }
    reach(Branch::filter_by_bytes);
    for (std::int64_t byte = 0; byte < 8; ++byte, bits >>= 8) {
      for (std::int64_t i = 0; i < 8; i += kLanesOf<std::int64_t>) {
        const auto positions = load_lanes<std::int64_t>(kSetBits[bits & 0xff].data() + i);
        store_lanes(hn::Add(positions, splat<std::int64_t>(row + 8 * byte)), rows + at + i);
      }
      at += __builtin_popcountll(bits & 0xff);
    }
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
