#pragma once

// Where a formula runs on eight lanes, and how its code gets their instructions without a flag from the user.

#include <cstdint>
#include <type_traits>

// A GPU's compiler cannot make one lambda generic for the host alone, so there the host has one lane too.
#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION) || defined(__NVCOMPILER)
#define SERRATE_HAS_LANES 0
#elif (defined(__x86_64__) || defined(__AARCH64EL__)) && __has_builtin(__builtin_shufflevector)
#define SERRATE_HAS_LANES 1
#else
#define SERRATE_HAS_LANES 0
#endif

#if SERRATE_HAS_LANES

#ifdef __x86_64__
#define SERRATE_WIDE_TARGET __attribute__((target("avx2,fma,f16c")))
#else
#define SERRATE_WIDE_TARGET
#endif

// The user's lambda lacks the target, so it can only call a SERRATE_WIDE function. A SERRATE_WIDE_LOOP then inlines the
// lambda and all that it calls. SERRATE_WIDE_INLINE is for functions that only those two kinds call.
#define SERRATE_WIDE inline SERRATE_WIDE_TARGET
#if __has_attribute(noclone)  // GCC does not flatten a clone
#define SERRATE_WIDE_LOOP __attribute__((flatten, noinline, noclone)) SERRATE_WIDE_TARGET
#else
#define SERRATE_WIDE_LOOP __attribute__((flatten, noinline)) SERRATE_WIDE_TARGET
#endif
#ifdef __OPTIMIZE__
#define SERRATE_WIDE_INLINE inline __attribute__((always_inline)) SERRATE_WIDE_TARGET
#else  // as with SERRATE_INLINE
#define SERRATE_WIDE_INLINE SERRATE_WIDE
#endif

#define SERRATE_WIDE_UNROLL _Pragma("GCC unroll 16")

// With -ffinite-math-only Clang would take the infinities and NaNs of the code between these for unreachable.
#if defined(__clang__) && __FINITE_MATH_ONLY__
#define SERRATE_BEGIN_EXACT _Pragma("float_control(precise, on, push)")
#define SERRATE_END_EXACT _Pragma("float_control(pop)")
#else
#define SERRATE_BEGIN_EXACT
#define SERRATE_END_EXACT
#endif

namespace serrate::detail::wide {

inline constexpr int kCount = 8;  // of lanes, whatever their type

#ifdef __x86_64__
inline constexpr int kPartBytes = 32;
#else
inline constexpr int kPartBytes = 16;
#endif

template <class T, int kElements>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): an alias would drop the attribute
  typedef T Type __attribute__((vector_size(kElements * sizeof(T))));
};
template <class T, int kElements>
using Vector = typename VectorOf<T, kElements>::Type;

// One register.
template <class T>
inline constexpr int kPerPart = kPartBytes / sizeof(T);
template <class T>
using Part = Vector<T, kPerPart<T>>;

template <class T>
using SignedOf = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
template <class T>
using UnsignedOf = std::make_unsigned_t<SignedOf<T>>;

}  // namespace serrate::detail::wide

#endif
