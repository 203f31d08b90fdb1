// Folds one column of each list, with vectors that run along the list. Included once per target.
#if defined(SERRATE_HOST_ALONG_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_ALONG_INL
#undef SERRATE_HOST_ALONG_INL
#else
#define SERRATE_HOST_ALONG_INL
#endif

#include <algorithm>

#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/reduce/host_folds-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class T, class Fold>
class Along {
 public:
  using A = typename Fold::A;
  using V = VectorOf<A>;
  using Position = typename Totals<A>::Position;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr std::int64_t kPieceElements = 512 * (std::is_same_v<T, Flag> ? kVector : kLanes);

  Along(const Reduction& job, const Settler<Fold>& settle) : job_(job), settle_(settle), fold_{job.op} {}

  HWY_NOINLINE void lists(const Strip& strip, std::int64_t first, std::int64_t count, Totals<A> to) const {
    const ListOperand& x = job_.operand[1];
    std::int64_t buffer[kTotals / 4 + 1];
    const std::int64_t* entries = plain_entries(job_.lists, first, count, buffer);
    alignas(kLine) Position starts[kTotals / 4 + 1 + kLanes];
    for (std::int64_t i = 0, origin = entries[0]; i <= count; ++i)
      starts[i] = static_cast<Position>(entries[i] - origin);
    store_lanes(splat<Position>(entries[count] - entries[0]), starts + count);
    if (x.per_row == sizeof(T)) {
      const auto at = [&](std::int64_t list, std::int64_t row) {
        return reinterpret_cast<const T*>(x.at(strip.at[1], list, row));
      };
      contiguous_runs(at(first, entries[0]), starts, x.per_list / x.per_row, count,
                      at(job_.lists.size - 1, job_.lists.last), to);
    } else {
      for (std::int64_t i = 0; i < count; ++i) {
        any_run(rows_in(job_, 1, strip, first + i, entries[i]), starts[i + 1] - starts[i], to + i,
                finds_position(job_.op));
      }
    }
    const Settler<Fold> settle = settle_;  // a copy stays in registers across the stores
    for (std::int64_t i = 0; i < count; i += kLanes) {
      const auto lengths = hn::Sub(load_lanes<Position>(starts + i + 1), load_lanes<Position>(starts + i));
      if constexpr (std::is_floating_point_v<A>) {
        settle(to + i, hn::Mul(hn::ConvertTo(hn::ScalableTag<A>(), lengths), splat<A>(job_.terms_per_row)));
      } else {
        settle(to + i, lengths);
      }
    }
  }

  HWY_NOINLINE void any_run(Plane run, std::int64_t length, Totals<A> to, bool with_position) const {
    const Workspace<T[2 * kPieceElements]> workspace;
    T* gathered = *workspace;
    const T* x = reinterpret_cast<const T*>(run.data);
    if (run.down != sizeof(T)) {
      reach(Branch::reduce_gathered);
      copy_block(tile_of(gathered, 0), {run.data, run.down, 0}, length, 1, sizeof(T));
      x = gathered;
    }
    const V joined = splat<A>(*to.value = Fold::joined(fold_.along(x, length, x + length)));
    *to.position = 0;
    if constexpr (Fold::kChooses) {
      if (with_position || !hn::AllFalse(hn::ScalableTag<A>(), Fold::is_unsettled(joined)))
        fold_.locate(x, length, x + length, to);
    }
  }

  std::int64_t position_in_piece(const Strip& strip, const Piece& first, std::int64_t index) const {
    const std::int64_t begin = first.begin + index * (first.end - first.begin);
    const std::int64_t end = index + 1 == first.count ? job_.lists[first.list + 1] : begin + (first.end - first.begin);
    A value;
    Position position;
    any_run(rows_in(job_, 1, strip, first.list, begin), end - begin, {&value, &position}, true);
    return begin - first.begin + position;
  }

 private:
  // Contiguous lists, as many at a time as there are lanes. Their starts count from x, without the `gap` between them.
  HWY_INLINE void contiguous_runs(const T* x, const Position* starts, std::int64_t gap, std::int64_t count,
                                  const T* limit, Totals<A> to) const {
    const Fold fold = fold_;  // a copy stays in registers across the stores
    alignas(kLine) A lanes[kLanes * kLanes]{};
    for (std::int64_t first = 0; first < count; first += kLanes) {
      const std::int64_t last = std::min(first + kLanes, count);
      fetch_ahead<3 * kLanes>(x + starts[first]);
      if (gap == 0 && last - first == kLanes && ShortLists<A>::fit(starts + first) &&
          limit - (x + starts[first]) >= ShortLists<A>::kSpan) {
        Fold::store(fold.of_short({starts + first, [x](std::int64_t at) HWY_ATTR { return load_lanes<A>(x + at); }}),
                    to + first);
        continue;
      }
      for (std::int64_t i = first; i < last; ++i) {
        store_lanes(fold.along(x + (starts[i] + i * gap), starts[i + 1] - starts[i], limit),
                    lanes + (i - first) * kLanes);
      }
      const V joined = joined_each<typename Fold::Join>(lanes);
      store_lanes(joined, to.value + first);
      if constexpr (Fold::kChooses) {
        if (!fold.wants_position && hn::AllFalse(hn::ScalableTag<A>(), Fold::is_unsettled(joined))) continue;
        for (std::int64_t i = first; i < last; ++i)
          fold.locate(x + (starts[i] + i * gap), starts[i + 1] - starts[i], limit, to + i);
      }
    }
  }

  const Reduction& job_;
  const Settler<Fold>& settle_;
  Fold fold_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
