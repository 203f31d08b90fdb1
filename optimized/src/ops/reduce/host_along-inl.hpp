// Folds one column of each list, with vectors that run along the list. Included once per target.
#if defined(SERRATE_HOST_ALONG_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_ALONG_INL
#undef SERRATE_HOST_ALONG_INL
#else
#define SERRATE_HOST_ALONG_INL
#endif

#include <algorithm>

#include "ops/reduce/host_folds-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class T, class Fold>
class Along {
 public:
  using A = typename Fold::A;
  using V = VectorOf<A>;
  using State = typename Fold::State;
  using Position = hwy::MakeSigned<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr std::int64_t kPieceElements = 512 * (std::is_same_v<T, Flag> ? kVector : kLanes);

  // As many lists at a time as there are lanes. Copies of the arguments stay in registers across the stores.
  static HWY_NOINLINE void lists(const Fold fold, const Settler<Fold> settle, const Rows rows, Batch<A> batch,
                                 Totals<A> to) {
    const Position* starts = batch.starts;
    const T* x = reinterpret_cast<const T*>(rows.data);
    const T* limit = reinterpret_cast<const T*>(rows.limit);
    const std::int64_t gap = rows.gap / std::int64_t{sizeof(T)};
    for (std::int64_t first = 0; first < batch.count; first += kLanes) {
      const std::int64_t count = std::min(kLanes, batch.count - first);
      fetch_ahead<3 * kLanes>(x + starts[first], rows.ahead);
      const bool are_short =
          gap == 0 && ShortLists<A>::fit(starts + first) && limit - (x + starts[first]) >= ShortLists<A>::kSpan;
      const State state =
          are_short ? fold.of_short({starts + first, [x](std::int64_t at) HWY_ATTR { return load_lanes<A>(x + at); }})
                    : each_by_itself(fold, {x + first * gap, limit, gap, rows.ahead, starts + first, count});
      settle.store(state, hn::Sub(load_lanes<Position>(starts + first + 1), load_lanes<Position>(starts + first)), to,
                   first, count);
    }
  }

  // A dense axis of that length. Each lane takes a list's elements in their order.
  template <int kLength>
  static HWY_NOINLINE void interleaved(const Fold fold, const Settler<Fold> settle, const Rows rows, std::int64_t count,
                                       Totals<A> to) {
    reach(Branch::reduce_interleaved);
    const StoredTag<A, T> tag;
    using Stored = hn::TFromD<decltype(tag)>;
    Stored last[kLength * kLanes]{};
    for (std::int64_t first = 0; first < count; first += kLanes) {
      const Stored* x = reinterpret_cast<const Stored*>(rows.data) + first * kLength;
      if (HWY_UNLIKELY(count - first < kLanes))
        x = static_cast<Stored*>(std::memcpy(last, x, (count - first) * kLength * sizeof(T)));
      hn::Vec<decltype(tag)> elements[4];
      load_interleaved<kLength>(tag, x, elements);
      State state = Fold::start();
      if (Fold::kChooses && to.position != nullptr) {
        for (int i = 0; i < kLength; ++i)
          fold.template add<true>(state, widened<A, T>(elements[i]), splat<Position>(i));
      } else {
        for (int i = 0; i < kLength; ++i)
          fold.template add<false>(state, widened<A, T>(elements[i]), splat<Position>(i));
      }
      settle.store(state, splat<Position>(kLength), to, first, std::min(kLanes, count - first));
    }
  }

  // A longer dense axis, a lane for each list again. Its elements must be as wide as the lanes.
  static constexpr bool kTransposes = sizeof(T) == sizeof(A);
  static constexpr std::int64_t kLongestTransposed = 32;

  template <bool kPositions>
  static HWY_NOINLINE void transposed(const Fold fold, const Settler<Fold> settle, const Rows rows, std::int64_t length,
                                      std::int64_t count, Totals<A> to) {
    reach(Branch::reduce_transposed);
    constexpr int kBlock = 16 / sizeof(T);
    T last[kLongestTransposed * kLanes];
    std::int64_t pitch = length * rows.per_row + rows.gap;
    for (std::int64_t first = 0; first < count; first += kLanes) {
      const std::byte* x = rows.data + first * pitch;
      if (HWY_UNLIKELY(count - first < kLanes)) {
        for (std::int64_t i = 0; i < kLanes; ++i)
          std::memcpy(last + i * length, x + std::min(i, count - first - 1) * pitch, length * sizeof(T));
        x = reinterpret_cast<const std::byte*>(last);
        pitch = length * rows.per_row;
      }
      State state = Fold::start();
      auto position = splat<Position>(0);
      const auto add_block = [&](std::int64_t at, std::int64_t skipped) HWY_ATTR {
        fetch_ahead<kBlock * kLanes>(reinterpret_cast<const T*>(x), rows.ahead == 0 ? 0 : rows.ahead + at * kVector);
        V elements[kBlock];
        load_transposed(hn::ScalableTag<A>(), x + at * sizeof(T), pitch, elements);
        for (int i = 0; i < kBlock; ++i) {
          if (i < skipped) continue;
          fold.template add<kPositions>(state, elements[i], position);
          position = hn::Add(position, splat<Position>(1));
        }
      };
      std::int64_t done = 0;
      for (; done + kBlock < length; done += kBlock) add_block(done, 0);
      add_block(length - kBlock, done + kBlock - length);  // the last block steps back
      settle.template store<kPositions>(state, splat<Position>(length), to, first, std::min(kLanes, count - first));
    }
  }

