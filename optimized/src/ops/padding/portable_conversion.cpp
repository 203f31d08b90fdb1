#include "ops/padding/portable_padding.hpp"

namespace serrate::detail {

void portable_padding_conversion(Exec exec, const PaddingJob& job) {
  with_word(job.operand[0].size, [&]<class T>(T) {
    if (job.dense_output) return portable_write_dense<scalar::Copy, T, T>(exec, job);
    portable_write_jagged<scalar::Copy, T, T>(exec, job);
  });
}

}  // namespace serrate::detail
