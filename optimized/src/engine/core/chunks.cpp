#include "engine/core/chunks.hpp"

#include <algorithm>

#include "engine/core/branches.hpp"
#include "engine/core/kokkos.hpp"

#ifdef KOKKOS_ENABLE_HPX
#error "Serrate needs a host back end whose launches return when done: OpenMP, Threads or Serial"
#endif

namespace serrate::detail {

namespace {

// In Kokkos 4's default build this is a static function, which takes the instance as an argument.
template <class Space>
int threads_of(const Space& instance) {
  if constexpr (requires { Space::concurrency(instance); }) {
    return Space::concurrency(instance);
  } else {
    return instance.concurrency();
  }
}

}  // namespace

bool is_inside_openmp() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_level() > 0;
#else
  return false;
#endif
}

int host_threads(Exec exec) { return threads_of(*static_cast<const HostExec*>(exec.instance)); }

std::int64_t chunk_count(Exec exec, double work) {
  if (is_small(work) || exec.space == Space::serial || is_inside_openmp()) return 1;
  const double threads = host_threads(exec);
  const int forced = tuning().forced_chunks;
  return forced > 0 ? forced : static_cast<std::int64_t>(std::min(threads, work / kWorkPerThread));
}

void launch_chunks(Exec exec, const char* op, std::int64_t count, double work, ChunkTask task) {
  const std::int64_t chunks = chunk_count(exec, work);
  if (chunks == 1) return task.run(task.context, 0, count);

  reach(Branch::parallel_split);
  // Long chunks start on a multiple of 64 units, so that threads share no cache line.
  std::int64_t length = (count + chunks - 1) / chunks;
  if (length > 1024) length = (length + 63) / 64 * 64;
  const Launch launch{.op = op, .work = work, .chunks = chunks, .length = length, .count = count, .task = task};
  if (launch_in_tests != nullptr) return launch_in_tests(launch);
  Kokkos::parallel_for(task.label != nullptr ? task.label : label(op), range<HostExec>(exec, chunks),
                       [launch](std::int64_t chunk) { launch.run(chunk); });
}

}  // namespace serrate::detail
