#pragma once

#include <cstdint>
#include <type_traits>

#include <Kokkos_Macros.hpp>

#include "engine/core/chunks.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
#define SERRATE_HAS_DEVICE
#include "engine/core/kokkos.hpp"
#endif

namespace serrate::detail {

// Calls kernel(thread) for each of kernel.threads(). The host runs the very same threads, a chunk of them per core,
// through one Kokkos launch that all kernels share; that keeps the build short. `cost` is the host's work per thread.
template <class Kernel>
void launch(Exec exec, const char* op, const Kernel& kernel, std::int64_t cost = 1024) {
#ifdef SERRATE_HAS_DEVICE
  if (exec.space == Space::device)
    return Kokkos::parallel_for(label(op), range<DeviceExec>(exec, kernel.threads()), kernel);
#endif
  for_each_chunk(exec, op, kernel.threads(), cost, [&](std::int64_t begin, std::int64_t end) {
    // A small kernel's copy stays in registers across its stores.
    const std::conditional_t<sizeof(Kernel) <= 256, Kernel, const Kernel&> own = kernel;
    for (std::int64_t thread = begin; thread < end; ++thread) own(thread);
  });
}

// Two kernels in one launch.
template <class First, class Second>
struct Both {
  First first;
  Second second;
  std::int64_t split = first.threads();

  std::int64_t threads() const { return split + second.threads(); }
  SERRATE_INLINE void operator()(std::int64_t thread) const {
    if (thread < split) return first(thread);
    second(thread - split);
  }
};

}  // namespace serrate::detail
