// Takes a fold through a batch, in the shape that suits it. Included once per target.
#if defined(SERRATE_FOLD_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_FOLD_BATCH_INL
#undef SERRATE_FOLD_BATCH_INL
#else
#define SERRATE_FOLD_BATCH_INL
#endif

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/host/shapes-inl.hpp"
#include "engine/host/workspace.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kWidestFold = 2048;

// Where a fold's states go: finished into a row per list, or as they are for a piece.
template <class Fold>
struct Results {
  using A = typename Fold::A;
  using Result = typename Fold::Result;

  Target to;
  Result empty;
  bool is_partial = false;

  HWY_INLINE void put(const Fold& fold, const typename Fold::State& state, VectorOf<A> count, std::int64_t list,
                      std::int64_t column) const {
    if (HWY_UNLIKELY(is_partial)) {
      std::memcpy(to.data + (column + kLanesOf<A> - 1) / kLanesOf<A> * sizeof state, &state, sizeof state);
      return;
    }
    Result* at = reinterpret_cast<Result*>(to.data + list * to.pitch) + column;
    const auto results = fold.finish(state, count);
    const auto is_empty = fold.is_empty(state, count);
    if constexpr (sizeof(Result) == sizeof(A)) {
      store_lanes(choose(is_empty, splat<Result>(empty), results), at);
    } else {
      const hn::ScalableTag<Result> wide;
      const auto marked = choose(is_empty, splat<typename Fold::Index>(-1), results);
      const auto low = hn::PromoteLowerTo(wide, marked), high = hn::PromoteUpperTo(wide, marked);
      store_lanes(hn::IfNegativeThenElse(low, splat<Result>(empty), low), at);
      store_lanes(hn::IfNegativeThenElse(high, splat<Result>(empty), high), at + kLanesOf<Result>);
    }
  }
};

template <class Fold, class Source, class A = typename Fold::A>
HWY_NOINLINE void fold_stacks(const Fold& HWY_RESTRICT fold, const Batch<A>& HWY_RESTRICT batch,
                              const Source& HWY_RESTRICT source, const Results<Fold>& HWY_RESTRICT results,
                              typename Stacked<A, Source>::Plan plan, std::int64_t first, std::int64_t last) {
  reach(Branch::rows_in_stacks);
  const std::int64_t height = batch.stack->rows;
  if constexpr (TakesPasses<Fold>) {
    for (; first < last; first += height) {
      const Stacked<A, Source> rows(batch, source, plan, first);
      results.put(fold, fold.of_rows(rows), rows.counts(), first, 0);
    }
  } else {
    // With one pass, many vectors of results can share its loops.
    constexpr std::int64_t kAtOnce = 32;
    typename Fold::State states[kAtOnce + 1];
    while (first < last) {
      const std::int64_t end = HWY_MIN(first + kAtOnce, last);
      Stacked<A, Source>(batch, source, plan, first).fold_lists(states, end - first, fold);
      for (auto* state = states; first < end; first += height, ++state) {
        const Stacked<A, Source> rows(batch, source, plan, first);
        if constexpr (requires { fold.in_order(*state, rows); }) *state = fold.in_order(*state, rows);
        results.put(fold, *state, rows.counts(), first, 0);
      }
    }
  }
}

template <class Fold, class Source, class A = typename Fold::A>
HWY_NOINLINE void fold_narrow(const Fold& HWY_RESTRICT fold, const Batch<A>& HWY_RESTRICT batch, const Source& HWY_RESTRICT source, const Results<Fold>& HWY_RESTRICT results) {
  const typename Stacked<A, Source>::Plan plan(batch, source);
  const bool are_short = batch.width == 1 && source.x.gap == 0 && batch.rows <= 4 * batch.count && batch.origin == 0;
  if (!are_short) return fold_stacks(fold, batch, source, results, plan, 0, batch.count);
  for (std::int64_t first = 0; first < batch.count; first += kLanesOf<A>) {
    if (HWY_LIKELY(ListPerLane<A>::fits(batch, first))) {
      const ListPerLane<A> rows(batch, source, first);
      if constexpr (TakesPasses<Fold>) {
        results.put(fold, fold.of_rows(rows), rows.counts(), first, 0);
      } else {
        results.put(fold, rows.fold(fold), rows.counts(), first, 0);
      }
    } else {
      fold_stacks(fold, batch, source, results, plan, first, HWY_MIN(first + kLanesOf<A>, batch.count));
    }
  }
}

