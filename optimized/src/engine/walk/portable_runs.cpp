#include "engine/portable/kernel.hpp"
#include "engine/portable/launch.hpp"
#include "engine/walk/runs.hpp"

namespace serrate::detail {
namespace scalar {
#include "engine/math/arithmetic.inc"
}  // namespace scalar

// From a row of the output to the row of one source, if it comes from that source.
struct RunLocator {
  static constexpr int kPackets = 4;

  struct Cursor {
    Steps origin;
    // The list that the thread met last. Rows [from, to) of it come from the source, starting at `offset`.
    std::int64_t list, begin, end, from, to, offset;
  };

  Lists lists;
  RunJob::Kind kind;
  Entries starts;
  Lists source;
  bool is_second;
  std::int64_t per_row;

  SERRATE_INLINE Cursor start() const {
    Cursor cursor{};
    cursor.origin[kKey] = lists.first;
    return cursor;
  }

  SERRATE_INLINE Found operator()(Cursor& cursor, std::int64_t row) const {
    if (row < cursor.begin || row >= cursor.end) seek(cursor, row);
    if (row < cursor.from || row >= cursor.to) return {Found::skipped, {}};
    return {Found::present, {0, cursor.offset + (kind == RunJob::broadcast ? 0 : (row - cursor.from) * per_row)}};
  }

  SERRATE_INLINE void seek(Cursor& cursor, std::int64_t row) const {
    const std::int64_t list = cursor.end > 0 && row >= cursor.end
                                  ? last_at_most_near(lists, cursor.list + 1, lists.size - cursor.list - 1, row)
                                  : lists.list_of(row);
    cursor.list = list;
    cursor.from = cursor.begin = lists[list];
    cursor.to = cursor.end = lists[list + 1];
    cursor.offset = (kind == RunJob::broadcast ? list : starts[list]) * per_row;
    if (kind == RunJob::concatenated && is_second) cursor.from = cursor.end - source.length(list);
    if (kind == RunJob::concatenated && !is_second) cursor.to = cursor.begin + source.length(list);
  }
};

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
