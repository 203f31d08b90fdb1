#pragma once

// From a position on one side of a jagged op to the other side, for the portable kernel.

#include <algorithm>
#include <cstdint>

#include "engine/device/kernel.hpp"
#include "ops/padding/padding.hpp"

namespace serrate::detail {

// From a padded row, numbered in row-major order, down the offsets to a row of the values.
class PaddedRowLocator : public StatelessLocator {
 public:
  PaddedRowLocator(const PaddingJob& job, Found::State padding)
      : row_(job.row), depth_(job.depth), padding_(padding), options_(job.options) {
    std::int64_t rows = 1;
    for (int j = depth_ - 1; j >= 0; --j) {
      entries_[j] = job.level[j].entries;
      padded_[j] = job.extent[j + 1];
      rows_in_list_[j] = Divisor(rows *= std::max<std::int64_t>(job.extent[j + 1], 1));
    }
  }

  SERRATE_INLINE Found operator()(Cursor& /*cursor*/, std::int64_t key) const {
    std::int64_t node = rows_in_list_[0].split(key);
    for (int j = 0; j < depth_; ++j) {
      const std::int64_t end = entries_[j][node + 1];
      const std::int64_t begin = entries_[j][node];
      node = begin + shift_of(options_, end - begin, padded_[j]) +
             (j + 1 < depth_ ? rows_in_list_[j + 1].split(key) : key);
      if (node < begin || node >= end) return {padding_, {}};
    }
    Found found{Found::present, {}};
    found.offset.advance(row_, node);
    return found;
  }

 private:
  Entries entries_[kMaxDepth]{};
  std::int64_t padded_[kMaxDepth]{};
  Divisor rows_in_list_[kMaxDepth];
  Steps row_;
  int depth_;
  Found::State padding_;
  PadOptions options_;
};

// From a row of the values up the offsets to its place in the dense operands.
class ValueRowLocator {
 public:
  static constexpr int kPackets = 4;

  struct Cursor {
    Steps origin;           // moves the loop's rows to where the outermost level's lists start
    std::int64_t last_row;  // where they end
    // The list that the thread met last. Its rows in [shown, held) are in the dense operands, from their start.
    std::int64_t list, begin, shown, held, end;
    Steps dense;
  };

  ValueRowLocator(const PaddingJob& job, Found::State held)
      : row_(job.row), depth_(job.depth), held_(held), options_(job.options) {
    std::copy_n(job.level, depth_, level_);
    std::copy_n(job.extent, depth_ + 1, extent_);
    std::copy_n(job.stride, depth_ + 1, stride_);
  }

  // Which rows nested lists own is known only where their offsets are.
  SERRATE_INLINE Cursor start() const {
    Cursor cursor{};
    std::int64_t first_row = level_[0].first;
    cursor.last_row = level_[0].last;
    for (int j = 1; j < depth_; ++j) {
      first_row = level_[j].entries[first_row];
      cursor.last_row = level_[j].entries[cursor.last_row];
    }
    cursor.origin.advance(row_, first_row - level_[depth_ - 1].first);
    cursor.origin[kKey] = first_row;
    return cursor;
  }

  SERRATE_INLINE Found operator()(Cursor& cursor, std::int64_t row) const {
    if (row >= cursor.last_row) return {Found::skipped, {}};
    if (row < cursor.begin || row >= cursor.end) seek(cursor, row);
    Found found{row >= cursor.shown && row < cursor.held ? held_ : Found::absent, cursor.dense};
    found.offset.advance(stride_[depth_], row - cursor.shown);
    return found;
  }

 private:
  SERRATE_INLINE void seek(Cursor& cursor, std::int64_t row) const {
    const Level& leaves = level_[depth_ - 1];
    // A later row is usually in a list close by.
    std::int64_t node = cursor.end > 0 && row >= cursor.end
                            ? last_at_most_near(leaves.entries, cursor.list + 1, leaves.size - cursor.list - 1, row)
                            : last_at_most(leaves.entries, 0, leaves.size, row);
    cursor.list = node;
    cursor.begin = leaves.entries[node];
    cursor.end = leaves.entries[node + 1];
    cursor.shown = cursor.begin + shift_of(options_, cursor.end - cursor.begin, extent_[depth_]);
    cursor.held = cursor.shown + extent_[depth_];
    cursor.dense = {};
    for (int axis = depth_ - 1; axis > 0; --axis) {
      const Level& parents = level_[axis - 1];
      const std::int64_t parent = last_at_most(parents.entries, 0, parents.size, node);
      const std::int64_t first = parents.entries[parent];
      const std::int64_t index = node - first - shift_of(options_, parents.entries[parent + 1] - first, extent_[axis]);
      if (index < 0 || index >= extent_[axis]) cursor.held = cursor.shown;
      cursor.dense.advance(stride_[axis], index);
      node = parent;
    }
    cursor.dense.advance(stride_[0], node);
  }

  Level level_[kMaxDepth]{};
  std::int64_t extent_[kMaxDepth + 1]{};
  Steps stride_[kMaxDepth + 1]{};
  Steps row_;
  int depth_;
  Found::State held_;
  PadOptions options_;
};

}  // namespace serrate::detail
