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
constexpr bool is_integer(DType dtype) { return dtype != DType::boolean && !is_floating(dtype); }
constexpr bool is_unsigned(DType dtype) {
  return dtype == DType::u8 || dtype == DType::u16 || dtype == DType::u32 || dtype == DType::u64;
}
// What offsets may be, and what kernels read indices as.
constexpr bool is_index(DType dtype) { return dtype >= DType::i32 && dtype <= DType::u64; }
constexpr bool is_arithmetic(DType dtype) { return is_floating(dtype) || dtype == DType::i32 || dtype == DType::i64; }
constexpr bool is_mask(DType dtype) { return dtype == DType::boolean || dtype == DType::u8; }

struct Tensor {
  std::byte* data;  // null for a scalar argument
  std::uint64_t scalar;
  DType dtype;
  int rank;
  std::int64_t extent[kMaxRank];
  std::int64_t stride[kMaxRank];  // in units of the dtype
  bool is_scalar = false;         // and not a View without memory
  int words = 1;                  // an element of a type that Serrate only moves is that many of the dtype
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

// That word of each element.
inline Tensor one_word(Tensor tensor, int i) {
  if (tensor.data != nullptr) tensor.data += std::ptrdiff_t{i} * size_of(tensor.dtype);
  tensor.words = 1;
  return tensor;
}

// A Kokkos build has at most Serial, one parallel host space and one device space.
enum class Space : std::uint8_t { serial, host, device };

struct Exec {
  Space space;
  const void* instance;
};

// A column of 32- or 64-bit integers. A uint64 above the range of int64 reads as negative.
struct Entries {
  const std::byte* data;
  std::int64_t step;  // in bytes
  bool wide;
  bool is_unsigned = false;

  SERRATE_INLINE std::int64_t operator[](std::int64_t i) const {
    const void* entry = data + i * step;
    if (wide) return *static_cast<const std::int64_t*>(entry);
    const std::int64_t narrow = *static_cast<const std::int32_t*>(entry);
    return is_unsigned ? narrow & 0xffffffff : narrow;
  }

  // Quicker, for an entry that is known not to be negative, as checked offsets are.
  SERRATE_INLINE std::int64_t nonnegative(std::int64_t i) const {
    const void* entry = data + i * step;
    return wide ? *static_cast<const std::int64_t*>(entry) : *static_cast<const std::uint32_t*>(entry);
  }

  DType dtype() const {
    return wide ? (is_unsigned ? DType::u64 : DType::i64) : (is_unsigned ? DType::u32 : DType::i32);
  }

  // The entries as an array, or null unless they are contiguous and have 64 bits.
  const std::int64_t* plain() const {
    return wide && step == sizeof(std::int64_t) ? reinterpret_cast<const std::int64_t*>(data) : nullptr;
  }

  // The same for 32 bits. They are read as unsigned, so they must not be negative.
  const std::uint32_t* plain_narrow() const {
    return !wide && step == sizeof(std::uint32_t) ? reinterpret_cast<const std::uint32_t*>(data) : nullptr;
  }
};

inline constexpr std::int64_t kAnyRows = -1;

// One Offsets. The default one has no lists, and its entries have no data.
struct Level {
  Entries entries;
  std::int64_t size, first, last, max_length;
  bool on_host, on_device;
  bool is_checked_whole = false;  // in every call on the host, and not only at its ends
  std::int64_t rows = kAnyRows;   // that each input must have
};

inline constexpr Level kNoLists = {.entries = {.data = nullptr, .step = sizeof(std::int64_t), .wide = true},
                                   .size = 0,
                                   .first = 0,
                                   .last = 0,
                                   .max_length = 0,
                                   .on_host = true,
                                   .on_device = true};

// The Offsets of nested lists, outermost first. A depth above kMaxDepth is kept so that the op can refuse it.
struct Levels {
  std::int64_t depth;
  Level level[kMaxDepth];
};

}  // namespace serrate::detail
