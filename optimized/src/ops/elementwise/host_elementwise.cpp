#include <algorithm>

#include "engine/core/chunks.hpp"
#include "engine/host/stream.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace serrate::detail {

void host_map(Exec exec, MapJob& job, const RunKernel& kernel) {
  std::int64_t bytes = 0;
  bool in_place = false;
  for (int i = 0; i <= job.inputs; ++i) {
    bytes += job.operand[i].data == nullptr ? 0 : job.operand[i].size;
    in_place |= i > 0 && job.operand[i].data == job.operand[0].data;
  }
  // An op in place has each line in the cache already when it writes it.
  const HostMap host{.kernel = kernel,
                     .stream = !in_place && should_stream(job.loop.size, bytes),
                     .inputs = job.inputs,
                     .operand = job.operand,
                     .fetches = tuning().fetches_runs || (!in_place && outgrows_caches(job.loop.size, bytes))};
  if (job.loop.rank > 2) host.pair_dimensions(job.loop);

  const std::int64_t cost = bytes + std::int64_t{2} * std::max(size_of(job.dtype), 4) * host.kernel.cost;
  for_each_chunk(exec, job.name, job.loop.size, cost, [&](std::int64_t begin, std::int64_t end) {
    host.range(job.loop, begin, end);
    finish_stream(host.stream);
  });
}

}  // namespace serrate::detail
