#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <Kokkos_Core.hpp>

#include <serrate/detail/ops.hpp>

namespace serrate::detail {

// Not initialised. Kokkos would report a lack of memory as a runtime_error, and let a size wrap.
template <class T, class Exec>
Kokkos::View<T*, typename Exec::memory_space> new_view(const Exec& exec, const char* op, std::int64_t count) {
  if (count > INT64_MAX / static_cast<std::int64_t>(sizeof(T))) lack_memory(op, count, sizeof(T));
  try {
    const auto how = Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string("serrate::") + op);
    return Kokkos::View<T*, typename Exec::memory_space>(how, count);
  } catch (const std::runtime_error&) {
    lack_memory(op, count, sizeof(T));
  }
}

// The Views that an op asks for.
template <class Exec>
struct Allocations {
  const Exec& exec;
  const char* op;
  std::vector<Kokkos::View<std::int64_t*, typename Exec::memory_space>> views = {};

  Allocate allocate() {
    return [this](std::int64_t count) {
      const auto& view = views.emplace_back(new_view<std::int64_t>(exec, op, count));
      if (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>)
        prefer_huge_pages(view.data(), view.size() * sizeof(std::int64_t));
      return view.data();
    };
  }
};

}  // namespace serrate::detail
