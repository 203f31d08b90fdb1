#include "testing/runtime.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <stdexcept>
#include <string_view>
#include <thread>

#include <serrate/check/kokkos_memory.hpp>
#include <serrate/detail/erase.hpp>
#include <serrate/scratch.hpp>

namespace testbed {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;
using DeviceBytes = Kokkos::View<std::byte*, Device::memory_space, Kokkos::MemoryUnmanaged>;

struct Instances {
  Host host;
  Device device;
  bool use_device;
};
std::unique_ptr<Instances> instances;

// Follows the library's allocations for as long as it lives.
struct HeldMemory {
  static inline std::int64_t now = 0, peak = 0;

  template <int kSign>
  static void count(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
                    std::uint64_t bytes) {
    if (std::string_view(label).starts_with("serrate::")) now += kSign * static_cast<std::int64_t>(bytes);
    peak = std::max(peak, now);
  }

  HeldMemory() {
    now = peak = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(count<1>);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(count<-1>);
  }
  ~HeldMemory() {
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    Kokkos::Tools::Experimental::set_deallocate_data_callback(nullptr);
  }
};

// New memory then holds the complement of the byte, unless that is 0.
void perturb_heap([[maybe_unused]] int byte) {
#ifdef __GLIBC__
  mallopt(M_PERTURB, byte);
#endif
}

}  // namespace

Runtime::Runtime(const RuntimeOptions& options) {
  constexpr bool has_device = !std::is_same_v<Host, Device>;
  if (options.space != "default" && options.space != "host" && options.space != "device") {
    throw std::invalid_argument("--space is '" + options.space + "', but must be default, host or device");
  }
  if (options.space == "device" && !has_device)
    throw std::invalid_argument("this build's Kokkos has no device back end");
  if (options.threads < 0) throw std::invalid_argument("--threads must be positive");
  // OpenMP crashes where it cannot start a thread.
  const int most_threads = std::max(1024, static_cast<int>(std::thread::hardware_concurrency()));
  if (options.threads > most_threads) {
    throw std::invalid_argument("--threads is " + std::to_string(options.threads) + ", but must be at most " +
                                std::to_string(most_threads));
  }
#ifdef __GLIBC__
  // Keeps freed memory. Faulting it in again for each case takes longer than the cases.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  if (options.threads > 0) settings.set_num_threads(options.threads);
  Kokkos::initialize(settings);
  instances = std::make_unique<Instances>();
  instances->use_device = has_device && options.space != "host";
}

Runtime::~Runtime() {
  instances.reset();
  Kokkos::finalize();
}

serrate::detail::Exec host_exec() { return serrate::detail::erase_exec(instances->host); }
serrate::detail::Exec exec() {
  return instances->use_device ? serrate::detail::erase_exec(instances->device) : host_exec();
}

bool on_device() { return instances->use_device; }

bool is_default_space() { return on_device() || std::is_same_v<Host, Device>; }

void fence() {
  if (on_device()) instances->device.fence();
}

int threads() { return instances->host.concurrency(); }

std::string space_name() { return on_device() ? Device::name() : Host::name(); }

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION_MAJOR) + "." + std::to_string(KOKKOS_VERSION_MINOR) + "." +
         std::to_string(KOKKOS_VERSION_PATCH);
}

int floating_point_flags_of(const std::function<void()>& work) {
  constexpr int kFlags = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  std::atomic<int> raised = 0;
  const auto collect = [&](int /*thread*/) {
    raised |= std::fetestexcept(kFlags);
    std::feclearexcept(kFlags);
  };
  // Each thread has flags of its own, and a static schedule gives each thread one turn.
  using EachThread = Kokkos::RangePolicy<Host, Kokkos::Schedule<Kokkos::Static>>;
  const EachThread each_thread(instances->host, 0, threads(), Kokkos::ChunkSize(1));
  const auto collect_all = [&] {
    collect(0);
    Kokkos::parallel_for("testbed::floating_point_flags", each_thread, collect);
    instances->host.fence();
  };
  collect_all();
  raised = 0;
  work();
  collect_all();
  return raised;
}

void while_rounding_upwards(const std::function<void()>& work) {
  struct Upwards {
    Upwards() { std::fesetround(FE_UPWARD); }
    ~Upwards() { std::fesetround(FE_TONEAREST); }
  };
  const Upwards upwards;
  work();
}

std::int64_t peak_memory_of(const std::function<void()>& work) {
  if (on_device()) {
    serrate::release_scratch(instances->device);
  } else {
    serrate::release_scratch(instances->host);
  }
  const HeldMemory held;
  work();
  return HeldMemory::peak;
}

PoisonedHeap::PoisonedHeap() { perturb_heap(0x5a); }

PoisonedHeap::~PoisonedHeap() { perturb_heap(0); }

serrate::check::MemorySpace memory_space() {
  return on_device() ? serrate::check::memory_of<Device::memory_space>() : serrate::check::host_memory();
}

Memory::Memory(std::size_t size) : data_(memory_space().allocate(size)), size_(size) {}

void write_bytes(std::byte* to, std::span<const std::byte> bytes) { memory_space().write(to, bytes); }

std::vector<std::byte> read_bytes(const std::byte* from, std::size_t size) { return memory_space().read(from, size); }

void copy_on_device(std::byte* to, const std::byte* from, std::size_t size) {
  Kokkos::deep_copy(instances->device, DeviceBytes(to, size), DeviceBytes(const_cast<std::byte*>(from), size));
}

}  // namespace testbed
