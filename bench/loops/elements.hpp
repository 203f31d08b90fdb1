#pragma once

// The loops' element types, and a choice between two elements.

#include <cstdint>
#include <type_traits>

#include "bench/operands.hpp"
#include "engine/core/dtypes.hpp"

namespace bench::loops {

// GCC 12 moves a comparison or a cast of a widened half back to the half, and then branches or calls a library.
#if __has_builtin(__builtin_assoc_barrier) && !defined(__CUDACC__)
#define LOOP_AS_WRITTEN(value) __builtin_assoc_barrier(value)
#else
#define LOOP_AS_WRITTEN(value) (value)
#endif

// Stored as the compiler's own type, and computed in float.
template <class Native>
struct NativeHalf {
  Native stored;

  NativeHalf() = default;
  explicit NativeHalf(float value) : stored(static_cast<Native>(value)) {}
  explicit operator float() const { return LOOP_AS_WRITTEN(static_cast<float>(stored)); }
};

// That needs a CPU that converts in one instruction. On a GPU serrate::half does so.
#if defined(__F16C__) && defined(__FLT16_MANT_DIG__) && !defined(__CUDACC__)
using Half = NativeHalf<_Float16>;
#elif defined(__aarch64__) && !defined(__CUDACC__)
using Half = NativeHalf<__fp16>;  // GCC 12 has no _Float16 for C++ there
#else
using Half = serrate::half;
#endif
using serrate::bfloat16;

template <class T>
using Computed = std::conditional_t<std::is_same_v<T, Half>, float, library::Computed<T>>;

template <class T>
using WordOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

// test ? yes : no, which the compiler cannot turn into a branch.
template <class T>
SERRATE_INLINE T blend(bool test, T yes, T no) {
  using Word = WordOf<T>;
  const auto a = library::bit_cast<Word>(yes), b = library::bit_cast<Word>(no);
  return library::bit_cast<T>(static_cast<Word>(b ^ ((a ^ b) & -static_cast<Word>(test))));
}

// Each of these calls `f` with a value of the type of `values`. The survey never draws bfloat16.
template <class F>
auto with_surveyed_floats(const Argument& values, const F& f) {
  return values.array.type == Type::f16 ? f(Half{}) : values.array.type == Type::f32 ? f(float{}) : f(double{});
}

template <class F>
auto with_surveyed_numbers(const Argument& values, const F& f) {
  if (is_floating(values.array.type)) return with_surveyed_floats(values, f);
  return values.array.type == Type::i32 ? f(std::int32_t{}) : f(std::int64_t{});
}

template <class F>
auto with_floats(const Argument& values, const F& f) {
  return values.array.type == Type::bf16 ? f(bfloat16{}) : with_surveyed_floats(values, f);
}

template <class F>
auto with_numbers(const Argument& values, const F& f) {
  return values.array.type == Type::bf16 ? f(bfloat16{}) : with_surveyed_numbers(values, f);
}

// For loops that only move elements. Not the wider integers, as a store of those might change an index.
template <class F>
auto with_words(const Argument& values, const F& f) {
  const int size = size_of(values.array.type);
  return size == 2 ? f(std::uint16_t{}) : size == 4 ? f(float{}) : f(double{});
}

}  // namespace bench::loops
