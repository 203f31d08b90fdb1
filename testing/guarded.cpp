#include "testing/guarded.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <stdexcept>

namespace testbed {

BeforeGuardPage::BeforeGuardPage(const void* bytes, std::size_t size) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t open_bytes = (size + page - 1) / page * page;
  mapped_bytes_ = open_bytes + page;
  mapped_ = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped_ == MAP_FAILED || (size > 0 && mprotect(mapped_, open_bytes, PROT_READ | PROT_WRITE) != 0))
    throw std::runtime_error("there is no memory for a guard page");
  data_ = static_cast<std::byte*>(mapped_) + open_bytes - size;
  if (size > 0) std::memcpy(data_, bytes, size);
}

BeforeGuardPage::~BeforeGuardPage() { munmap(mapped_, mapped_bytes_); }

}  // namespace testbed
