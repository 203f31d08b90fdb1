#pragma once

// Included first by each file that Highway compiles once per instruction set.

// Every 64-bit Arm has NEON_WITHOUT_AES. Highway's plain NEON needs a target attribute, which GCC does not give to
// implicit constructors, so a struct of vectors would not compile.
#define HWY_COMPILE_ALL_ATTAINABLE
#ifdef SERRATE_WITHOUT_AVX512
#define SERRATE_SIMD_TARGETS (HWY_AVX2 | HWY_NEON_WITHOUT_AES)
#else
#define SERRATE_SIMD_TARGETS (HWY_AVX2 | HWY_AVX3 | HWY_NEON_WITHOUT_AES)
#endif
// Highway insists on a baseline target. The kernels leave it empty: such CPUs take the scalar path.
#define HWY_DISABLED_TARGETS (~(SERRATE_SIMD_TARGETS | HWY_SCALAR | HWY_EMU128))
#define SERRATE_IS_SIMD_TARGET ((HWY_TARGET & SERRATE_SIMD_TARGETS) != 0)

#include <array>
#include <cstddef>

// The version of `function` for the path in use, in the order of enum Path. Highway's own dispatch is one setting
// per process, so forcing a path through it would also change the user's Highway code.
#define SERRATE_DISPATCH(function)                                                                             \
  ([] {                                                                                                        \
    static constexpr std::array<decltype(&(function)), 5> versions{                                            \
        nullptr, HWY_CHOOSE_AVX2(function), HWY_CHOOSE_AVX3(function), HWY_CHOOSE_NEON_WITHOUT_AES(function)}; \
    return versions[static_cast<std::size_t>(::serrate::detail::tuning().path)];                               \
  }())
