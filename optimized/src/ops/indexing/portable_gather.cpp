#include "engine/core/kokkos.hpp"
#include "engine/portable/kernel.hpp"
#include "engine/portable/launch.hpp"
#include "ops/indexing/gather.hpp"

namespace serrate::detail {
namespace scalar {
#include "engine/math/arithmetic.inc"
}  // namespace scalar

struct IndexLocator : StatelessLocator {
  Entries indices;
  Axis axis;

  SERRATE_INLINE Found operator()(Cursor& /*cursor*/, std::int64_t key) const {
    return {Found::present, {0, axis.offset(indices[key])}};
  }
};

struct FindBadIndex {
  using value_type = BadIndex;

  Grid grid;
  Entries indices;
  IndexRange range;

  KOKKOS_INLINE_FUNCTION static void init(BadIndex& first) { first = {-1, 0}; }

  KOKKOS_INLINE_FUNCTION static void join(BadIndex& first, const BadIndex& other) {
    if (other.position >= 0 && (first.position < 0 || other.position < first.position)) first = other;
  }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item, BadIndex& first) const {
    const Steps at = grid.place<1>(item).at;
    const std::int64_t index = indices[at[0]];
    if (index < range.least || index >= range.extent) join(first, {at[1], index});
  }
};

BadIndex first_bad_index(Exec exec, const char* op, Entries indices, const Loop& loop, IndexRange range) {
  return reduce(exec, op, loop.size, FindBadIndex{.grid = Grid(loop), .indices = indices, .range = range});
}

void portable_gather(Exec exec, const Gather& gather) {
  with_word(gather.operand[0].size, [&]<class T>(T) {
    launch(
        exec, gather.name,
        Kernel<scalar::Copy, IndexLocator, 0b10, T, T>(gather.loop, gather.operand, {{}, gather.indices, gather.axis}));
  });
}

}  // namespace serrate::detail
