#include "elementwise/portable_map.hpp"

namespace serrate::detail {
namespace scalar {
#include "elementwise/binary.inc"
}  // namespace scalar

void portable_arithmetic(Exec exec, const Map& map) {
  scalar::with_arithmetic(map.op, map.dtype, [&](auto signature) { portable_map(exec, map, signature); });
}

}  // namespace serrate::detail
