#pragma once

// Kokkos has its own annotations, but the SIMD kernels share these headers and include no Kokkos.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define SERRATE_HOST_DEVICE __host__ __device__
#else
#define SERRATE_HOST_DEVICE
#endif

// An unoptimised build keeps its functions, so that it compiles quickly and coverage counts each branch once.
#if defined(__OPTIMIZE__) || defined(__CUDACC__)
#define SERRATE_INLINE SERRATE_HOST_DEVICE inline __attribute__((always_inline))
#else
#define SERRATE_INLINE SERRATE_HOST_DEVICE inline
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define SERRATE_DEVICE_PASS 1
// A device keeps an array in registers only if every index is a constant.
#define SERRATE_UNROLL _Pragma("unroll")
#define SERRATE_NO_UNROLL _Pragma("unroll 1")
#else
#define SERRATE_DEVICE_PASS 0
#define SERRATE_UNROLL
#define SERRATE_NO_UNROLL
#endif

// For a function with a static variable, which GCC would otherwise mark so that the user's library can never unload.
#define SERRATE_HIDDEN __attribute__((visibility("hidden")))

// Whether the caller's file asks for the checks that cost time.
#ifdef NDEBUG
#define SERRATE_DEBUG_CHECKS false
#else
#define SERRATE_DEBUG_CHECKS true
#endif

namespace serrate::detail {

// std::bit_cast cannot be called from device code.
template <class To, class From>
SERRATE_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

}  // namespace serrate::detail
