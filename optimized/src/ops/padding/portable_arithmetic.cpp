#include "ops/padding/portable_padding.hpp"

namespace serrate::detail {

void portable_padding_arithmetic(Exec exec, const PaddingJob& job) {
  with_Arithmetic(job.dtype, [&]<class T>(T) {
    if (job.dense_output) return portable_write_dense<scalar::Add, T, T, T>(exec, job);
    if (job.op == MapOp::add) return portable_write_jagged<scalar::Add, T, T, T>(exec, job);
    if (job.op == MapOp::mul) return portable_write_jagged<scalar::Mul, T, T, T>(exec, job);
    invariant(job.op == MapOp::add3, "padding has no other arithmetic");
    portable_write_jagged<scalar::Add, T, T, T, T>(exec, job);
  });
}

}  // namespace serrate::detail
