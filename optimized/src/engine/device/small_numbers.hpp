#pragma once

// Arithmetic on the numbers of lanes and of places in a tile.

#include <cstdint>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

// Device code cannot call std::min and std::max.
template <class T>
SERRATE_INLINE T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SERRATE_INLINE T greater(T a, T b) {
  return a < b ? b : a;
}

// For numbers that are not negative.
template <class T>
SERRATE_HOST_DEVICE constexpr T parts_of(T count, T each) {
  return (count + each - 1) / each;
}

SERRATE_INLINE int count_bits(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

// There must be one.
SERRATE_INLINE int lowest_bit(unsigned bits) { return count_bits(~bits & (bits - 1)); }

// For a place of less than 32.
SERRATE_INLINE unsigned bits_below(int place) { return (1U << place) - 1; }

// The last of `count` offsets that is at most `place`. The first must be.
SERRATE_INLINE int last_at_most_in(const std::uint16_t* offsets, int count, int place) {
  int low = 0;
  while (count > 1) {
    const int skipped = count >> 1;
    low += offsets[low + skipped] <= place ? skipped : 0;
    count -= skipped;
  }
  return low;
}

// Divides numbers below 4096 by one of at most 256.
class SmallDivisor {
 public:
  SmallDivisor() = default;
  explicit SmallDivisor(int divisor) : divisor_(divisor), inverse_((1U << kShift) / divisor + 1) {}

  SERRATE_INLINE int value() const { return divisor_; }

  // By kTimes the divisor.
  template <unsigned kTimes = 1>
  SERRATE_INLINE int divide(int n) const {
    return static_cast<int>(static_cast<unsigned>(n) * inverse_ / (kTimes << kShift));
  }

 private:
  static constexpr int kShift = 20;

  int divisor_ = 1;
  unsigned inverse_ = (1U << kShift) + 1;
};

}  // namespace serrate::detail
