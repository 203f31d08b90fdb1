#pragma once

// From a run-time dtype to a C++ type: each calls `f` with a value of that type.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/tensor.hpp>
#include <serrate/half.hpp>

namespace serrate::detail {

// One byte of a mask. Any value but 0 is true.
enum class Flag : std::uint8_t {};

template <class T>
inline constexpr bool kIsShortFloat = std::is_same_v<T, half> || std::is_same_v<T, bfloat16>;

// The type that a formula computes in.
template <class T>
using Computed = std::conditional_t<kIsShortFloat<T>, float, T>;

constexpr DType computed(DType dtype) { return dtype == DType::f16 || dtype == DType::bf16 ? DType::f32 : dtype; }

const char* name_of(DType dtype);

template <class F>
auto with_Floating(DType dtype, F f) {
  switch (dtype) {
  case DType::f16: return f(half{});
  case DType::bf16: return f(bfloat16{});
  case DType::f32: return f(float{});
  default: return f(double{});
  }
}

template <class F>
auto with_Arithmetic(DType dtype, F f) {
  switch (dtype) {
  case DType::i32: return f(std::int32_t{});
  case DType::i64: return f(std::int64_t{});
  default: return with_Floating(dtype, f);
  }
}

template <class F>
auto with_any(DType dtype, F f) {
  switch (dtype) {
  case DType::boolean: return f(Flag{});
  case DType::i8: return f(std::int8_t{});
  case DType::u8: return f(std::uint8_t{});
  case DType::i16: return f(std::int16_t{});
  case DType::u16: return f(std::uint16_t{});
  case DType::u32: return f(std::uint32_t{});
  case DType::u64: return f(std::uint64_t{});
  default: return with_Arithmetic(dtype, f);
  }
}

// For ops that only move bits.
template <class F>
auto with_word(int size, F f) {
  switch (size) {
  case 1: return f(std::uint8_t{});
  case 2: return f(std::uint16_t{});
  case 4: return f(std::uint32_t{});
  default: return f(std::uint64_t{});
  }
}

}  // namespace serrate::detail
