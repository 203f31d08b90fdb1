#pragma once

#include <cstdint>

#include "engine/host/host_map.hpp"
#include "ops/padding/spans.hpp"

namespace serrate::detail {

// One column of a jagged op. In LayoutRight a column is all the trailing dimensions, and its rows lie end to end.
// Otherwise it is one element of them, and only where the lists are not shifted may it be strided. Units are elements.
struct Column {
  const PaddingJob& job;
  const HostMap& map;
  std::int64_t width;     // elements per row
  std::int64_t last_row;  // of the lists
  Steps at;

  void write_dense(std::int64_t begin, std::int64_t end) const;
  void write_jagged(std::int64_t begin, std::int64_t end) const;
};

// Instead of such columns, for short lists in LayoutLeft.
bool should_gather(const PaddingJob& job);
void write_by_gathering(Exec exec, const PaddingJob& job, const HostMap& map);

}  // namespace serrate::detail
