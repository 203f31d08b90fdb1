#include "ops/indexing/indexing.hpp"

namespace serrate::detail {

void find_row_offsets(const Entries indices, const Axis table, std::int64_t per_row, std::int64_t begin,
                      std::int64_t count, std::int64_t* __restrict offsets) {
  if (indices.data == nullptr) {
    for (std::int64_t i = 0; i < count; ++i) offsets[i] = (begin + i) * per_row;
  } else if (const std::int64_t* plain = indices.plain()) {
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < count; ++i) offsets[i] = table.offset(plain[begin + i]);
  } else {
    for (std::int64_t i = 0; i < count; ++i) offsets[i] = table.offset(indices[begin + i]);
  }
}

}  // namespace serrate::detail
