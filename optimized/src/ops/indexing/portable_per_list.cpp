#include "engine/device/launch.hpp"
#include "engine/device/run_locator.hpp"
#include "ops/indexing/per_list.hpp"

namespace serrate::detail {

namespace scalar {
#include "engine/math/arithmetic.inc"
}  // namespace scalar

namespace {

template <class Formula, class T>
void combine(Exec exec, const PerListJob& job) {
  const auto& [out, values, per_list] = job.operand;
  Loop loop;
  for (int d = 0; d < job.columns.rank; ++d) loop.add(job.columns.dim[d].extent, job.columns.dim[d].stride);
  Steps row{out.per_row, values.per_row};
  row[kKey] = 1;
  loop.add(job.lists.total(), row);
  loop.merge();
  const Operand operands[] = {{out.at(0, 0, job.lists.first), 0, sizeof(T)},
                              {values.at(0, 0, job.lists.first), 0, sizeof(T)},
                              {per_list.data, 0, sizeof(T)}};
  const RunLocator locator{.lists = job.lists,
                           .kind = RunJob::broadcast,
                           .starts = {},
                           .source = {},
                           .is_second = false,
                           .per_row = per_list.per_list};
  launch(exec, job.name, Kernel<Formula, RunLocator, 0b100, T, T, T>(loop, operands, locator));
}

}  // namespace

void portable_per_list(Exec exec, const PerListJob& job) {
  const DType dtype = job.operand[0].dtype;
  if (job.op == Binary::div) return with_Floating(dtype, [&]<class T>(T) { combine<scalar::Div, T>(exec, job); });
  with_Arithmetic(dtype, [&]<class T>(T) {
    if (job.op == Binary::add) return combine<scalar::Add, T>(exec, job);
    if (job.op == Binary::sub) return combine<scalar::Sub, T>(exec, job);
    combine<scalar::Mul, T>(exec, job);
  });
}

}  // namespace serrate::detail
