#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace serrate::check {

// Where a kernel's arguments live, behind an interface without Kokkos. kokkos_memory.hpp makes a device's.
struct MemorySpace {
  bool is_host;
  // Exactly that many bytes from a 64-byte boundary, so that a sanitizer sees any read past them.
  std::shared_ptr<std::byte> (*allocate)(std::size_t size);
  // Both block.
  void (*write)(std::byte* to, std::span<const std::byte> bytes);
  std::vector<std::byte> (*read)(const std::byte* from, std::size_t size);
};

MemorySpace host_memory();

}  // namespace serrate::check
