#pragma once

#include "engine/device/kernel.hpp"
#include "engine/device/launch.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace serrate::detail {

template <class Formula, class Out, class... In>
void portable_map(Exec exec, const MapJob& job, Signature<Formula, Out, In...> /*signature*/) {
  launch(exec, job.name, Kernel<Formula, StatelessLocator, 0, Out, In...>(job.loop, job.operand, {}));
}

}  // namespace serrate::detail