// A group of rows crosses the strip together, so that each row is read in order while a block of states stays in
// registers. The last vector steps back to overlap the one before.
template <class T, class Fold, bool kIsListed>
class WideFold {
 public:
  using A = typename Fold::A;

  static HWY_NOINLINE void run(const Fold& HWY_RESTRICT fold, const Batch<A>& HWY_RESTRICT batch, const Rows& HWY_RESTRICT rows, const A* weights, const Results<Fold>& HWY_RESTRICT results) {
    constexpr std::int64_t kFewRows = 8;
    const std::int64_t group_rows = kTakesPasses                 ? 2 * kFewRows
                                    : batch.width <= 4 * kLanes  ? INT32_MAX
                                    : batch.width <= 16 * kLanes ? 4 * kFewRows
                                                                 : kFewRows;
    // Rows that lie far apart are as many streams, each of which is fetched along itself.
    const bool are_streams = rows.pitch > 4096 || rows.ahead != kFetchedAhead;
    const std::int64_t ahead = are_streams ? rows.ahead : HWY_MAX(rows.ahead, HWY_MIN(group_rows, 16) * rows.pitch);
    const Workspace<RowTile<(kWidestFold / kLanes + 4) * sizeof(State)>> held;
    WideFold wide{fold, batch, rows, weights, results, held->template as<State>(), ahead};
    for (std::int64_t list = 0; list < batch.count; ++list) {
      Group group{.list = list, .length = batch.length(list), .from = 0, .until = 0};
      do {
        group.from = group.until;
        group.until = std::min(group.from + group_rows, group.length);
        std::int64_t column = 0;
        if constexpr (kTakesPasses) {
          for (; column < batch.width; column += kLanes) wide.take_passes(group, column);
        } else {
          for (; column + 2 * kLanes < batch.width; column += 4 * kLanes) wide.template add_rows<4>(group, column);
          if (column < batch.width) wide.template add_rows<2>(group, column);
        }
      } while (group.until < group.length);
    }
  }

  using State = typename Fold::State;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr bool kTakesPasses = TakesPasses<Fold>;

  // Positions [from, until) of a list.
  struct Group {
    std::int64_t list, length, from, until;
  };

  HWY_INLINE const std::byte* first_row(const Group& group) const {
    return rows.data + ((batch.starts[group.list] + group.from) * rows.pitch + group.list * rows.gap);
  }

  HWY_INLINE void leave(const Group& group, std::int64_t column, const State& state) const {
    if (group.until < group.length) {
      held[static_cast<std::uint64_t>(column) / kLanes] = state;
    } else {
      results.put(fold, state, splat<A>(group.length), group.list, HWY_MIN(column, batch.width - kLanes));
    }
  }

  HWY_INLINE void take_passes(const Group& group, std::int64_t column) const {
    const std::byte* x = first_row(group) + HWY_MIN(column, batch.width - kLanes) * sizeof(T);
    const State own = fold.of_rows(Down<A, T>{x, rows.pitch, group.until - group.from, batch.origin + group.from, ahead});
    leave(group, column, group.from == 0 ? own : fold.join(held[static_cast<std::uint64_t>(column) / kLanes], own));
  }

