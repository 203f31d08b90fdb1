#pragma once

#include <cstdint>

#include <serrate/detail/tensor.hpp>

namespace serrate::detail {

// A column of any integer type. A uint64 above the range of int64 reads as negative.
struct Integers {
  const void* data;
  std::int64_t stride;
  DType dtype;

  template <class T>
  SERRATE_INLINE std::int64_t as(std::int64_t i) const {
    return static_cast<std::int64_t>(static_cast<const T*>(data)[i * stride]);
  }

  SERRATE_INLINE std::int64_t operator[](std::int64_t i) const {
    switch (dtype) {
    case DType::boolean: return as<std::uint8_t>(i) != 0 ? 1 : 0;
    case DType::i8: return as<std::int8_t>(i);
    case DType::i16: return as<std::int16_t>(i);
    case DType::u16: return as<std::uint16_t>(i);
    case DType::i32: return as<std::int32_t>(i);
    case DType::u32: return as<std::uint32_t>(i);
    case DType::i64:
    case DType::u64: return as<std::int64_t>(i);
    case DType::u8: return as<std::uint8_t>(i);
    case DType::f16:
    case DType::bf16:
    case DType::f32:
    case DType::f64: break;  // no integers
    }
    return 0;
  }
};

}  // namespace serrate::detail
