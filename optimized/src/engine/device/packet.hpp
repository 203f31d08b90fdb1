#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "engine/core/branches.hpp"
#include "engine/core/loop.hpp"

namespace serrate::detail {

// Whole words, so that the compiler moves a packet with one instruction whatever its element type.
template <std::size_t Bytes>
struct alignas(Bytes) Words {
  std::conditional_t<Bytes == 2, std::uint16_t, std::uint32_t> word[(Bytes + 3) / 4];
};

// A few consecutive elements of one operand, in registers.
template <class T, int N>
struct Packet {
  static constexpr unsigned kAllLanes = (1U << N) - 1;
  using Wide = Words<sizeof(T) * N>;

  T lane[N];

  static SERRATE_INLINE T element(const Operand& operand, std::int64_t offset) {
    return *reinterpret_cast<const T*>(operand.data + offset);
  }

  static SERRATE_INLINE T scalar(const Operand& operand) {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &operand.scalar, sizeof(T));
    return value;
  }

  static SERRATE_INLINE bool is_wide(const Operand& operand, std::int64_t offset, std::int64_t stride, unsigned lanes) {
    const auto address = reinterpret_cast<std::uintptr_t>(operand.data) + static_cast<std::uintptr_t>(offset);
    const bool wide = lanes == kAllLanes && stride == sizeof(T) && address % sizeof(Wide) == 0;
    reach(wide ? Branch::packet_wide : Branch::packet_partial);
    return wide;
  }

  // Lanes that are not asked for, and all lanes of a scalar operand, get the operand's scalar.
  SERRATE_INLINE void load(const Operand& operand, std::int64_t offset, std::int64_t stride, unsigned lanes) {
    if (operand.data == nullptr) lanes = 0;
    if (is_wide(operand, offset, stride, lanes)) {
      const Wide words = *reinterpret_cast<const Wide*>(operand.data + offset);
      *this = bit_cast<Packet>(words);
      return;
    }
    SERRATE_UNROLL
    for (int i = 0; i < N; ++i)
      lane[i] = (lanes >> i & 1U) != 0 ? element(operand, offset + i * stride) : scalar(operand);
  }

  SERRATE_INLINE void store(const Operand& operand, std::int64_t offset, std::int64_t stride, unsigned lanes) const {
    if (is_wide(operand, offset, stride, lanes)) {
      *reinterpret_cast<Wide*>(operand.data + offset) = bit_cast<Wide>(*this);
      return;
    }
    SERRATE_UNROLL
    for (int i = 0; i < N; ++i) {
      if ((lanes >> i & 1U) != 0) *reinterpret_cast<T*>(operand.data + (offset + i * stride)) = lane[i];
    }
  }
};

}  // namespace serrate::detail
