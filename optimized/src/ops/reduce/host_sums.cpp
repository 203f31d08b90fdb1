#include "engine/core/simd.hpp"

#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_sums.cpp"
#include <hwy/foreach_target.h>

#include "ops/reduce/host_folds-inl.hpp"
#include "ops/reduce/host_reducer-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
void run_sum(Exec exec, const Reduction& job) {
  if (job.skips_nan && lanes_for(job) == DType::f64)
    return reduce_with<double>(exec, job, SkippingNan(Total<double>(job)));
  if (job.skips_nan) return reduce_with<float>(exec, job, SkippingNan(Total<float>(job)));
  const DType dtype = widened_term(job.operand[1].dtype);
  if (dtype == DType::boolean && lanes_for(job, true) == dtype)
    return reduce_with<Flag>(exec, job, Total<std::int32_t>(job), dtype);
  if (dtype == DType::i32) return reduce_with<std::int32_t>(exec, job, Total<std::int64_t>(job));
  if (!is_floating(dtype)) return reduce_with<std::int64_t>(exec, job, Total<std::int64_t>(job));
  if (lanes_for(job) == DType::f64) return reduce_with<double>(exec, job, Total<double>(job));
  if (dtype == DType::f32) return reduce_with<float>(exec, job, Total<float>(job));
  with_ShortFloat(dtype, [&]<class T>(T) { reduce_with<T>(exec, job, Total<float>(job), dtype); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void run_sum(Exec exec, const Reduction& job) {
  if (!use_simd(exec)) return portable_sum(exec, job);
  SERRATE_DISPATCH(run_sum)(exec, job);
}

}  // namespace serrate::detail
#endif
