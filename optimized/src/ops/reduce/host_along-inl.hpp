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
  using Position = typename Totals<A>::Position;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr std::int64_t kPieceElements = 512 * (std::is_same_v<T, Flag> ? kVector : kLanes);

  // As many lists at a time as there are lanes. Copies of the arguments stay in registers across the stores.
  static HWY_NOINLINE void lists(const Fold fold, const Settler<Fold> settle, const Rows rows, Batch<A> batch, Totals<A> to) {
    const Position* starts = batch.starts;
    const T* x = reinterpret_cast<const T*>(rows.data);
    const T* limit = reinterpret_cast<const T*>(rows.limit);
    const std::int64_t gap = rows.gap / std::int64_t{sizeof(T)};
    for (std::int64_t first = 0; first < batch.count; first += kLanes) {
      const std::int64_t count = std::min(kLanes, batch.count - first);
      fetch_ahead<3 * kLanes>(x + starts[first]);
      const bool are_short = gap == 0 && ShortLists<A>::fit(starts + first) && limit - (x + starts[first]) >= ShortLists<A>::kSpan;
      const State state = are_short ? fold.of_short({starts + first, [x](std::int64_t at) HWY_ATTR { return load_lanes<A>(x + at); }})
                                    : each_by_itself(fold, x + first * gap, gap, starts + first, count, limit);
      settle(state, hn::Sub(load_lanes<Position>(starts + first + 1), load_lanes<Position>(starts + first)), to, first, count);
    }
  }

  // A dense axis of that length. Each lane takes a list's elements in their order.
  template <int kLength>
  static HWY_NOINLINE void interleaved(const Fold fold, const Settler<Fold> settle, const Rows rows, std::int64_t count, Totals<A> to) {
    reach(Branch::reduce_interleaved);
    const StoredTag<A, T> tag;
    using Stored = hn::TFromD<decltype(tag)>;
    Stored last[kLength * kLanes]{};
    for (std::int64_t first = 0; first < count; first += kLanes) {
      const Stored* x = reinterpret_cast<const Stored*>(rows.data) + first * kLength;
      fetch_ahead<kLength * kLanes>(x);
      if (HWY_UNLIKELY(count - first < kLanes)) x = static_cast<Stored*>(std::memcpy(last, x, (count - first) * kLength * sizeof(T)));
      hn::Vec<decltype(tag)> elements[4];
      load_interleaved<kLength>(tag, x, elements);
      State state = Fold::start();
      for (int i = 0; i < kLength; ++i) fold.template add<true>(state, widened<A, T>(elements[i]), splat<Position>(i));
      settle(state, splat<Position>(kLength), to, first, std::min(kLanes, count - first));
    }
  }

  // The partial result of a piece, and its position if that is asked for.
  static HWY_NOINLINE void piece(const Fold fold, const T* x, std::int64_t length, Totals<A> to, bool with_position) {
    *to.value = Fold::joined(fold.along(x, length, x + length));
    *to.position = 0;
    if constexpr (Fold::kChooses) {
      if (!with_position && hn::AllFalse(hn::ScalableTag<A>(), Fold::is_unsettled(splat<A>(*to.value)))) return;
      const auto best = fold.locate(x, length, *to.value);
      *to.value = best.value;
      *to.position = best.position;
    }
  }

 private:
  // The starts count from x, without the gaps.
  static HWY_INLINE State each_by_itself(const Fold& fold, const T* x, std::int64_t gap, const Position* starts, std::int64_t count, const T* limit) {
    if constexpr (Fold::kChooses) {
      if (fold.wants_position) return each_with_position(fold, x, gap, starts, count, limit);
    }
    alignas(kLine) A lanes[kLanes * kLanes];
    for (std::int64_t i = 0; i < count; ++i)
      store_lanes(fold.along(x + (starts[i] + i * gap), starts[i + 1] - starts[i], limit), lanes + i * kLanes);
    for (std::int64_t i = count; i < kLanes; ++i) store_lanes(splat<A>(1), lanes + i * kLanes);
    V joined = joined_each<typename Fold::Join>(lanes);
    if constexpr (Fold::kChooses) {
      if (HWY_UNLIKELY(!hn::AllFalse(hn::ScalableTag<A>(), Fold::is_unsettled(joined)))) {
        store_lanes(joined, lanes);
        for (std::int64_t i = 0; i < count; ++i) {
          if (hn::AllFalse(hn::ScalableTag<A>(), Fold::is_unsettled(splat<A>(lanes[i])))) continue;
          lanes[i] = fold.locate(x + (starts[i] + i * gap), starts[i + 1] - starts[i], lanes[i]).value;
        }
        joined = load_lanes<A>(lanes);
      }
      return {joined, splat<Position>(0)};
    } else {
      return {joined};
    }
  }

  // A short list keeps a position in each lane. A long one finds its value first, which takes fewer steps.
  static HWY_NOINLINE State each_with_position(const Fold fold, const T* x, std::int64_t gap, const Position* starts, std::int64_t count, const T* limit) {
    State states[kLanes];
    for (std::int64_t list = 0; list < kLanes; ++list) {
      const T* run = x + (starts[list] + HWY_MIN(list, count - 1) * gap);
      const std::int64_t n = starts[list + 1] - starts[list];
      State state = Fold::start();
      if (n >= kUnrolledVectors * kLanes) {
        A value;
        Position position;
        piece(fold, run, n, {&value, &position, 1, nullptr}, true);
        state = {splat<A>(value), splat<Position>(position)};
      } else {
        auto positions = lane_numbers<Position>();
        std::int64_t i = 0;
        for (; i + kLanes < n; i += kLanes, positions = hn::Add(positions, splat<Position>(kLanes))) {
          fetch_ahead<kLanes>(run + i);
          fold.template add<true>(state, load_lanes<A>(run + i), positions);
        }
        fold.template add<true>(state, load_first<A>(run + i, n - i, limit, fold.absent()), positions);
      }
      states[list] = state;
    }
    // As joined_each does.
    const hn::ScalableTag<A> values;
    const hn::ScalableTag<Position> places;
    for (std::int64_t left = kLanes / 2; left > 0; left /= 2) {
      _Pragma("GCC unroll 1") for (std::int64_t i = 0; i < left; ++i) {
        const State low = states[2 * i], high = states[2 * i + 1];
        states[i] = Fold::merge({hn::ConcatEven(values, high.value, low.value), hn::ConcatEven(places, high.position, low.position)},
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
