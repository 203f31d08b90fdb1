#pragma once

// The teams sort elements as unsigned words of 32 or 64 bits, so that two kernels serve every dtype.

#include <cstddef>
#include <cstdint>
#include <limits>

#include "engine/device/elements.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

inline constexpr int kSortLanes = 256;
// One team sorts a list of up to this many rows.
inline constexpr int kMostShort = 1024;

template <class Word>
class WordKeys {
 public:
  explicit WordKeys(const Sorting& job)
      : size_(size_of(job.values.dtype)), is_floating_(is_floating(job.values.dtype)) {
    const DType dtype = job.values.dtype;
    sign_ = Word{1} << (8 * size_ - 1);
    all_ = sign_ | (sign_ - 1);
    const int fraction_bits = dtype == DType::f16 ? 10 : dtype == DType::bf16 ? 7 : dtype == DType::f32 ? 23 : 52;
    infinity_ = is_floating_ ? (sign_ - 1) >> fraction_bits << fraction_bits : all_;
    last_rising_ = is_floating_ ? sign_ - 1 : all_;
    flipped_sign_ = is_unsigned(dtype) ? 0 : sign_;
    reversal_ = job.descending ? all_ : 0;
  }

  // Keys rise as the elements are to be ordered. Both zeros have one key, and so have all NaNs.
  SERRATE_INLINE Word key(Word element) const {
    const Word of_number = element > last_rising_ ? 2 * sign_ - element : element ^ flipped_sign_;
    return ((element & (sign_ - 1)) > infinity_ ? all_ : of_number) ^ reversal_;
  }

  // The element that has a key, if only one has.
  SERRATE_INLINE bool find_element(Word key, Word& element) const {
    key ^= reversal_;
    element = is_floating_ && key < sign_ ? 2 * sign_ - key : key ^ flipped_sign_;
    return !is_floating_ || (key != sign_ && key != all_);
  }

  // Calls f with an unsigned integer of the elements' size.
  template <class F>
  SERRATE_INLINE void with_element(const F& f) const {
    if (sizeof(Word) == 8 || size_ == sizeof(Word)) return f(Word{});
    if (size_ == 2) return f(std::uint16_t{});
    f(std::uint8_t{});
  }

  SERRATE_INLINE Word load(const std::byte* from) const {
    Word element = 0;
    with_element([&](auto stored) { element = read<decltype(stored)>(from); });
    return element;
  }

  SERRATE_INLINE void store(std::byte* to, Word element) const {
    with_element([&](auto stored) { write(to, static_cast<decltype(stored)>(element)); });
  }

 private:
  int size_;
  bool is_floating_;
  Word sign_, all_;              // the top bit of an element, and all its bits
  Word infinity_, last_rising_;  // the largest magnitude, and the last word before the elements start to fall
  Word flipped_sign_, reversal_;
};

template <class F>
void with_key_word(const Sorting& job, const F& f) {
  if (size_of(job.values.dtype) == 8) return f(std::uint64_t{});
  f(std::uint32_t{});
}

// Writes the result that says where an element came from.
SERRATE_INLINE void put_position(const Sorting& job, std::int64_t to_row, std::int64_t list_begin,
                                 std::int64_t position) {
  job.out.put_index(to_row, job.result == Sorting::rows ? job.first_row + list_begin + position : position);
}

}  // namespace serrate::detail
