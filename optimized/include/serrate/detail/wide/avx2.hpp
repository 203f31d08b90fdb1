#pragma once

// What vector extensions cannot say, or what -ffast-math would change, on AVX2. It is assembly because the intrinsics'
// header doubles the time to compile a small file, and because a compiler may replace an intrinsic by an estimate.

#include <serrate/detail/wide/target.hpp>

namespace serrate::detail::wide::native {

// The compiler no longer knows how the value came about, so it can neither fuse nor reorder across this.
template <class P>
SERRATE_WIDE_INLINE P fenced(P value) {
  asm("" : "+x"(value));
  return value;
}

#define SERRATE_ROW(name, T, instruction, rest, ...)                     \
  SERRATE_WIDE_INLINE Part<T> name(Part<T> a) {                          \
    Part<T> result;                                                      \
    asm(instruction " " rest : "=x"(result) : "x"(a), "i"(__VA_ARGS__)); \
    return result;                                                       \
  }
#define SERRATE_ROUNDING(name, mode)                                    \
  SERRATE_ROW(name, float, "vroundps", "{%2, %1, %0|%0, %1, %2}", mode) \
  SERRATE_ROW(name, double, "vroundpd", "{%2, %1, %0|%0, %1, %2}", mode)
SERRATE_ROUNDING(round, 8)
SERRATE_ROUNDING(floor, 9)
SERRATE_ROUNDING(ceil, 10)
SERRATE_ROUNDING(trunc, 11)
SERRATE_ROW(sqrt, float, "vsqrtps", "{%1, %0|%0, %1}", 0)
SERRATE_ROW(sqrt, double, "vsqrtpd", "{%1, %0|%0, %1}", 0)
#undef SERRATE_ROUNDING
#undef SERRATE_ROW

#define SERRATE_OF_TYPE(name, Result, T, instruction)                            \
  SERRATE_WIDE_INLINE Part<Result> name(Part<T> a, Part<T> b) {                  \
    Part<Result> result;                                                         \
    asm(instruction " {%2, %1, %0|%0, %1, %2}" : "=x"(result) : "x"(a), "x"(b)); \
    return result;                                                               \
  }
#define SERRATE_ROW(name, Result, instruction)                  \
  SERRATE_OF_TYPE(name, Result<float>, float, instruction "ps") \
  SERRATE_OF_TYPE(name, Result<double>, double, instruction "pd")
SERRATE_ROW(divide, std::type_identity_t, "vdiv")
SERRATE_ROW(if_less, std::type_identity_t, "vmin")     // a < b ? a : b
SERRATE_ROW(if_greater, std::type_identity_t, "vmax")  // a > b ? a : b
SERRATE_ROW(equal, SignedOf, "vcmpeq")
SERRATE_ROW(less, SignedOf, "vcmplt")
SERRATE_ROW(less_equal, SignedOf, "vcmple")
#undef SERRATE_ROW
#undef SERRATE_OF_TYPE

#if __has_builtin(__builtin_elementwise_fma)
template <class P>
SERRATE_WIDE_INLINE P fma(P a, P b, P c) {
  return __builtin_elementwise_fma(a, b, c);
}
#else
SERRATE_WIDE_INLINE Part<float> fma(Part<float> a, Part<float> b, Part<float> c) {
  return __builtin_ia32_vfmaddps256(a, b, c);
}
SERRATE_WIDE_INLINE Part<double> fma(Part<double> a, Part<double> b, Part<double> c) {
  return __builtin_ia32_vfmaddpd256(a, b, c);
}
#endif

SERRATE_WIDE_INLINE bool any(Part<std::int32_t> mask) { return __builtin_ia32_movmskps256(Part<float>(mask)) != 0; }

using Shorts = Vector<std::uint16_t, kCount>;

SERRATE_WIDE_INLINE void widen_halves(Shorts halves, Part<float>* floats) {
  asm("vcvtph2ps {%1, %0|%0, %1}" : "=x"(floats[0]) : "x"(halves));
}

SERRATE_WIDE_INLINE Shorts narrow_to_halves(const Part<float>* floats) {
  Shorts halves;
  asm("vcvtps2ph {$0, %1, %0|%0, %1, 0}" : "=x"(halves) : "x"(floats[0]));
  return halves;
}

#define SERRATE_ROW(T, instruction)                                                                 \
  SERRATE_WIDE_INLINE void widen_integers(Vector<T, kCount> narrow, Part<std::int32_t>* integers) { \
    asm(instruction " {%1, %0|%0, %1}" : "=x"(integers[0]) : "x"(narrow));                          \
  }
SERRATE_ROW(std::int16_t, "vpmovsxwd")
SERRATE_ROW(std::uint16_t, "vpmovzxwd")
#undef SERRATE_ROW
#define SERRATE_ROW(T, instruction)                                                                 \
  SERRATE_WIDE_INLINE void widen_integers(Vector<T, kCount> narrow, Part<std::int32_t>* integers) { \
    const Vector<std::int64_t, 2> low = {std::int64_t(narrow), 0};                                  \
    asm(instruction " {%1, %0|%0, %1}" : "=x"(integers[0]) : "x"(low));                             \
  }
SERRATE_ROW(std::int8_t, "vpmovsxbd")
SERRATE_ROW(std::uint8_t, "vpmovzxbd")
#undef SERRATE_ROW

SERRATE_WIDE_INLINE Shorts narrow_to_shorts(const Part<std::uint32_t>* integers) {
  return __builtin_convertvector(integers[0], Shorts);
}

// A register is two blocks of 16 bytes, and shuffles within those are the cheap ones. In each block, these give every
// second element of a and then of b.
template <int kFirst, class P>
SERRATE_WIDE_INLINE P alternate(P a, P b) {
  constexpr int i = kFirst;
  // Only floats have one instruction for it.
  if constexpr (sizeof(a[0]) == 4) {
    const auto x = Part<float>(a), y = Part<float>(b);
    return P(__builtin_shufflevector(x, y, i, i + 2, i + 8, i + 10, i + 4, i + 6, i + 12, i + 14));
  } else {
    return __builtin_shufflevector(a, b, i, i + 4, i + 2, i + 6);
  }
}

// That block of a and then of b.
template <int kBlock, class P>
SERRATE_WIDE_INLINE P blocks(P a, P b) {
  return P(__builtin_shufflevector(Part<double>(a), Part<double>(b), 2 * kBlock, 2 * kBlock + 1, 2 * kBlock + 4,
                                   2 * kBlock + 5));
}

template <class Block>
SERRATE_WIDE_INLINE Part<double> from_blocks(const Block (&of)[2]) {
  return __builtin_shufflevector(of[0], of[1], 0, 1, 2, 3);
}

}  // namespace serrate::detail::wide::native
