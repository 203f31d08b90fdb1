#pragma once

#include <cstdint>

#include <serrate/detail/macros.hpp>

namespace serrate {

/// IEEE binary16, two bytes on every back end. Conversion from float rounds to nearest, ties to even.
struct half {
  std::uint16_t bits;

  half() = default;

  SERRATE_INLINE explicit half(float value) {
#ifdef __CUDA_ARCH__
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
    const auto word = detail::bit_cast<std::uint32_t>(value);
    const std::uint32_t magnitude = word & 0x7fffffffU;
    std::uint32_t result = 0x7c00;
    if (magnitude > 0x7f800000U) {
      result = 0x7e00;
    } else if (magnitude < 0x38800000U) {
      // Floats just above 0.5 are spaced like subnormal halves, so this addition does the rounding.
      result = detail::bit_cast<std::uint32_t>(detail::bit_cast<float>(magnitude) + 0.5F) - 0x3f000000U;
    } else if (magnitude < 0x47800000U) {
      result = (magnitude - 0x38000000U + 0xfffU + ((magnitude >> 13) & 1U)) >> 13;
    }
    bits = static_cast<std::uint16_t>(result | ((word >> 16) & 0x8000U));
#endif
  }

  SERRATE_INLINE explicit operator float() const {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    const std::uint32_t magnitude = bits & 0x7fffU;
    std::uint32_t word = (magnitude << 13) + (magnitude >= 0x7c00U ? 0x70000000U : 0x38000000U);
    if (magnitude < 0x400U) word = detail::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
    return detail::bit_cast<float>(word | ((bits & 0x8000U) << 16));
#endif
  }
};

/// The upper two bytes of a float. Conversion from float rounds to nearest, ties to even.
struct bfloat16 {
  std::uint16_t bits;

  bfloat16() = default;

  SERRATE_INLINE explicit bfloat16(float value) {
    const auto word = detail::bit_cast<std::uint32_t>(value);
    const bool nan = (word & 0x7fffffffU) > 0x7f800000U;
    bits = static_cast<std::uint16_t>((nan ? word | 0x400000U : word + 0x7fffU + ((word >> 16) & 1U)) >> 16);
  }

  SERRATE_INLINE explicit operator float() const { return detail::bit_cast<float>(std::uint32_t{bits} << 16); }
};

}  // namespace serrate
