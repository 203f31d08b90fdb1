#pragma once

// From a run-time dtype to a C++ type: each calls `f` with a value of that type.

#include <cstdint>
#include <type_traits>

#include <serrate/detail/tensor.hpp>
#include <serrate/half.hpp>

#include "engine/core/invariant.hpp"

namespace serrate::detail {

// One byte of a mask. Any value but 0 is true.
enum class Flag : std::uint8_t {};

template <class T>
inline constexpr bool kIsShortFloat = std::is_same_v<T, half> || std::is_same_v<T, bfloat16>;

// The type that a formula computes in.
template <class T>
using Computed = std::conditional_t<kIsShortFloat<T>, float, T>;

const char* name_of(DType dtype);

// Everything that one compiled elementwise kernel is made of.
template <class Formula, class Out, class... In>
struct Signature {};

template <class F>
auto with_Floating(DType dtype, F f) {
  if (dtype == DType::f16) return f(half{});
  if (dtype == DType::bf16) return f(bfloat16{});
  if (dtype == DType::f32) return f(float{});
  invariant(dtype == DType::f64, "the header let only the op's dtypes through");
  return f(double{});
}

template <class F>
auto with_ShortFloat(DType dtype, F f) {
  invariant(is_short_float(dtype), "the dtype is half or bfloat16");
  return dtype == DType::f16 ? f(half{}) : f(bfloat16{});
}

template <class F>
auto with_Arithmetic(DType dtype, F f) {
  if (dtype == DType::i32) return f(std::int32_t{});
  if (dtype == DType::i64) return f(std::int64_t{});
  return with_Floating(dtype, f);
}

// The types that vectors compute in.
template <class F>
auto with_lanes(DType dtype, F f) {
  if (is_floating(dtype)) return dtype == DType::f64 ? f(double{}) : f(float{});
  return size_of(dtype) == 8 ? f(std::int64_t{}) : f(std::int32_t{});
}

template <class F>
auto with_any(DType dtype, F f) {
  switch (dtype) {
  case DType::boolean: return f(Flag{});
  case DType::i8: return f(std::int8_t{});
  case DType::u8: return f(std::uint8_t{});
  case DType::i16: return f(std::int16_t{});
  case DType::u16: return f(std::uint16_t{});
  case DType::i32: return f(std::int32_t{});
  case DType::u32: return f(std::uint32_t{});
  case DType::i64: return f(std::int64_t{});
  case DType::u64: return f(std::uint64_t{});
  case DType::f16: return f(half{});
  case DType::bf16: return f(bfloat16{});
  case DType::f32: return f(float{});
  case DType::f64: return f(double{});
  }
  unreachable();
}

// For ops that only move bits.
template <class F>
auto with_word(int size, F f) {
  if (size == 1) return f(std::uint8_t{});
  if (size == 2) return f(std::uint16_t{});
  if (size == 4) return f(std::uint32_t{});
  invariant(size == 8, "an element has 1, 2, 4 or 8 bytes");
  return f(std::uint64_t{});
}

}  // namespace serrate::detail
