#include "jagged/portable_jagged.hpp"

namespace serrate::detail {

void portable_jagged_conversion(Exec exec, const Jagged& job) {
  with_word(job.operand[0].size, [&]<class T>(T) {
    if (job.dense_output) return portable_write_dense<scalar::Copy, T, T>(exec, job);
    portable_write_jagged<scalar::Copy, T, T>(exec, job);
  });
}

}  // namespace serrate::detail
