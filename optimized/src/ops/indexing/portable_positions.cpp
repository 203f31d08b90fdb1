#include "engine/core/kokkos.hpp"
#include "ops/indexing/positions.hpp"

namespace serrate::detail {

struct ResolvePositions : Resolving {
  using value_type = Resolved;

  KOKKOS_INLINE_FUNCTION static void init(Resolved& found) { found = {}; }

  KOKKOS_INLINE_FUNCTION static void join(Resolved& found, const Resolved& other) {
    const bool any_missing = found.any_missing || other.any_missing;
    if (other.bad_at >= 0 && (found.bad_at < 0 || other.bad_at < found.bad_at)) found = other;
    found.any_missing = any_missing;
  }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i, Resolved& found) const {
    const std::int64_t list = has_lists ? rows[i] : i;
    const std::int64_t position = positions[i];
    const std::int64_t first = lists[list];
    const std::int64_t length = lists[list + 1] - first;
    if (position < (positions.is_unsigned ? 0 : -1) || position >= length)
      return join(found, {.bad_at = i, .bad_position = position, .bad_list = list, .bad_length = length});
    rows[i] = Kokkos::max<std::int64_t>(first - lists.first + position, 0);
    missing[i] = position < 0;
    found.any_missing |= position < 0;
  }
};

Resolved resolve_positions(Exec exec, const char* op, const Resolving& job, std::int64_t count) {
  return reduce(exec, op, count, ResolvePositions{job});
}

}  // namespace serrate::detail
