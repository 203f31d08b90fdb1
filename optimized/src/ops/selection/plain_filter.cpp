// A filter by a mask on a CPU without a SIMD path.

#include "engine/core/chunks.hpp"
#include "ops/selection/selection.hpp"

namespace serrate::detail {
namespace {

template <class F>
void for_each_list(Exec exec, const char* op, const Lists& lists, const F& f) {
  const std::int64_t cost = 16 * (lists.total() / std::max<std::int64_t>(lists.size, 1) + 1);
  for_each_chunk(exec, op, lists.size, cost, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t list = first; list < last; ++list) f(list);
  });
}

int count_of(std::byte flag) { return flag != std::byte{0} ? 1 : 0; }

}  // namespace

void count_kept_plainly(Exec exec, const char* op, const Lists& lists, const Tensor& mask, std::int64_t* lengths) {
  for_each_list(exec, op, lists, [&lists, flags = mask.data, step = mask.stride[0], lengths](std::int64_t list) {
    std::int64_t kept = 0;
    for (std::int64_t row = lists[list], end = lists[list + 1]; row < end; ++row) kept += count_of(flags[row * step]);
    lengths[list] = kept;
  });
}

void write_kept_plainly(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const std::int64_t* entries,
                        std::int64_t* sources) {
  for_each_list(exec, op, lists, [&, flags = mask.data, step = mask.stride[0]](std::int64_t list) {
    // A row that is dropped is overwritten by the next, so no branch depends on the mask.
    const std::int64_t* end = sources + entries[list + 1];
    std::int64_t row = lists[list];
    for (std::int64_t* to = sources + entries[list]; to < end; ++row) {
      *to = row;
      to += count_of(flags[row * step]);
    }
  });
}

}  // namespace serrate::detail
