#include "engine/device/launch.hpp"
#include "engine/device/run_locator.hpp"

namespace serrate::detail {
namespace scalar {
#include "engine/math/arithmetic.inc"
}  // namespace scalar

void portable_move_runs(Exec exec, const RunJob& job) {
  const ListOperand& out = job.operand[0];
  const int size = size_of(out.dtype);
  with_word(size, [&]<class T>(T) {
    using Move = Kernel<scalar::Copy, RunLocator, 0b10, T, T>;
    const auto from = [&](int operand, const Lists& source, bool is_used) {
      Loop loop;
      for (int d = 0; d < job.columns.rank; ++d) {
        loop.add(job.columns.dim[d].extent, {job.columns.dim[d].stride[0], job.columns.dim[d].stride[operand]});
      }
      Steps row{out.per_row};
      row[kKey] = 1;
      loop.add(is_used ? job.lists.total() : 0, row);
      loop.merge();
      const Operand operands[] = {{out.at(0, 0, job.lists.first), 0, size}, {job.operand[operand].data, 0, size}};
      const Entries starts = job.kind == RunJob::concatenated ? source.entries : job.starts;
      return Move(loop, operands,
                  {.lists = job.lists,
                   .kind = job.kind,
                   .starts = starts,
                   .source = source,
                   .is_second = operand == 2,
                   .per_row = job.operand[operand].per_row});
    };
    launch(exec, job.name, Both<Move, Move>{from(1, job.a, true), from(2, job.b, job.kind == RunJob::concatenated)});
  });
}

}  // namespace serrate::detail
