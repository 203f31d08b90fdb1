// Takes a fold through a batch, in the shape that suits it. Included once per target.
#if defined(SERRATE_FOLD_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_FOLD_BATCH_INL
#undef SERRATE_FOLD_BATCH_INL
#else
#define SERRATE_FOLD_BATCH_INL
#endif

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "engine/host/shapes-inl.hpp"
#include "engine/host/workspace.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kWidestFold = 2048;

// Wide rows are taken in pairs of vectors.
template <class A>
constexpr std::int64_t state_bytes_of_row(std::int64_t width, std::int64_t state_bytes) {
  return (width <= kLanesOf<A> ? 1 : (width + 2 * kLanesOf<A> - 1) / (2 * kLanesOf<A>)*2) * state_bytes;
}

// Where a fold's states go: finished into a row per list, or as they are for a piece.
template <class Fold>
struct Results {
  using A = typename Fold::A;
  using Result = typename Fold::Result;

  Target to;
  Result empty;
  bool is_partial = false;

  // For narrow rows, from that list on.
  HWY_INLINE void put(const Fold& fold, const typename Fold::State& state, VectorOf<A> count, std::int64_t list) const {
    if (HWY_UNLIKELY(is_partial)) return store_state(state, to.data);
    finish(fold, state, count, row(list));
  }

  HWY_INLINE Result* row(std::int64_t list) const { return reinterpret_cast<Result*>(to.data + list * to.pitch); }

  HWY_INLINE void finish(const Fold& fold, const typename Fold::State& state, VectorOf<A> count, Result* at) const {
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
                              typename Stacked<A, Source>::Leeway leeway, std::int64_t first, std::int64_t last) {
  reach(Branch::rows_in_stacks);
  const std::int64_t height = batch.stack->rows;
  if constexpr (TakesPasses<Fold>) {
    for (; first < last; first += height) {
      const Stacked<A, Source> rows(batch, source, leeway, first);
      results.put(fold, fold.of_rows(rows), rows.counts(), first);
    }
  } else {
    // With one pass, many vectors of results can share its loops.
    constexpr std::int64_t kAtOnce = 32;
    typename Fold::State states[kAtOnce];
    while (first < last) {
      const std::int64_t end = HWY_MIN(first + kAtOnce, last);
      Stacked<A, Source>(batch, source, leeway, first).fold_lists(states, end - first, fold);
      for (auto* state = states; first < end; first += height, ++state) {
        const Stacked<A, Source> rows(batch, source, leeway, first);
        if constexpr (requires { fold.in_order(*state, rows); }) *state = fold.in_order(*state, rows);
        results.put(fold, *state, rows.counts(), first);
      }
    }
  }
}

template <class Fold, class Source, class A = typename Fold::A>
HWY_NOINLINE void fold_narrow(const Fold& HWY_RESTRICT fold, const Batch<A>& HWY_RESTRICT batch,
                              const Source& HWY_RESTRICT source, const Results<Fold>& HWY_RESTRICT results) {
  const typename Stacked<A, Source>::Leeway leeway(batch, source);
  const bool are_short = batch.width == 1 && source.x.gap == 0 && batch.rows <= 4 * batch.count && batch.origin == 0;
  if (!are_short) return fold_stacks(fold, batch, source, results, leeway, 0, batch.count);
  const auto in_lanes = [&](const auto& rows, std::int64_t first)
                            HWY_ATTR { results.put(fold, state_of(fold, rows), rows.counts(), first); };
  std::int64_t first = 0;
  const auto of_length = [&]<int kLength>(std::integral_constant<int, kLength>) HWY_ATTR {
    if (batch.longest != kLength || batch.rows != kLength * batch.count) return;
    reach(Branch::lists_interleaved);
    for (; first + kLanesOf<A> <= batch.count; first += kLanesOf<A>)
      in_lanes(ListPerLane<A, kLength>(batch, source, first), first);
  };
  if constexpr (!Source::kIsWeighted) {
    of_length(std::integral_constant<int, 2>());
    of_length(std::integral_constant<int, 3>());
    of_length(std::integral_constant<int, 4>());
  }
  for (; first < batch.count; first += kLanesOf<A>) {
    if (HWY_LIKELY(ListPerLane<A>::fits(batch, first))) {
      reach(Branch::lists_in_lanes);
      in_lanes(ListPerLane<A>(batch, source, first), first);
    } else {
      fold_stacks(fold, batch, source, results, leeway, first, HWY_MIN(first + kLanesOf<A>, batch.count));
    }
  }
}

inline constexpr std::int64_t kLongestTransposed = 32;

template <class Fold, class A = typename Fold::A>
HWY_NOINLINE void fold_transposed(const Fold& HWY_RESTRICT fold, const Batch<A>& HWY_RESTRICT batch,
                                  const Rows& HWY_RESTRICT rows, const Results<Fold>& HWY_RESTRICT results) {
  reach(Branch::lists_transposed);
  const std::int64_t length = batch.longest, bytes = length * rows.pitch, step = bytes + rows.gap;
  alignas(kLine) std::byte last[kLongestTransposed * kVector];
  for (std::int64_t first = 0; first < batch.count; first += kLanesOf<A>) {
    Transposed<A> lists{rows.data + first * step, step, length};
    for (std::int64_t byte = 0; byte < length * kVector && rows.ahead != 0; byte += kLine)
      fetch_ahead<1>(lists.x + byte, rows.ahead);
    if (const std::int64_t count = batch.count - first; HWY_UNLIKELY(count < kLanesOf<A>)) {
      for (std::int64_t i = 0; i < kLanesOf<A>; ++i)
        std::memcpy(last + i * bytes, lists.x + std::min(i, count - 1) * step, bytes);
      lists = {last, bytes, length};
    }
    results.finish(fold, state_of(fold, lists), lists.counts(), results.row(first));
  }
}

// A group of rows crosses the strip together, so that each row is read in order while a block of states stays in
// registers. The last vector steps back to overlap the one before.
template <class T, class Fold, bool kIsListed>
class WideFold {
 public:
  using A = typename Fold::A;

