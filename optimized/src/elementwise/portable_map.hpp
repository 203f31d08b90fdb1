#pragma once

#include "elementwise/map.hpp"
#include "portable/kernel.hpp"
#include "portable/launch.hpp"

namespace serrate::detail {

template <class Formula, class Out, class... In>
void portable_map(Exec exec, const Map& map, Signature<Formula, Out, In...> /*signature*/) {
  launch(exec, map.name, Kernel<Formula, StatelessLocator, 0, Out, In...>(map.loop, map.operand, {}));
}

}  // namespace serrate::detail
