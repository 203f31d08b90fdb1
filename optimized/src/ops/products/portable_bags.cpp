// The steps of a bag's padding index and gradient that take one thread per entry.

#include "engine/device/launch.hpp"
#include "ops/products/steps.hpp"

namespace serrate::detail {

struct ResolveIndices : Resolution {
  std::int64_t threads() const { return count; }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t index = indices[thread];
    rows.put_index(thread, table.offset(index));
    if (is_kept != nullptr) is_kept[thread] = index != padding_index;
  }
};

void resolve_indices(Exec exec, const char* op, const Resolution& job) { launch(exec, op, ResolveIndices{job}, 32); }

struct RouteToLargest : Routing {
  Divisor per_list;

  std::int64_t threads() const { return lists.size * columns; }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    std::int64_t column = thread;
    const std::int64_t list = per_list.split(column), position = positions[thread];
    positions[thread] = position < 0 ? groups * columns : group_of_row[lists[list] + position] * columns + column;
  }
};

void route_to_largest(Exec exec, const char* op, const Routing& job) {
  launch(exec, op, RouteToLargest{job, Divisor(job.columns)}, 64);
}

}  // namespace serrate::detail
