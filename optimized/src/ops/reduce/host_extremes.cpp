#include "engine/core/simd.hpp"

#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_extremes.cpp"
#include <hwy/foreach_target.h>

#include "ops/reduce/host_folds-inl.hpp"
#include "ops/reduce/host_reducer-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
void host_extreme(Exec exec, const Reduction& job) {
  const bool least = finds_least(job.op);
  const DType dtype = job.operand[1].dtype;
  if (finds_position(job.op))
    return with_lanes(lanes_for(job, true), [&]<class A>(A) { reduce_with<A>(exec, job, FirstExtreme<A>(least)); });
  if (dtype == DType::f16) return reduce_with<half>(exec, job, Extreme<float>(least), dtype);
  with_lanes(computed(dtype), [&]<class A>(A) { reduce_with<A>(exec, job, Extreme<A>(least)); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_extreme(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_extreme)(exec, job); }

}  // namespace serrate::detail
#endif
