#include "engine/core/simd.hpp"

#include "ops/scan/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/scan/host_scan.cpp"
#include <hwy/foreach_target.h>

#include "ops/scan/host_cumsum-inl.hpp"
#include "ops/scan/host_softmax-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
void host_scan(Exec exec, const ScanJob& job) {
  // A wider strip has shorter pieces, and a softmax in pieces takes each exponential twice.
  const bool exponentiates = job.op == Scan::softmax || job.op == Scan::log_softmax;
  const Strips strips(job.columns, !takes_columns_together(job)          ? 1
                                   : exponentiates || !job.runs_across() ? kWidestStrip / 4
                                                                         : kWidestStrip);
  const KeptLists lists(exec, job.name, job.lists);
  with_lanes(computed(job.operand[0].dtype), [&]<class A>(A) {
    if (job.op == Scan::cumsum) return fold_lists(exec, job.name, lists, strips, Cumsum<A>(job, lists, strips.width()));
    if constexpr (std::is_floating_point_v<A>)
      fold_lists(exec, job.name, lists, strips, Softmax<A>(job, lists, strips.width()));
  });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_scan(Exec exec, const ScanJob& job) { SERRATE_DISPATCH(host_scan)(exec, job); }

}  // namespace serrate::detail
#endif
