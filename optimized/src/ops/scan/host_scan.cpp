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
  const Strips strips(job.columns, !job.runs_across() ? 1 : exponentiates ? kWidestStrip / 4 : kWidestStrip);
  const DType dtype = computed(job.operand[0].dtype);
  const auto run = [&]<class Folder>(std::type_identity<Folder>) {
    fold_lists(exec, job, strips, Folder(job, strips.width()));
  };
  if (!is_floating(dtype) && size_of(dtype) < 8) return run(std::type_identity<Cumsum<std::int32_t>>());
  if (!is_floating(dtype)) return run(std::type_identity<Cumsum<std::int64_t>>());
  if (job.op == Scan::cumsum && dtype == DType::f32) return run(std::type_identity<Cumsum<float>>());
  if (job.op == Scan::cumsum) return run(std::type_identity<Cumsum<double>>());
  if (dtype == DType::f32) return run(std::type_identity<Softmax<float>>());
  run(std::type_identity<Softmax<double>>());
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_scan(Exec exec, const ScanJob& job) { SERRATE_DISPATCH(host_scan)(exec, job); }

}  // namespace serrate::detail
#endif
