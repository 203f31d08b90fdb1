#include "core/scratch.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <new>
#include <vector>

#include "core/fail.hpp"
#include "core/kokkos.hpp"

namespace serrate::detail {

struct Scratch::Pool {
  struct Block {
    std::shared_ptr<void> memory;
    std::size_t bytes = 0;
  };

  // Held while a call enqueues its work. The instance then runs each call's work before the next one's.
  std::recursive_mutex mutex;
  std::vector<Block> blocks;
  std::size_t used = 0;
};

namespace {

using DeviceSpace = DeviceExec::memory_space;

Scratch::Pool& pool_of(Exec exec) {
  thread_local Scratch::Pool host_pool;
  if (exec.space != Space::device) return host_pool;

  static std::mutex mutex;
  static std::map<std::uint32_t, Scratch::Pool> pools;
  const std::scoped_lock lock(mutex);
  if (pools.empty()) Kokkos::push_finalize_hook([] { pools.clear(); });
  return pools[Kokkos::Tools::Experimental::device_id(*static_cast<const DeviceExec*>(exec.instance))];
}

// The host's memory is not Kokkos's, which could not be freed inside an OpenMP region or after Kokkos ends.
std::shared_ptr<void> allocate(Exec exec, const char* op, std::size_t bytes) {
  static constexpr std::align_val_t kLine{64};
  if (exec.space != Space::device)
    return {::operator new(bytes, kLine), [](void* memory) { ::operator delete(memory, kLine); }};
  const auto how = Kokkos::view_alloc(*static_cast<const DeviceExec*>(exec.instance), Kokkos::WithoutInitializing,
                                      std::string("serrate::") + op);
  const auto view = std::make_shared<Kokkos::View<std::byte*, DeviceSpace>>(how, bytes);
  return {view, view->data()};
}

}  // namespace

Scratch::Scratch(Exec exec, const char* op) : pool_(pool_of(exec)), exec_(exec), op_(op) {
  pool_.mutex.lock();
  used_before_ = pool_.used;
}

Scratch::~Scratch() {
  pool_.used = used_before_;
  pool_.mutex.unlock();
}

void* Scratch::take_bytes(std::int64_t count, std::int64_t size) {
  std::int64_t wanted = 0;
  if (__builtin_mul_overflow(count, size, &wanted)) fail(op_, "the size of its scratch memory overflows 64 bits");
  if (wanted == 0) return nullptr;
  if (pool_.used == pool_.blocks.size()) pool_.blocks.emplace_back();
  Pool::Block& block = pool_.blocks[pool_.used++];
  if (block.bytes < static_cast<std::size_t>(wanted)) {
    // With some room, so that slowly growing inputs seldom allocate.
    const std::size_t bytes = std::max(static_cast<std::size_t>(wanted), block.bytes + block.bytes / 4);
    block = {};
    block = {allocate(exec_, op_, bytes), bytes};
  }
  return block.memory.get();
}

void fence(Exec exec, const char* op) {
  if (exec.space == Space::device) static_cast<const DeviceExec*>(exec.instance)->fence(label(op));
}

void copy_to_host(Exec exec, const char* op, void* to, const void* from, std::size_t bytes) {
  if (exec.space != Space::device) return void(std::memcpy(to, from, bytes));
  const auto& instance = *static_cast<const DeviceExec*>(exec.instance);
  Kokkos::deep_copy(instance, Kokkos::View<char*, Kokkos::HostSpace>(static_cast<char*>(to), bytes),
                    Kokkos::View<const char*, DeviceSpace>(static_cast<const char*>(from), bytes));
  fence(exec, op);
}

}  // namespace serrate::detail
