// Folds the rows of each list, with vectors that run across a strip of columns. Included once per target.
#if defined(SERRATE_HOST_ACROSS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_ACROSS_INL
#undef SERRATE_HOST_ACROSS_INL
#else
#define SERRATE_HOST_ACROSS_INL
#endif

#include <algorithm>

#include "engine/simd/stack-inl.hpp"
#include "engine/simd/workspace.hpp"
#include "ops/reduce/host_folds-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// Rows of at most a vector. Each step takes two stacks of them, so that a short list needs no loop.
template <class T, bool kPositions, class Fold, class A = typename Fold::A>
HWY_NOINLINE void fold_narrow(const Fold fold, const Settler<Fold> settle, const Stack<A> stack, const Rows rows,
                              Batch<A> batch, Totals<A> to) {
  using Position = hwy::MakeSigned<A>;
  reach(Branch::reduce_stacked);
  const T* limit = reinterpret_cast<const T*>(rows.limit);
  const A absent = fold.absent();
  const std::int64_t step = stack.step;
  const auto rows_per_stack = splat<Position>(stack.rows);
  for (std::int64_t list = 0; list < batch.count; ++list) {
    const std::int64_t length = batch.starts[list + 1] - batch.starts[list];
    const T* start = reinterpret_cast<const T*>(rows.data + (batch.starts[list] * rows.per_row + list * rows.gap));
    const T* x = start;
    auto first = Fold::start(), second = Fold::start();
    auto positions = stack.row_of_lanes();
    const auto add = [&](VectorOf<A> earlier, VectorOf<A> later) HWY_ATTR {
      fold.template add<kPositions>(first, earlier, positions);
      positions = hn::Add(positions, rows_per_stack);
      fold.template add<kPositions>(second, later, positions);
      positions = hn::Add(positions, rows_per_stack);
    };
    std::int64_t left = length * stack.width;
    // The lanes past a stack never count, so only the end of the memory needs a mask.
    const std::int64_t readable_past_end = (limit - x) - left;
    const std::int64_t left_for_masks = HWY_MAX(2 * step, step + kLanesOf<A> - readable_past_end);
    for (; left > left_for_masks; left -= 2 * step, x += 2 * step) {
      fetch_ahead<2 * kLanesOf<A>>(x, rows.ahead);
      add(load_lanes<A>(x), load_lanes<A>(x + step));
    }
    for (; HWY_UNLIKELY(left > 2 * step); left -= 2 * step, x += 2 * step)
      add(load_first<A>(x, step, limit), load_first<A>(x + step, step, limit));
    fetch_ahead<1>(x, rows.ahead);
    const std::int64_t in_first = HWY_MIN(left, step);
    add(load_first<A>(x, in_first, limit, absent), load_first<A>(x + in_first, left - in_first, limit, absent));
    auto state = Fold::template unstacked<kPositions>(stack, first, second);
    if constexpr (Fold::kChooses && std::is_floating_point_v<A> && !kPositions) {
      // Only the order of the rows says which zero came first.
      if (HWY_UNLIKELY(!hn::AllFalse(hn::ScalableTag<A>(),
                                     hn::And(hn::Eq(state.value, splat<A>(0)), first_lanes<A>(stack.width))))) {
        state = Fold::start();
        for (std::int64_t i = 0; i < length; ++i)
          fold.template add<false>(state, load_first<A>(start + i * stack.width, stack.width, limit), positions);
      }
    }
    settle.template store<kPositions>(state, splat<Position>(length), to, list * to.pitch, stack.width);
  }
}

// Rows of more than a vector, whose last steps back to overlap the one before. Listed rows have offsets, and
// in a sum weights.
template <class T, class Fold, bool kIsListed, bool kPositions>
class Wide {
 public:
  using A = typename Fold::A;

  static HWY_NOINLINE void lists(const Fold fold, const Settler<Fold> settle, const Rows rows, Batch<A> batch,
                                 Totals<A> to) {
    // The rows that cross the strip together, while each block of totals is in registers.
    const std::int64_t group_rows = rows.width <= 4 * kLanes    ? INT32_MAX
                                    : rows.width <= 16 * kLanes ? 4 * kGroupRows
                                                                : kGroupRows;
    // Very wide rows are as many streams, which the hardware follows.
    const std::int64_t ahead = rows.ahead == 0 || rows.per_row > 4096
                                   ? 0
                                   : HWY_MAX(rows.ahead, HWY_MIN(group_rows, 2 * kGroupRows) * rows.per_row);
    const Workspace<Held> held;
    for (std::int64_t list = 0; list < batch.count; ++list) {
      Group group{.list = list,
                  .start = batch.starts[list],
                  .length = batch.starts[list + 1] - batch.starts[list],
                  .from = 0,
                  .until = 0,
                  .ahead = ahead};
      do {
        group.from = group.until;
        group.until = std::min(group.from + group_rows, group.length);
        std::int64_t column = 0;
        for (; column + 2 * kLanes < rows.width; column += 4 * kLanes)
          fold_block<4>(fold, settle, rows, group, column, *held, to);
        if (column < rows.width) fold_block<2>(fold, settle, rows, group, column, *held, to);
      } while (group.until < group.length);
    }
  }

 private:
  using Position = hwy::MakeSigned<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>, kGroupRows = 8;

  // Positions [from, until) of a list.
  struct Group {
    std::int64_t list, start, length, from, until;
    std::int64_t ahead;
  };

  // The states between one group and the next.
  struct Held {
    alignas(kLine) std::byte bytes[(kTotals / kLanes + 4) * sizeof(typename Fold::State)];
  };

  template <int kVectors>
  static HWY_INLINE void fold_block(const Fold& fold, const Settler<Fold>& settle, const Rows& rows, const Group& group,
                                    std::int64_t column, Held& room, Totals<A> to) {
    auto* held = reinterpret_cast<typename Fold::State*>(room.bytes) + column / kLanes;
    std::int64_t at[kVectors];
    typename Fold::State state[kVectors];
    for (int k = 0; k < kVectors; ++k) {
      at[k] = HWY_MIN(column + k * kLanes, rows.width - kLanes);
      state[k] = group.from == 0 ? Fold::start() : held[k];
    }
    const std::byte* next = rows.data + ((group.start + group.from) * rows.per_row + group.list * rows.gap);
    for (std::int64_t i = group.from; i < group.until; ++i, next += rows.per_row) {
      const std::int64_t row = group.start + i;
      const T* x = reinterpret_cast<const T*>(kIsListed ? rows.data + rows.offsets[row] : next);
      if constexpr (kIsListed) {
        for (std::size_t byte = 0; byte < kVectors * kLanes * sizeof(T); byte += kLine)
          prefetch(rows.data + column * sizeof(T) + byte, rows.offsets[row + kRowsAhead]);
      } else {
        fetch_ahead<kVectors * kLanes>(x + column, group.ahead);
      }
      for (int k = 0; k < kVectors; ++k) {
        if constexpr (kIsListed && !Fold::kChooses) {
          state[k].value =
              hn::MulAdd(splat<A>(static_cast<const A*>(rows.weights)[row]), load_lanes<A>(x + at[k]), state[k].value);
        } else {
          fold.template add<kPositions>(state[k], load_lanes<A>(x + at[k]), splat<Position>(i));
        }
      }
    }
    if (group.until < group.length) {
      for (int k = 0; k < kVectors; ++k) held[k] = state[k];
    } else {
      for (int k = 0; k < kVectors; ++k)
        settle.template store<kPositions>(state[k], splat<Position>(group.length), to, group.list * to.pitch + at[k],
                                          kLanes);
    }
  }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
