#pragma once

// Cuts a range of a jagged op's output into spans, however the lists nest. Positions are counted in units, a fixed
// number to the row, so that threads can share a long list or a long row.

#include <algorithm>
#include <cstdint>

#include "ops/padding/padding.hpp"

namespace serrate::detail {

// Units [from, to) of consecutive innermost lists, whose places in the dense operands are evenly spaced.
struct Span {
  std::int64_t list, lists;
  std::int64_t from, to;
  bool present;  // the other side has these lists at all
  Steps dense;   // the offsets of the first list in the dense operands
};

// Positions run through the padded rows.
template <class F>
void for_each_dense_span(const PaddingJob& job, std::int64_t units, std::int64_t begin, std::int64_t end, F f) {
  const std::int64_t padded = job.extent[job.depth] * units;
  while (begin < end) {
    std::int64_t index[kMaxDepth]{};
    std::int64_t slot = begin / padded;
    const std::int64_t from = begin % padded;
    Span span{0, 1, from, std::min(padded, from + end - begin), true, {}};
    for (int axis = job.depth - 1; axis >= 0; slot /= job.extent[axis--]) {
      index[axis] = slot % job.extent[axis];
      span.dense.advance(job.stride[axis], index[axis]);
    }
    const std::int64_t place = index[job.depth - 1];
    if (span.to - from == padded) span.lists = std::min((end - begin) / padded, job.extent[job.depth - 1] - place);

    span.list = index[0];
    for (int axis = 1; axis < job.depth && span.present; ++axis) {
      const Entries& parents = job.level[axis - 1].entries;
      const std::int64_t siblings_left = parents[span.list + 1] - parents[span.list] - index[axis];
      span.list = parents[span.list] + index[axis];
      span.present = siblings_left > 0;
      if (span.present && axis == job.depth - 1) span.lists = std::min(span.lists, siblings_left);
    }
    f(span);
    begin += span.lists * (span.to - from);
  }
}

// Positions run through the rows of the values. The search starts at `list`, which is left where the next range's can.
template <class F>
void for_each_jagged_span(const PaddingJob& job, std::int64_t units, std::int64_t begin, std::int64_t end,
                          std::int64_t& list, F f) {
  const Level& leaves = job.leaves();
  while (begin < end) {
    list = last_at_most_near(leaves.entries, list, leaves.size - list, begin / units);
    const std::int64_t start = leaves.entries[list] * units;
    const std::int64_t whole =
        begin > start ? 0 : last_at_most_near(leaves.entries, list, leaves.size + 1 - list, end / units) - list;
    Span span{list, std::max<std::int64_t>(whole, 1), begin - start, end - start, true, {}};

    std::int64_t node = list;
    for (int axis = job.depth - 1; axis > 0; --axis) {
      const Level& parents = job.level[axis - 1];
      const std::int64_t parent = last_at_most(parents.entries, 0, parents.size, node);
      const std::int64_t index = node - parents.entries[parent];
      span.present &= index < job.extent[axis];
      if (axis == job.depth - 1) {
        span.lists = std::min(span.lists, parents.entries[parent + 1] - node);
        if (span.present) span.lists = std::min(span.lists, job.extent[axis] - index);
      }
      span.dense.advance(job.stride[axis], index);
      node = parent;
    }
    span.dense.advance(job.stride[0], node);
    f(span);
    begin = std::min(end, leaves.entries[list + span.lists] * units);
    list += span.lists - 1;
  }
}

}  // namespace serrate::detail
