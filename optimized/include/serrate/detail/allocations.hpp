#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <Kokkos_Core.hpp>

#include <serrate/detail/ops.hpp>

namespace serrate::detail {

// The Views that an op asks for.
template <class Exec>
struct Allocations {
  const Exec& exec;
  const char* op;
  std::vector<Kokkos::View<std::int64_t*, typename Exec::memory_space>> views = {};

  Allocate allocate() {
    return [this](std::int64_t count) {
      const auto how = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("serrate::") + op);
      return views.emplace_back(how, count).data();
    };
  }
};

}  // namespace serrate::detail
