#include "core/chunks.hpp"

#include <algorithm>

#include <serrate/detail/plan.hpp>

#include "core/branches.hpp"
#include "core/kokkos.hpp"

#ifdef KOKKOS_ENABLE_HPX
#error "Serrate needs a host back end whose launches return when done: OpenMP, Threads or Serial"
#endif

namespace serrate::detail {

bool must_run_inline(Exec exec) {
#ifdef KOKKOS_ENABLE_OPENMP
  if (omp_get_level() > 0) return true;
#endif
  return exec.space == Space::serial;
}

void launch_chunks(Exec exec, const char* op, std::int64_t count, double work, ChunkTask task) {
  if (must_run_inline(exec)) return task.run(task.context, 0, count);
  const double threads = static_cast<const HostExec*>(exec.instance)->concurrency();
  const int forced = tuning().forced_chunks;
  const auto chunks = forced > 0 ? forced : static_cast<std::int64_t>(std::min(threads, work / kWorkPerThread));
  if (chunks == 1) return task.run(task.context, 0, count);

  reach(Branch::parallel_split);
  // Long chunks start on a multiple of 64 units, so that threads share no cache line.
  std::int64_t length = (count + chunks - 1) / chunks;
  if (length > 1024) length = (length + 63) / 64 * 64;
  Kokkos::parallel_for(label(op), range<HostExec>(exec, chunks), [=](std::int64_t chunk) {
    if (chunk * length < count) task.run(task.context, chunk * length, std::min(count, (chunk + 1) * length));
  });
}

void for_each_host_range(Exec exec, const char* op, std::int64_t count,
                         const std::function<void(std::int64_t, std::int64_t)>& f) {
  constexpr std::int64_t kAssumedCost = 128;
  for_each_chunk(exec, op, count, kAssumedCost, f);
}

}  // namespace serrate::detail
