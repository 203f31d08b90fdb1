#pragma once

#include <string>
#include <vector>

#include <Kokkos_Core.hpp>

// A copy in the default execution space's memory.
template <class T>
Kokkos::View<T*> to_view(const std::string& label, const std::vector<T>& column) {
  const Kokkos::View<T*> view(label, column.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(column.data(), column.size()));
  return view;
}
