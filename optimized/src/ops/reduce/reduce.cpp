#include "ops/reduce/reduce.hpp"

#include "engine/core/tuning.hpp"
#include "ops/reduce/rules.hpp"

namespace serrate::detail {
namespace {

void run_on_host(Exec exec, const Reduction& job) {
  if (decides(job.op)) return host_decide(exec, job);
  if (job.op == Reduce::logsumexp) return host_logsumexp(exec, job);
  if (job.is_statistic() || job.op == Reduce::prod) return host_statistics(exec, job);
  if (finds_extreme(job.op)) return host_extreme(exec, job);
  host_sum(exec, job);
}

}  // namespace

Reduction::Reduction(const ListJob& job, Rule rule)
    : ListJob(job), Rule(rule), empty(empty_list_result(op, job.operand[0].dtype)) {
  for (ListOperand* of : {&operand[0], &operand[1]}) {
    if (decides(op)) of->dtype = DType::boolean;
  }
}

void run_reduction(Exec exec, const Reduction& job) {
  if (job.lists.size == 0 || job.columns.size == 0) return;
  const DType dtype = job.operand[1].dtype;
  if (!use_simd(exec)) {
    if (job.is_statistic() || may_leave_range(job.op, dtype)) return portable_statistics(exec, job);
    return portable_reduce(exec, job);
  }
  if (job.widens || !may_leave_range(job.op, dtype)) return run_on_host(exec, job);
  const RangeWatch watch;
  run_on_host(exec, job);
  if (watch.overflowed() || watch.underflowed()) mend_range(exec, job, watch);
}

}  // namespace serrate::detail
