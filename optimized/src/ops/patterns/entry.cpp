#include <serrate/detail/ops.hpp>

#include "engine/core/chunks.hpp"

namespace serrate::detail {

void for_each_host_range(Exec exec, const char* op, std::int64_t count,
                         const std::function<void(std::int64_t, std::int64_t)>& f) {
  constexpr std::int64_t kAssumedCost = 128;
  split_between_threads(exec, op, count, kAssumedCost, f);
}

}  // namespace serrate::detail
