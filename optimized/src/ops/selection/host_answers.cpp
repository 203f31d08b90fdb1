// Packs the answers of the user's test into bits.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include <serrate/detail/plan.hpp>

namespace serrate::detail {
namespace {

static_assert(std::endian::native == std::endian::little, "the first bool must be a word's lowest byte");

std::uint64_t bits_of(const bool* flags, std::int64_t count) {
  // The product gathers the lowest bit of each byte in its highest byte.
  constexpr std::uint64_t kGathering = 0x0102'0408'1020'4080;
  std::uint64_t bits = 0;
  std::int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, flags + i, 8);
    bits |= bytes * kGathering >> 56 << i;
  }
  for (; i < count; ++i) bits |= std::uint64_t{flags[i]} << i;
  return bits;
}

}  // namespace

void record_answers(Answers answers, std::int64_t row, const bool* is_kept, std::int64_t count) {
  constexpr std::int64_t kWordRows = Answers::kWordRows;
  for (std::int64_t bit = row - answers.first_row, end = bit + count, taken = 0; bit < end;
       bit += taken, is_kept += taken) {
    std::uint64_t& word = answers.words[bit / kWordRows];
    taken = std::min(kWordRows - bit % kWordRows, end - bit);
    if (taken == kWordRows) {
      word = bits_of(is_kept, kWordRows);
    } else {
      // Another thread may have the rest of the word.
      std::atomic_ref(word).fetch_or(bits_of(is_kept, taken) << bit % kWordRows, std::memory_order_relaxed);
    }
  }
}

}  // namespace serrate::detail
