#include "jagged/portable_jagged.hpp"

namespace serrate::detail {

void portable_jagged_arithmetic(Exec exec, const Jagged& job) {
  with_Arithmetic(job.dtype, [&]<class T>(T) {
    if (job.dense_output) return portable_write_dense<scalar::Add, T, T, T>(exec, job);
    if (job.op == MapOp::add) return portable_write_jagged<scalar::Add, T, T, T>(exec, job);
    if (job.op == MapOp::mul) return portable_write_jagged<scalar::Mul, T, T, T>(exec, job);
    portable_write_jagged<scalar::Add, T, T, T, T>(exec, job);
  });
}

}  // namespace serrate::detail
