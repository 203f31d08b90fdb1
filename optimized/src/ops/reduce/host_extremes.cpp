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
  const auto reduce = [&]<class T>(T, DType element) {
    if (finds_position(job.op)) return reduce_with<T>(exec, job, FirstExtreme<Computed<T>>(least), element);
    reduce_with<T>(exec, job, Extreme<Computed<T>>(least), element);
  };
  const DType lanes = lanes_for(job, finds_position(job.op)), element = lanes == computed(dtype) ? dtype : lanes;
  with_Arithmetic(element, [&](auto type) { reduce(type, element); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_extreme(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_extreme)(exec, job); }

}  // namespace serrate::detail
#endif
