#include <serrate/check/memory_space.hpp>

#include <algorithm>
#include <new>

namespace serrate::check {

MemorySpace host_memory() {
  static constexpr std::align_val_t kAlignment{64};
  const auto allocate = [](std::size_t size) {
    return std::shared_ptr<std::byte>(static_cast<std::byte*>(::operator new(size, kAlignment)),
                                      [](void* data) { ::operator delete(data, kAlignment); });
  };
  const auto write = [](std::byte* to, std::span<const std::byte> bytes) {
    std::copy_n(bytes.data(), bytes.size(), to);
  };
  const auto read = [](const std::byte* from, std::size_t size) { return std::vector<std::byte>(from, from + size); };
  return {.is_host = true, .allocate = allocate, .write = write, .read = read};
}

}  // namespace serrate::check