  template <int kVectors>
  HWY_INLINE void add_rows(const Group& group, std::int64_t column) const {
    std::int64_t at[kVectors];
    State states[kVectors];
    _Pragma("GCC unroll 4") for (int k = 0; k < kVectors; ++k) {
      at[k] = HWY_MIN(column + k * kLanes, batch.width - kLanes);
      states[k] = group.from == 0 ? fold.start() : held[static_cast<std::uint64_t>(column) / kLanes + k];
    }
    const std::byte* next = first_row(group);
    for (std::int64_t i = group.from, row = batch.starts[group.list] + i; i < group.until; ++i, ++row) {
      const std::byte* x = kIsListed ? rows.data + rows.offsets[row] : std::exchange(next, next + rows.pitch);
      if constexpr (kIsListed) {
        for (std::size_t byte = 0; byte < kVectors * kLanes * sizeof(T); byte += kLine)
          prefetch(rows.data + column * sizeof(T) + byte, rows.offsets[row + kRowsAhead / 2]);
      } else {
        fetch_ahead<kVectors * kLanes * sizeof(T)>(x + column * sizeof(T), ahead);
      }
      _Pragma("GCC unroll 4") for (int k = 0; k < kVectors; ++k) {
        const auto lanes = load_lanes<A>(reinterpret_cast<const T*>(x) + at[k]);
        if constexpr (kIsListed && Fold::kWeighs) {
          states[k] = hn::MulAdd(splat<A>(weights[row]), lanes, states[k]);
        } else {
          states[k] = fold.add(states[k], lanes, splat<typename Fold::Index>(batch.origin + i));
        }
      }
    }
    _Pragma("GCC unroll 4") for (int k = 0; k < kVectors; ++k) leave(group, column + k * kLanes, states[k]);
  }

  const Fold& fold;
  const Batch<A>& batch;
  const Rows& rows;
  const A* weights;
  const Results<Fold>& results;
  State* held;  // between one group and the next
  std::int64_t ahead;
};

// The rows have elements T. The weights, if they have data, are A.
template <class T, class Fold, class A = typename Fold::A>
void fold_batch(const Fold& fold, const Batch<A>& batch, const Rows& rows, const Results<Fold>& results,
                const Rows& weights = {}) {
  if constexpr (Fold::kPools) {
    if (rows.offsets != nullptr)
      return WideFold<T, Fold, true>::run(fold, batch, rows, reinterpret_cast<const A*>(weights.data), results);
  }
  if constexpr (Fold::kWeighs) {
    if (weights.data != nullptr) return fold_narrow(fold, batch, NarrowRows<A, T, true>{rows, weights}, results);
  }
  if (batch.is_one_row() && rows.gap == 0) return WideFold<T, Fold, false>::run(fold, batch.as_one_row(), rows, nullptr, results);
  if (!batch.is_wide()) return fold_narrow(fold, batch, NarrowRows<A, T, false>{rows, weights}, results);
  WideFold<T, Fold, false>::run(fold, batch, rows, nullptr, results);
}

// Joins the states of a long list's pieces in a tree.
template <class Fold, class A = typename Fold::A>
void join_pieces(const Fold& fold, std::byte* partials, std::int64_t step, std::int64_t pieces, std::int64_t width,
                 std::int64_t length, const Results<Fold>& results) {
  using State = typename Fold::State;
  const auto load = [](const std::byte* from) HWY_ATTR {
    State state;
    std::memcpy(&state, from, sizeof state);
    return state;
  };
  const std::int64_t vectors = (width + kLanesOf<A> - 1) / kLanesOf<A>;
  for (std::int64_t apart = 1; apart < pieces; apart *= 2) {
    for (std::int64_t i = 0; i + apart < pieces; i += 2 * apart) {
      for (std::byte *at = partials + i * step, *end = at + vectors * sizeof(State); at < end; at += sizeof(State)) {
        const State both = fold.join(load(at), load(at + apart * step));
        std::memcpy(at, &both, sizeof both);
      }
    }
  }
  // Only whether an integer count is 0 matters.
  const auto count = splat<A>(std::is_integral_v<A> ? 1 : length);
  for (std::int64_t k = 0; k < vectors; ++k) {
    const std::int64_t column = HWY_MAX(HWY_MIN(k * kLanesOf<A>, width - kLanesOf<A>), 0);
    results.put(fold, load(partials + k * sizeof(State)), count, 0, column);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
