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
namespace {

template <class T, bool kSkipsNan>
void find_extremes(Exec exec, const Reduction& job, DType element) {
  const bool least = finds_least(job.op);
  if (finds_position(job.op)) return reduce_with<T>(exec, job, FirstExtreme<Computed<T>, kSkipsNan>(least), element);
  reduce_with<T>(exec, job, Extreme<Computed<T>, kSkipsNan>(least), element);
}

}  // namespace

void run_extreme(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype, lanes = lanes_for(job, finds_position(job.op));
  if (job.skips_nan)
    return (lanes == DType::f64 ? find_extremes<double, true> : find_extremes<float, true>)(exec, job, lanes);
  const DType element = lanes == computed(dtype) ? dtype : lanes;
  with_Arithmetic(element, [&]<class T>(T) { find_extremes<T, false>(exec, job, element); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void run_extreme(Exec exec, const Reduction& job) {
  if (!use_simd(exec)) return portable_extreme(exec, job);
  SERRATE_DISPATCH(run_extreme)(exec, job);
}

}  // namespace serrate::detail
#endif
