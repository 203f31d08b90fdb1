// Apart from the other entry points, so that only a program that calls the math links it.

#include "engine/core/check.hpp"
#include "engine/core/tuning.hpp"
#include "ops/elementwise/elementwise.hpp"

namespace serrate::detail {

void unary(Exec exec, Unary op, const Tensor& x, const Tensor& out) {
  const char* name = name_of(op);
  check_shape(name, {"out", out}, shape_of(x));
  check_memory(name, {"out", out}, {updatable("x", x)});
  MapJob job = map_job(name, static_cast<MapOp>(op), out, {&x});
  if (job.loop.size == 0) return;
  if (use_simd(exec)) return host_map(exec, job, unary_kernel(job.op, job.dtype));
  portable_unary(exec, job);
}

}  // namespace serrate::detail
