#pragma once

#include <bit>
#include <cstdint>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

// Division by a number known before the launch, as one multiplication (Granlund and Montgomery, 1994).
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(std::int64_t divisor)
      : divisor_(divisor), shift_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor - 1)))) {
    const auto wide = static_cast<Wide>(divisor);
    magic_ = static_cast<std::uint64_t>((((Wide{1} << shift_) - wide) << 64) / wide) + 1;
  }

  std::int64_t value() const { return divisor_; }

  // Returns the quotient, and leaves the remainder in n, which is not negative.
  SERRATE_INLINE std::int64_t split(std::int64_t& n) const {
    const auto number = static_cast<std::uint64_t>(n);
    const auto high = static_cast<std::uint64_t>(static_cast<Wide>(number) * magic_ >> 64);
    const auto quotient = static_cast<std::int64_t>((high + number) >> shift_);
    n -= quotient * divisor_;
    return quotient;
  }

 private:
  using Wide = __uint128_t;

  std::int64_t divisor_ = 1;
  std::uint64_t magic_ = 1;
  int shift_ = 0;
};

}  // namespace serrate::detail
