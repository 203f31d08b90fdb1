#pragma once

// The same as avx2.hpp, on NEON.

#include <serrate/detail/wide/target.hpp>

namespace serrate::detail::wide::native {

template <class P>
SERRATE_WIDE_INLINE P fenced(P value) {
  asm("" : "+w"(value));
  return value;
}

#define SERRATE_OF_TYPE(name, T, instruction, shape)                     \
  SERRATE_WIDE_INLINE Part<T> name(Part<T> a) {                          \
    Part<T> result;                                                      \
    asm(instruction " %0." shape ", %1." shape : "=w"(result) : "w"(a)); \
    return result;                                                       \
  }
#define SERRATE_ROW(name, instruction) \
  SERRATE_OF_TYPE(name, float, instruction, "4s") SERRATE_OF_TYPE(name, double, instruction, "2d")
SERRATE_ROW(round, "frintn")
SERRATE_ROW(floor, "frintm")
SERRATE_ROW(ceil, "frintp")
SERRATE_ROW(trunc, "frintz")
SERRATE_ROW(sqrt, "fsqrt")
#undef SERRATE_ROW
#undef SERRATE_OF_TYPE

#define SERRATE_OF_TYPE(name, Result, T, instruction, shape, first, second)                             \
  SERRATE_WIDE_INLINE Part<Result> name(Part<T> a, Part<T> b) {                                         \
    Part<Result> result;                                                                                \
    asm(instruction " %0." shape ", %1." shape ", %2." shape : "=w"(result) : "w"(first), "w"(second)); \
    return result;                                                                                      \
  }
#define SERRATE_ROW(name, Result, instruction, ...)                           \
  SERRATE_OF_TYPE(name, Result<float>, float, instruction, "4s", __VA_ARGS__) \
  SERRATE_OF_TYPE(name, Result<double>, double, instruction, "2d", __VA_ARGS__)
SERRATE_ROW(divide, std::type_identity_t, "fdiv", a, b)
SERRATE_ROW(equal, SignedOf, "fcmeq", a, b)
SERRATE_ROW(less, SignedOf, "fcmgt", b, a)
SERRATE_ROW(less_equal, SignedOf, "fcmge", b, a)
#undef SERRATE_ROW
#undef SERRATE_OF_TYPE

template <class Bits, class P>
SERRATE_WIDE_INLINE P either(Bits mask, P yes, P no) {
  return P((mask & Bits(yes)) | (~mask & Bits(no)));
}
template <class P>
SERRATE_WIDE_INLINE P if_less(P a, P b) {
  return either(less(a, b), a, b);
}
template <class P>
SERRATE_WIDE_INLINE P if_greater(P a, P b) {
  return either(less(b, a), a, b);
}

SERRATE_WIDE_INLINE Part<float> fma(Part<float> a, Part<float> b, Part<float> c) {
  asm("fmla %0.4s, %1.4s, %2.4s" : "+w"(c) : "w"(a), "w"(b));
  return c;
}
SERRATE_WIDE_INLINE Part<double> fma(Part<double> a, Part<double> b, Part<double> c) {
  asm("fmla %0.2d, %1.2d, %2.2d" : "+w"(c) : "w"(a), "w"(b));
  return c;
}

SERRATE_WIDE_INLINE bool any(Part<std::int32_t> mask) {
  Part<std::int64_t> folded;
  asm("umaxp %0.4s, %1.4s, %1.4s" : "=w"(folded) : "w"(mask));
  return folded[0] != 0;
}

using Shorts = Vector<std::uint16_t, kCount>;

SERRATE_WIDE_INLINE void widen_halves(Shorts halves, Part<float>* floats) {
  asm("fcvtl %0.4s, %1.4h" : "=w"(floats[0]) : "w"(halves));
  asm("fcvtl2 %0.4s, %1.8h" : "=w"(floats[1]) : "w"(halves));
}

SERRATE_WIDE_INLINE Shorts narrow_to_halves(const Part<float>* floats) {
  Shorts halves;
  asm("fcvtn %0.4h, %1.4s\n\tfcvtn2 %0.8h, %2.4s" : "=&w"(halves) : "w"(floats[0]), "w"(floats[1]));
  return halves;
}

template <class Narrow>
SERRATE_WIDE_INLINE void widen_integers(Narrow narrow, Part<std::int32_t>* integers) {
  using Short =
      std::conditional_t<std::is_signed_v<std::remove_cvref_t<decltype(narrow[0])>>, std::int16_t, std::uint16_t>;
  const auto all =
      __builtin_convertvector(__builtin_convertvector(narrow, Vector<Short, kCount>), Vector<std::int32_t, kCount>);
  integers[0] = __builtin_shufflevector(all, all, 0, 1, 2, 3);
  integers[1] = __builtin_shufflevector(all, all, 4, 5, 6, 7);
}

SERRATE_WIDE_INLINE Shorts narrow_to_shorts(const Part<std::uint32_t>* integers) {
  return __builtin_shufflevector(Shorts(integers[0]), Shorts(integers[1]), 0, 2, 4, 6, 8, 10, 12, 14);
}

// A register is one block.
template <int kFirst, class P>
SERRATE_WIDE_INLINE P alternate(P a, P b) {
  if constexpr (sizeof(a[0]) == 4) {
    return __builtin_shufflevector(a, b, kFirst, kFirst + 2, kFirst + 4, kFirst + 6);
  } else {
    return __builtin_shufflevector(a, b, kFirst, kFirst + 2);
  }
}

template <int kBlock, class P>
SERRATE_WIDE_INLINE P blocks(P a, P b) {
  return kBlock == 0 ? a : b;
}

template <class Block>
SERRATE_WIDE_INLINE Part<double> from_blocks(const Block (&of)[1]) {
  return of[0];
}

}  // namespace serrate::detail::wide::native
