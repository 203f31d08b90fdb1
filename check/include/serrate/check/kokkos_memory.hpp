#pragma once

#include <cstddef>
#include <type_traits>

#include <Kokkos_Core.hpp>

#include <serrate/check/memory_space.hpp>

namespace serrate::check {

template <class Space>
struct KokkosMemory {
  using Bytes = Kokkos::View<std::byte*, Space, Kokkos::MemoryUnmanaged>;
  using HostBytes = Kokkos::View<std::byte*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

  static std::shared_ptr<std::byte> allocate(std::size_t size) {
    return {static_cast<std::byte*>(Kokkos::kokkos_malloc<Space>("serrate::check", size)), Kokkos::kokkos_free<Space>};
  }

  static void write(std::byte* to, std::span<const std::byte> bytes) {
    Kokkos::deep_copy(Bytes(to, bytes.size()), HostBytes(const_cast<std::byte*>(bytes.data()), bytes.size()));
  }

  static std::vector<std::byte> read(const std::byte* from, std::size_t size) {
    std::vector<std::byte> bytes(size);
    Kokkos::deep_copy(HostBytes(bytes.data(), size), Bytes(const_cast<std::byte*>(from), size));
    return bytes;
  }
};

// `Space` is a Kokkos memory space.
template <class Space>
MemorySpace memory_of() {
  if constexpr (std::is_same_v<Space, Kokkos::HostSpace>) {
    return host_memory();
  } else {
    using Memory = KokkosMemory<Space>;
    return {.is_host = false, .allocate = &Memory::allocate, .write = &Memory::write, .read = &Memory::read};
  }
}

}  // namespace serrate::check
