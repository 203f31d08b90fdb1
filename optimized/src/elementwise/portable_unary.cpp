#include "elementwise/portable_map.hpp"

namespace serrate::detail {
namespace scalar {
#include "elementwise/unary.inc"
}  // namespace scalar

void portable_unary(Exec exec, const Map& map) {
  scalar::with_unary(map.op, map.dtype, [&](auto signature) { portable_map(exec, map, signature); });
}

}  // namespace serrate::detail
