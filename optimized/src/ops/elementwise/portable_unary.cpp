#include <serrate/detail/math/scalar_math.hpp>

#include "ops/elementwise/portable_map.hpp"

namespace serrate::detail {
namespace scalar {
#include "ops/elementwise/unary.inc"
}  // namespace scalar

void portable_unary(Exec exec, const MapJob& job) {
  scalar::with_unary(job.op, job.dtype, [&](auto signature) { portable_map(exec, job, signature); });
}

}  // namespace serrate::detail
