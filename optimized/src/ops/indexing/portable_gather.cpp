#include "engine/core/kokkos.hpp"
#include "engine/device/elements.hpp"
#include "engine/device/kernel.hpp"
#include "engine/device/launch.hpp"
#include "engine/device/small_numbers.hpp"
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

// For rows of under a few packets, where a packet per thread would leave most of each sector unused. The threads of a
// warp take neighbouring elements, several times. The loop has at most two dimensions.
template <class Word>
struct GatherElements {
  static constexpr int kInFlight = 4;

  Gather gather;
  Divisor run{gather.loop.dim[0].extent};

  std::int64_t threads() const { return parts_of<std::int64_t>(gather.loop.size, kWarp * kInFlight) * kWarp; }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    reach(Branch::gather_by_elements);
    const std::int64_t first = (thread & -kWarp) * kInFlight + (thread & (kWarp - 1));
    if (first >= gather.loop.size) return;
    Steps at[kInFlight];
    std::int64_t indices[kInFlight];
    Word held[kInFlight];
    // The first element stands in for those past the end, so that no load waits behind a branch.
    SERRATE_UNROLL
    for (int i = 0; i < kInFlight; ++i) {
      std::int64_t column = first + i * kWarp < gather.loop.size ? first + i * kWarp : first;
      at[i] = {};
      at[i].advance(gather.loop.dim[1].stride, run.split(column));
      at[i].advance(gather.loop.dim[0].stride, column);
      indices[i] = gather.indices[at[i][kIndices]];
    }
    SERRATE_UNROLL
    for (int i = 0; i < kInFlight; ++i)
      held[i] = read<Word>(gather.operand[1].data + (at[i][1] + gather.axis.offset(indices[i])));
    SERRATE_UNROLL
    for (int i = 0; i < kInFlight; ++i) write(gather.operand[0].data + at[i][0], held[i]);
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
    const bool is_padding = range.has_padding && index == range.padding;
    if ((index < 0 || index >= range.extent) && !is_padding) join(first, {at[1], index});
  }
};

BadIndex first_bad_index(Exec exec, const char* op, Entries indices, const Loop& loop, IndexRange range) {
  return reduce(exec, op, loop.size, FindBadIndex{.grid = Grid(loop), .indices = indices, .range = range});
}

void portable_gather(Exec exec, const Gather& gather) {
  if (gather.loop.size == 0) return;
  const Dim& run = gather.loop.dim[0];
  const std::int64_t run_bytes = run.extent * gather.operand[0].size;
  const bool is_narrow = run.stride[kIndices] != 0 || (run_bytes % kPacketBytes != 0 && run_bytes < 4 * kPacketBytes);
  with_word(gather.operand[0].size, [&]<class T>(T) {
    if (use_teams(exec) && is_narrow && gather.loop.rank <= 2)
      return launch(exec, gather.name, GatherElements<T>{gather});
    launch(
        exec, gather.name,
        Kernel<scalar::Copy, IndexLocator, 0b10, T, T>(gather.loop, gather.operand, {{}, gather.indices, gather.axis}));
  });
}

}  // namespace serrate::detail
