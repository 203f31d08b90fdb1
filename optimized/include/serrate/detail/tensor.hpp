#pragma once

// What is left of a call's arguments once their types are erased.

#include <cstddef>
#include <cstdint>

#include <serrate/detail/macros.hpp>

namespace serrate::detail {

inline constexpr int kMaxRank = 8;
inline constexpr int kMaxDepth = 5;

enum class DType : std::uint8_t { boolean, i8, u8, i16, u16, i32, u32, i64, u64, f16, bf16, f32, f64 };

// One hexadecimal digit per dtype, the first on the right.
SERRATE_HOST_DEVICE constexpr int size_of(DType dtype) {
  return static_cast<int>(0x8422'8844'2211'1 >> 4 * static_cast<int>(dtype) & 15);
}

constexpr bool is_floating(DType dtype) { return dtype >= DType::f16; }
constexpr bool is_short_float(DType dtype) { return dtype == DType::f16 || dtype == DType::bf16; }
// The type that a formula computes in.
constexpr DType computed(DType dtype) { return is_short_float(dtype) ? DType::f32 : dtype; }
constexpr bool is_index(DType dtype) { return dtype == DType::i32 || dtype == DType::i64; }
constexpr bool is_arithmetic(DType dtype) { return is_floating(dtype) || is_index(dtype); }
constexpr bool is_mask(DType dtype) { return dtype == DType::boolean || dtype == DType::u8; }

struct Tensor {
  std::byte* data;  // null for a scalar argument
  std::uint64_t scalar;
  DType dtype;
  int rank;
  std::int64_t extent[kMaxRank];
  std::int64_t stride[kMaxRank];  // in elements
  bool is_scalar = false;         // and not a View without memory
};

inline Tensor scalar_tensor(DType dtype, std::uint64_t bits) {
  Tensor tensor;
  tensor.data = nullptr;
  tensor.scalar = bits;
  tensor.dtype = dtype;
  tensor.rank = 0;
  tensor.is_scalar = true;
  return tensor;
}

// A Kokkos build has at most Serial, one parallel host space and one device space.
enum class Space : std::uint8_t { serial, host, device };

struct Exec {
  Space space;
  const void* instance;
};

// A column of int32 or int64.
struct Entries {
  const std::byte* data;
  std::int64_t step;  // in bytes
  bool wide;

  SERRATE_INLINE std::int64_t operator[](std::int64_t i) const {
    const void* entry = data + i * step;
    return wide ? *static_cast<const std::int64_t*>(entry) : *static_cast<const std::int32_t*>(entry);
  }

  // The entries as an array, or null unless they are contiguous int64.
  const std::int64_t* plain() const {
    return wide && step == sizeof(std::int64_t) ? reinterpret_cast<const std::int64_t*>(data) : nullptr;
  }
};

// One Offsets.
struct Level {
  Entries entries;
  std::int64_t size, first, last, max_length;
  bool on_host, on_device;
};

// The Offsets of nested lists, outermost first. A depth above kMaxDepth is kept so that the op can refuse it.
struct Levels {
  std::int64_t depth;
  Level level[kMaxDepth];
};

}  // namespace serrate::detail