  static HWY_NOINLINE void run(const Fold& HWY_RESTRICT fold, const Batch<A>& HWY_RESTRICT batch,
                               const Rows& HWY_RESTRICT rows, const A* weights,
                               const Results<Fold>& HWY_RESTRICT results) {
    constexpr std::int64_t kFewRows = 8;
    const std::int64_t group_rows = kTakesPasses                 ? 2 * kFewRows
                                    : batch.width <= 4 * kLanes  ? INT32_MAX
                                    : batch.width <= 16 * kLanes ? 4 * kFewRows
                                                                 : kFewRows;
    const bool fetches_groups = rows.pitch <= kFarApart && rows.ahead == kFetchedAhead;
    const std::int64_t ahead = fetches_groups ? HWY_MAX(rows.ahead, HWY_MIN(group_rows, 16) * rows.pitch) : rows.ahead;
    const Workspace<RowTile<state_bytes_of_row<A>(kWidestFold, sizeof(State))>> room;
    const std::int64_t width = batch.width;
    Group group{.rows = rows, .held = results.is_partial ? results.to.data : room->bytes, .ahead = ahead};
    for (std::int64_t list = 0; list < batch.count; ++list) {
      const std::int64_t length = batch.length(list);
      std::int64_t done = 0;
      do {
        const std::int64_t row = batch.starts[list] + done;
        group.x = rows.data + (kIsListed ? 0 : row * rows.pitch + list * rows.gap);
        group.row = row;
        group.position = batch.origin + done;
        group.is_first = done == 0;
        group.count = std::min(group_rows, length - done);
        done += group.count;
        const auto leave = [&, out = done < length || results.is_partial ? nullptr : results.row(list)](
                               const State& state, std::int64_t column, std::int64_t at) HWY_ATTR {
          if (out == nullptr) return store_state(state, group.state_of(column));
          results.finish(fold, state, splat<A>(length), out + at);
        };
        std::int64_t column = 0;
        if constexpr (kTakesPasses) {
          for (; column < width; column += kLanes) take_passes(fold, group, column, width, leave);
        } else {
          for (; column + 4 * kLanes < width; column += 4 * kLanes)
            add_rows<4>(fold, group, weights, column, kNoEnd, leave);
          if (column + 2 * kLanes < width) {
            add_rows<4>(fold, group, weights, column, width, leave);
          } else {
            add_rows<2>(fold, group, weights, column, width, leave);
          }
        }
      } while (done < length);
    }
  }

 private:
  using State = typename Fold::State;
  static constexpr std::int64_t kLanes = kLanesOf<A>, kNoEnd = 0, kFarApart = 4096;
  static constexpr bool kTakesPasses = TakesPasses<Fold>;

  // Some rows of one list.
  struct Group {
    const Rows& rows;
    std::byte* held;  // the states between one group and the next
    std::int64_t ahead;
    const std::byte* x = nullptr;
    std::int64_t row = 0, position = 0, count = 0;
    bool is_first = true;

    HWY_INLINE std::byte* state_of(std::int64_t column) const { return held + column * (sizeof(State) / kLanes); }
  };

