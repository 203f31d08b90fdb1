// The products, variances and counts.

#include "engine/core/simd.hpp"

#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_statistics.cpp"
#include <hwy/foreach_target.h>

#include "ops/reduce/host_folds-inl.hpp"
#include "ops/reduce/host_reducer-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class A>
void reduce_floats(Exec exec, const Reduction& job) {
  const auto reduce = [&](const auto& fold) { reduce_with<A>(exec, job, fold); };
  const auto reduce_some = [&](const auto& fold) { job.skips_nan ? reduce(SkippingNan(fold)) : reduce(fold); };
  if (job.op == Reduce::prod) return reduce_some(ProductOfAll<A>());
  if (job.op == Reduce::count_nonzero) return reduce_some(NonzeroCount<A>(job));
  job.skips_nan ? reduce(Variance<A, true>(job)) : reduce(Variance<A, false>(job));
}

}  // namespace

void host_statistics(Exec exec, const Reduction& job) {
  const DType dtype = lanes_for(job, job.op == Reduce::count_nonzero);
  if (job.op == Reduce::prod && !is_floating(dtype)) {
    if (dtype == DType::i32) return reduce_with<std::int32_t>(exec, job, ProductOfAll<std::int64_t>());
    return reduce_with<std::int64_t>(exec, job, ProductOfAll<std::int64_t>());
  }
  if (job.op == Reduce::prod && job.widens) {
    if (job.skips_nan) return reduce_with<double>(exec, job, SkippingNan(ScaledProduct()));
    return reduce_with<double>(exec, job, ScaledProduct());
  }
  size_of(dtype) == sizeof(double) ? reduce_floats<double>(exec, job) : reduce_floats<float>(exec, job);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_statistics(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_statistics)(exec, job); }

void run_statistic(Exec exec, const Reduction& job) {
  const bool may_be_mended = may_leave_range(job.op, job.operand[1].dtype);
  if (!use_simd(exec))
    return (job.op == Reduce::prod && !may_be_mended ? portable_sum : portable_statistics)(exec, job);
  if (job.op == Reduce::logsumexp) return host_logsumexp(exec, job);
  if (job.widens || !may_be_mended) return host_statistics(exec, job);
  const RangeWatch watch;
  host_statistics(exec, job);
  if (watch.overflowed() || watch.underflowed()) mend_range(exec, job, watch);
}

}  // namespace serrate::detail
#endif
