#include "core/kokkos.hpp"
#include "indexing/gather.hpp"
#include "portable/kernel.hpp"
#include "portable/launch.hpp"

namespace serrate::detail {
namespace scalar {
#include "elementwise/arithmetic.inc"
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
  std::int64_t extent;

  KOKKOS_INLINE_FUNCTION static void init(BadIndex& first) { first = {-1, 0}; }

  KOKKOS_INLINE_FUNCTION static void join(BadIndex& first, const BadIndex& other) {
    if (other.position >= 0 && (first.position < 0 || other.position < first.position)) first = other;
  }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t item, BadIndex& first) const {
    const Steps at = grid.place<1>(item).at;
    const std::int64_t index = indices[at[0]];
    if (index < -extent || index >= extent) join(first, {at[1], index});
  }
};

BadIndex first_bad_index(Exec exec, const char* op, Entries indices, const Loop& loop, std::int64_t extent) {
  const Operand whole_elements{nullptr, 0, 1};
  return reduce(exec, op, loop.size, FindBadIndex{Grid(loop, &whole_elements, 0, 1), indices, extent});
}

void portable_gather(Exec exec, const Gather& gather) {
  static_assert(kIndices == kKey);
  with_word(gather.operand[0].size, [&]<class T>(T) {
    launch(
        exec, gather.name,
        Kernel<scalar::Copy, IndexLocator, 0b10, T, T>(gather.loop, gather.operand, {{}, gather.indices, gather.axis}));
  });
}

}  // namespace serrate::detail