  template <class Leave>
  static HWY_INLINE void take_passes(const Fold& fold, const Group& group, std::int64_t column, std::int64_t width,
                                     const Leave& leave) {
    const std::int64_t at = HWY_MIN(column, width - kLanes);
    const State own = fold.of_rows(Down<A, T>{group.x + at * sizeof(T), group.rows.pitch, group.count, group.ahead});
    leave(group.is_first ? own : fold.join(load_state<State>(group.state_of(column)), own), column, at);
  }

  template <int kVectors, class Leave>
  static HWY_INLINE void add_rows(const Fold& fold, const Group& group, const A* weights, std::int64_t column,
                                  std::int64_t end, const Leave& leave) {
    const auto at = [=](int k) {
      return end == kNoEnd ? column + k * kLanes : HWY_MIN(column + k * kLanes, end - kLanes);
    };
    State states[kVectors];
    _Pragma("GCC unroll 4") for (int k = 0; k < kVectors; ++k) states[k] =
        group.is_first ? fold.start() : load_state<State>(group.state_of(column + k * kLanes));
    const std::int64_t* offsets = group.rows.offsets;
    const std::byte* next = group.x;
    for (std::int64_t i = 0; i < group.count; ++i, next += group.rows.pitch) {
      const std::byte* x = kIsListed ? group.x + offsets[group.row + i] : next;
      if constexpr (kIsListed) {
        for (std::size_t byte = 0; byte < kVectors * kLanes * sizeof(T); byte += kLine)
          prefetch(group.x + column * sizeof(T) + byte, offsets[group.row + i + kRowsAhead / 2]);
      } else if (group.rows.pitch > kFarApart) {
        // Each row is a stream of its own. The hardware loses track of those, even in the caches.
        for (std::size_t byte = 0; byte < kVectors * kLanes * sizeof(T); byte += kLine)
          prefetch(x + column * sizeof(T) + byte, kFetchedAhead / 2);
      } else {
        fetch_ahead<kVectors * kLanes * sizeof(T)>(x + column * sizeof(T), group.ahead);
      }
      _Pragma("GCC unroll 4") for (int k = 0; k < kVectors; ++k) {
        const auto lanes = load_lanes<A>(reinterpret_cast<const T*>(x) + at(k));
        if constexpr (kIsListed && Fold::kWeighs) {
          states[k] = hn::MulAdd(splat<A>(weights[group.row + i]), lanes, states[k]);
        } else {
          states[k] = fold.add(states[k], lanes, splat<typename Fold::Index>(group.position + i));
        }
      }
    }
    _Pragma("GCC unroll 4") for (int k = 0; k < kVectors; ++k) leave(states[k], column + k * kLanes, at(k));
  }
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
  if (batch.is_one_row() && rows.gap == 0)
    return WideFold<T, Fold, false>::run(fold, batch.as_one_row(), rows, nullptr, results);
  if constexpr (sizeof(T) == sizeof(A)) {
    // A larger state is slower to join across lanes.
    constexpr std::int64_t kLongest = kLongestTransposed / (sizeof(typename Fold::State) > kVector ? 1 : 2);
    if (batch.is_axis && batch.width == 1 && batch.longest > 4 && batch.longest <= kLongest && !results.is_partial)
      return fold_transposed(fold, batch, rows, results);
  }
  if (!batch.is_wide()) return fold_narrow(fold, batch, NarrowRows<A, T, false>{rows, weights}, results);
  WideFold<T, Fold, false>::run(fold, batch, rows, nullptr, results);
}

// Joins the states of a long list's pieces in a tree.
template <class Fold, class A = typename Fold::A>
void join_pieces(const Fold& fold, std::byte* partials, std::int64_t step, std::int64_t pieces, std::int64_t width,
                 std::int64_t length, const Results<Fold>& results) {
  using State = typename Fold::State;
  const std::int64_t vectors = (width + kLanesOf<A> - 1) / kLanesOf<A>;
  for (std::int64_t apart = 1; apart < pieces; apart *= 2) {
    for (std::int64_t i = 0; i + apart < pieces; i += 2 * apart) {
      for (std::byte *at = partials + i * step, *end = at + vectors * sizeof(State); at < end; at += sizeof(State))
        store_state(fold.join(load_state<State>(at), load_state<State>(at + apart * step)), at);
    }
  }
  // Only whether an integer count is 0 matters.
  const auto count = splat<A>(std::is_integral_v<A> ? 1 : length);
  for (std::int64_t k = 0; k < vectors; ++k) {
    const std::int64_t column = HWY_MAX(HWY_MIN(k * kLanesOf<A>, width - kLanesOf<A>), 0);
    results.finish(fold, load_state<State>(partials + k * sizeof(State)), count, results.row(0) + column);
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
