// Folds the rows of each list, with vectors that run across a strip of columns. Included once per target.
#if defined(SERRATE_HOST_ACROSS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_ACROSS_INL
#undef SERRATE_HOST_ACROSS_INL
#else
#define SERRATE_HOST_ACROSS_INL
#endif

#include <algorithm>
#include <bit>

#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/reduce/host_folds-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kGroupRows = 16;      // that cross a strip together, while its totals are in registers
inline constexpr std::int64_t kMostListed = 128;    // the same in a narrow strip, if each has an offset or a weight
inline constexpr std::int64_t kRowsAhead = 16;      // that are fetched from a table
inline constexpr std::int64_t kStridedWidth = 512;  // of a strip whose columns must be gathered

inline bool has_strided_columns(const Reduction& job) {
  return job.columns.dim[0].stride[1] != size_of(job.operand[1].dtype) && job.columns.size > 1;
}

template <class T, class Fold>
class Across {
 public:
  using A = typename Fold::A;
  using V = VectorOf<A>;

  static constexpr std::int64_t kLanes = kLanesOf<A>;

  Across(const Reduction& job, const Settler<Fold>& settle, std::int64_t width)
      : job_(job), settle_(settle), fold_{job.op} {
    const bool packed = job.indices.data == nullptr && job.weights.data == nullptr && !has_strided_columns(job) &&
                        job.operand[1].per_row == width * std::int64_t{sizeof(T)};
    stacked_ = packed ? static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>((4 * kLanes - 1) / width + 1)) : 1;
  }

  // The narrow rows that are folded as one wide row.
  std::int64_t stacked() const { return stacked_; }

  HWY_INLINE void lists(const Strip& strip, std::int64_t first, std::int64_t count, Totals<A> to) const {
    const Settler<Fold> settle = settle_;  // copies stay in registers across the stores
    const std::int64_t width = strip.width;
    for (std::int64_t list = first; list < first + count; ++list, to = to + width) {
      const std::int64_t begin = job_.lists[list];
      const std::int64_t end = job_.lists[list + 1];
      rows(strip, list, begin, end, to);
      for (std::int64_t c = 0; c < width; c += kLanes) settle(to + c, splat<A>(end - begin));
    }
  }

  HWY_NOINLINE void rows(const Strip& strip, std::int64_t list, std::int64_t begin, std::int64_t end,
                         Totals<A> to) const {
    // Narrow rows that lie end to end are folded several at a time, as one wide row.
    const std::int64_t stacked = stacked_ > 1 && end - begin >= 4 * stacked_ ? (end - begin) & -stacked_ : 0;
    if (stacked > 0) {
      reach(Branch::reduce_stacked);
      fold_rows({strip.at, strip.width * stacked_}, list, begin, 0, stacked, std::countr_zero<std::uint64_t>(stacked_),
                to);
      for (std::int64_t half = stacked_ / 2; half > 0; half /= 2) {
        for (std::int64_t c = 0; c < half * strip.width; c += kLanes) {
          Fold::store(Fold::merge(Fold::load(to + c), Fold::load(to + (c + half * strip.width)), half), to + c);
        }
      }
    }
    if (stacked == 0 || stacked < end - begin) fold_rows(strip, list, begin, stacked, end - begin, 0, to);
  }

 private:
  static constexpr bool kWeighs = Fold::kWeighs;

  struct Group {
    const std::byte* first;
    std::int64_t per_row;
    const std::int64_t* offsets;  // if not null, instead of per_row
    const A* weights;             // or null
    std::int64_t count, position, step;

    HWY_INLINE const T* row(std::int64_t i) const {
      return reinterpret_cast<const T*>(first + (kWeighs && offsets != nullptr ? offsets[i] : i * per_row));
    }
  };

  // Every 2^step_shift of the rows [from, until) after `begin`.
  HWY_NOINLINE void fold_rows(const Strip& strip, std::int64_t list, std::int64_t begin, std::int64_t from,
                              std::int64_t until, int step_shift, Totals<A> to) const {
    const ListOperand& x = job_.operand[1];
    const std::int64_t width = strip.width;
    const bool gathers = width > 1 && has_strided_columns(job_);
    const std::int64_t most = width > 8 * kLanes || gathers                                  ? kGroupRows
                              : job_.indices.data != nullptr || job_.weights.data != nullptr ? kMostListed
                                                                                             : INT64_MAX;
    std::int64_t offsets[kMostListed + kRowsAhead];
    A weights[kMostListed];
    do {
      const std::int64_t count = std::min((until - from) >> step_shift, most);
      Group group{.first = x.at(strip.at[1], list, job_.indices.data != nullptr ? 0 : begin + from),
                  .per_row = x.per_row << step_shift,
                  .offsets = nullptr,
                  .weights = nullptr,
                  .count = count,
                  .position = from,
                  .step = 1 << step_shift};
      if constexpr (kWeighs) {
        if (job_.indices.data != nullptr && count > 0)
          group.offsets = look_up(begin + from, count + kRowsAhead, offsets);
        if (job_.weights.data != nullptr) group.weights = weigh(begin + from, count, weights);
      }
      if (gathers) {
        fold_gathered(group, width, to);
      } else {
        fold_group(group, width, to);
      }
      from += count << step_shift;
    } while (from < until);
  }

  HWY_INLINE const std::int64_t* look_up(std::int64_t row, std::int64_t count, std::int64_t* offsets) const {
    const Axis table = job_.table;
    const Entries indices = job_.indices;
    const std::int64_t present = std::min(count, job_.lists.last - row);
    if (const std::int64_t* plain = indices.plain()) {
#pragma GCC unroll 4
      for (std::int64_t i = 0; i < present; ++i) offsets[i] = table.offset(plain[row + i]);
    } else {
      for (std::int64_t i = 0; i < present; ++i) offsets[i] = table.offset(indices[row + i]);
    }
    std::fill(offsets + present, offsets + count, 0);
    return offsets;
  }

  HWY_INLINE const A* weigh(std::int64_t row, std::int64_t count, A* weights) const {
    if (kIsShortFloat<T> && job_.weights.dtype == DType::f32) return weights_of<A>(row, count, weights);
    return weights_of<T>(row, count, weights);
  }

  template <class Weight>
  HWY_INLINE const A* weights_of(std::int64_t row, std::int64_t count, A* weights) const {
    const auto* stored = reinterpret_cast<const Weight*>(job_.weights.at(0, 0, row));
    Weight gathered[kMostListed];
    if (job_.weights.per_row != sizeof(Weight)) {
      for (std::int64_t i = 0; i < count; ++i)
        gathered[i] = *reinterpret_cast<const Weight*>(job_.weights.at(0, 0, row + i));
      stored = gathered;
    }
    for (std::int64_t i = 0; i < count; i += kLanes) store_lanes(load_first<A>(stored + i, count - i), weights + i);
    return weights;
  }

  HWY_NOINLINE void fold_gathered(Group group, std::int64_t width, Totals<A> to) const {
    reach(Branch::reduce_gathered);
    const Workspace<T[kGroupRows][kStridedWidth]> workspace;
    auto& gathered = *workspace;
    for (std::int64_t i = 0; i < group.count; ++i) {
      copy_block(tile_of(gathered[i], 0), {tile_of(group.row(i), 0).data, job_.columns.dim[0].stride[1], 0}, width, 1,
                 sizeof(T));
    }
    group.first = tile_of(gathered[0], 0).data;
    group.per_row = sizeof gathered[0];
    group.offsets = nullptr;
    fold_group(group, width, to);
  }

  HWY_NOINLINE void fold_group(const Group& group, std::int64_t width, Totals<A> to) const {
    // Narrow rows follow each other in memory. Wide ones are as many streams.
    const std::int64_t ahead = group.per_row <= 512 ? std::max<std::int64_t>(2048, kGroupRows * group.per_row) : 256;
    std::int64_t column = 0;
    for (; column + 4 * kLanes <= width; column += 4 * kLanes) fold_vectors<4>(group, column, 0, ahead, to + column);
    for (; column < width; column += kLanes)
      fold_vectors<1>(group, column, std::min(width - column, kLanes), ahead, to + column);
  }

  template <int kVectors>
  HWY_INLINE void fold_vectors(const Group group, std::int64_t column, std::int64_t left, std::int64_t ahead,
                               Totals<A> to) const {
    const Fold fold = fold_;
    typename Fold::State state[kVectors];
    for (int k = 0; k < kVectors; ++k) state[k] = group.position == 0 ? Fold::start() : Fold::load(to + k * kLanes);
    for (std::int64_t i = 0, position = group.position; i < group.count; ++i, position += group.step) {
      const T* x = group.row(i) + column;
      const A weight = kWeighs && group.weights != nullptr ? group.weights[i] : 1;
      fetch_ahead<kVectors * kLanes>(
          x, kWeighs && group.offsets != nullptr ? group.offsets[i + kRowsAhead] - group.offsets[i] : ahead);
      for (int k = 0; k < kVectors; ++k) {
        fold.add(state[k], kVectors == 1 ? load_first<A>(x, left) : load_lanes<A>(x + k * kLanes), weight, position);
      }
    }
    for (int k = 0; k < kVectors; ++k) Fold::store(state[k], to + k * kLanes);
  }

  const Reduction& job_;
  const Settler<Fold>& settle_;
  Fold fold_;
  std::int64_t stacked_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
