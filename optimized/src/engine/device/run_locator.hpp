#pragma once

#include <cstdint>

#include "engine/device/kernel.hpp"
#include "engine/lists/runs.hpp"

namespace serrate::detail {

// From a row of the output to the row of one source, if it comes from that source. The source is either input.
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
  std::int64_t step = kind == RunJob::broadcast ? 0 : kind == RunJob::reversed ? -per_row : per_row;  // within a list

  SERRATE_INLINE Cursor start() const {
    Cursor cursor{};
    cursor.origin[kKey] = lists.first;
    return cursor;
  }

  SERRATE_INLINE Found operator()(Cursor& cursor, std::int64_t row) const {
    if (row < cursor.begin || row >= cursor.end) seek(cursor, row);
    if (row < cursor.from || row >= cursor.to) return {Found::skipped, {}};
    const std::int64_t offset = cursor.offset + (row - cursor.from) * step;
    return {Found::present, {0, offset, offset}};
  }

  SERRATE_INLINE void seek(Cursor& cursor, std::int64_t row) const {
    const std::int64_t list = cursor.end > 0 && row >= cursor.end
                                  ? last_at_most_near(lists, cursor.list + 1, lists.size - cursor.list - 1, row)
                                  : lists.list_of(row);
    cursor.list = list;
    cursor.from = cursor.begin = lists[list];
    cursor.to = cursor.end = lists[list + 1];
    cursor.offset = (kind == RunJob::broadcast ? list : starts[list] - (kind == RunJob::reversed ? 1 : 0)) * per_row;
    if (kind == RunJob::concatenated && is_second) cursor.from = cursor.end - source.length(list);
    if (kind == RunJob::concatenated && !is_second) cursor.to = cursor.begin + source.length(list);
  }
};

}  // namespace serrate::detail