  struct Found {
    A value;
    Position position;  // if it is asked for
  };

  // The partial result of one run.
  static HWY_NOINLINE Found of_run(const Fold fold, const T* x, std::int64_t length, std::int64_t ahead,
                                   bool with_position) {
    const A value = Fold::joined(fold.along(x, length, x + length, ahead));
    if constexpr (Fold::kChooses) {
      if (with_position || is_unsettled(splat<A>(value))) {
        const auto best = fold.locate(x, length, value);
        return {best.value, best.position};
      }
    }
    return {value, 0};
  }

 private:
  // At most as many as there are lanes. Their starts count from x, without the gaps.
  struct Runs {
    const T *x, *limit;
    std::int64_t gap, ahead;
    const Position* starts;
    std::int64_t count;

    HWY_INLINE const T* first(std::int64_t i) const { return x + (starts[i] + i * gap); }
    HWY_INLINE std::int64_t length(std::int64_t i) const { return starts[i + 1] - starts[i]; }
  };

  static HWY_INLINE bool is_unsettled(V values) {
    return !hn::AllFalse(hn::ScalableTag<A>(), Fold::is_unsettled(values));
  }

  static HWY_INLINE State each_by_itself(const Fold& fold, const Runs& runs) {
    if constexpr (Fold::kChooses) {
      if (fold.wants_position) return each_with_position(fold, runs);
    }
    alignas(kLine) A lanes[kLanes * kLanes];
    for (std::int64_t i = 0; i < runs.count; ++i)
      store_lanes(fold.along(runs.first(i), runs.length(i), runs.limit, runs.ahead), lanes + i * kLanes);
    for (std::int64_t i = runs.count; i < kLanes; ++i) store_lanes(splat<A>(1), lanes + i * kLanes);
    V joined = joined_each<typename Fold::Join>(lanes);
    if constexpr (Fold::kChooses) {
      if (HWY_UNLIKELY(is_unsettled(joined))) {
        store_lanes(joined, lanes);
        for (std::int64_t i = 0; i < runs.count; ++i) {
          if (is_unsettled(splat<A>(lanes[i]))) lanes[i] = fold.locate(runs.first(i), runs.length(i), lanes[i]).value;
        }
        joined = load_lanes<A>(lanes);
      }
      return {joined, splat<Position>(0)};
    } else {
      return {joined};
    }
  }

  // A short list keeps a position in each lane. A long one finds its value first, which takes fewer steps.
  static HWY_NOINLINE State each_with_position(const Fold fold, const Runs runs) {
    State states[kLanes];
    for (std::int64_t list = 0; list < runs.count; ++list) {
      const T* x = runs.first(list);
      const std::int64_t n = runs.length(list);
      State state = Fold::start();
      if (n >= kUnrolledVectors * kLanes) {
        const Found found = of_run(fold, x, n, runs.ahead, true);
        state = {splat<A>(found.value), splat<Position>(found.position)};
      } else {
        auto positions = lane_numbers<Position>();
        std::int64_t i = 0;
        for (; i + kLanes < n; i += kLanes, positions = hn::Add(positions, splat<Position>(kLanes))) {
          fetch_ahead<kLanes>(x + i, runs.ahead);
          fold.template add<true>(state, load_lanes<A>(x + i), positions);
        }
        fold.template add<true>(state, load_first<A>(x + i, n - i, runs.limit, fold.absent()), positions);
      }
      states[list] = state;
    }
    for (std::int64_t list = runs.count; list < kLanes; ++list) states[list] = Fold::start();
    // As joined_each does.
    const hn::ScalableTag<A> values;
    const hn::ScalableTag<Position> places;
    for (std::int64_t left = kLanes / 2; left > 0; left /= 2) {
      _Pragma("GCC unroll 1") for (std::int64_t i = 0; i < left; ++i) {
        const State low = states[2 * i], high = states[2 * i + 1];
        states[i] = Fold::merge(
            {hn::ConcatEven(values, high.value, low.value), hn::ConcatEven(places, high.position, low.position)},
            {hn::ConcatOdd(values, high.value, low.value), hn::ConcatOdd(places, high.position, low.position)});
      }
    }
    return states[0];
  }
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
