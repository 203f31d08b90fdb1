#pragma once

// The execution space that a test or benchmark program runs on, behind an interface without Kokkos.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <serrate/check/memory_space.hpp>
#include <serrate/detail/tensor.hpp>

namespace testbed {

struct RuntimeOptions {
  std::string space = "default";  // or host, or device
  int threads = 0;                // 0 leaves it to OMP_NUM_THREADS

  template <class CommandLine>
  void add_to(CommandLine& app) {
    app.add_option("--space", space, "Execution space: default, host or device");
    app.add_option("--threads", threads, "Host threads (default: all)");
  }
};

// Keeps Kokkos initialised.
class Runtime {
 public:
  explicit Runtime(const RuntimeOptions& options);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

bool on_device();
bool is_default_space();
void fence();
int threads();
std::string space_name();
std::string kokkos_version();

// The space, and the host's, as the library's compiled entry points take them.
serrate::detail::Exec exec();
serrate::detail::Exec host_exec();

// Which of FE_INVALID, FE_DIVBYZERO and FE_OVERFLOW any host thread raises while `work` runs.
int floating_point_flags_of(const std::function<void()>& work);

// Only the calling thread does.
void while_rounding_upwards(const std::function<void()>& work);

// The most bytes that the library holds at once while `work` runs, starting from none, as Kokkos Tools see them. That
// is its scratch and its plans.
std::int64_t peak_memory_of(const std::function<void()>& work);

// While it lives, what the host allocates starts as poison, and not as what an earlier call left there.
class PoisonedHeap {
 public:
  PoisonedHeap();
  PoisonedHeap(const PoisonedHeap&) = delete;
  PoisonedHeap& operator=(const PoisonedHeap&) = delete;
  ~PoisonedHeap();
};

serrate::check::MemorySpace memory_space();

// To and from the execution space's memory. Both block.
void write_bytes(std::byte* to, std::span<const std::byte> bytes);
std::vector<std::byte> read_bytes(const std::byte* from, std::size_t size);

// Within a device's memory. It does not block.
void copy_on_device(std::byte* to, const std::byte* from, std::size_t size);

// Exactly `size` bytes that the execution space can reach, so that a sanitizer sees any read past them.
class Memory {
 public:
  explicit Memory(std::size_t size);

  std::byte* data() const { return data_.get(); }
  void write(std::span<const std::byte> bytes) const { write_bytes(data(), bytes); }
  std::vector<std::byte> read() const { return read_bytes(data(), size_); }

 private:
  std::shared_ptr<std::byte> data_;
  std::size_t size_;
};

}  // namespace testbed
