#include <serrate/detail/region.hpp>

#include "engine/core/kokkos.hpp"

namespace serrate::detail {

bool Region::open(const char* op) {
  if (!Kokkos::Tools::profileLibraryLoaded() || is_inside_openmp()) return false;
  Kokkos::Profiling::pushRegion(label(op));
  return true;
}

void Region::close() { Kokkos::Profiling::popRegion(); }

}  // namespace serrate::detail
