#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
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
      const auto& view = views.emplace_back(how, count);
      if (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>)
        prefer_huge_pages(view.data(), view.size() * sizeof(std::int64_t));
      return view.data();
    };
  }
};

}  // namespace serrate::detail
