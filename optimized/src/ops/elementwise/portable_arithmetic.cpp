#include "ops/elementwise/portable_map.hpp"

namespace serrate::detail {
namespace scalar {
#include "ops/elementwise/binary.inc"
}  // namespace scalar

void portable_arithmetic(Exec exec, const MapJob& job) {
  scalar::with_arithmetic(job.op, job.dtype, [&](auto signature) { portable_map(exec, job, signature); });
}

}  // namespace serrate::detail
