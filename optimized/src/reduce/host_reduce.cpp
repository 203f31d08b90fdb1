#include "core/simd.hpp"

#include <algorithm>
#include <bit>

#include "host/converter.hpp"
#include "lists/host_walk.hpp"
#include "reduce/reduction.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reduce/host_reduce.cpp"
#include <hwy/foreach_target.h>

#include "reduce/host_folds-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kTotals = 2048;       // in a tile of results
constexpr std::int64_t kGroupRows = 16;      // that cross a strip together, while its totals are in registers
constexpr std::int64_t kMostListed = 128;    // the same in a narrow strip, if each has an offset or a weight
constexpr std::int64_t kRowsAhead = 16;      // that are fetched from a table
constexpr std::int64_t kStridedWidth = 512;  // of a strip whose columns must be gathered
constexpr std::int64_t kGatherBytes = 64 << 10;

bool works_along(const Reduction& job) {
  return !job.runs_across() && job.indices.data == nullptr && job.weights.data == nullptr;
}

bool has_strided_columns(const Reduction& job) {
  return job.columns.dim[0].stride[1] != size_of(job.operand[1].dtype) && job.columns.size > 1;
}

template <class T, class Fold>
class Reducer final : public ListFolder {
 public:
  Reducer(const Reduction& job, std::int64_t width)
      : job_(job),
        fold_{job.op},
        along_(works_along(job)),
        values_out_(job.operand[0].dtype, kType),
        positions_out_(DType::i64, sizeof(A) == 4 ? DType::i32 : DType::i64) {
    const ListOperand& x = job.operand[1];
    const bool packed = !along_ && job.indices.data == nullptr && job.weights.data == nullptr &&
                        !has_strided_columns(job) && x.per_row == width * std::int64_t{sizeof(T)};
    stacked_ = packed ? static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>((4 * kLanes - 1) / width + 1)) : 1;
    // No chain of additions is longer than twice 128.
    piece_shift = piece_shift_for(along_ ? kPieceElements : 128 * stacked_);
    partial_bytes = 2 * width * std::int64_t{sizeof(A)};
    row_cost = width * std::int64_t{sizeof(T)} * (Fold::kChooses && !along_ ? 2 : 1);
    if (!finds_position(job.op))
      Converter(kType, job.operand[0].dtype)(tile_of(&empty_, 1), tile_of(&job.empty, 1), 1, 1);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    Tile tile;
    const std::int64_t batch = along_ ? kTotals / 4 : kTotals / strip.width;
    for (std::int64_t list = first; list < last; list += batch) {
      const std::int64_t count = std::min(batch, last - list);
      along_ ? lists_along(strip, list, count, tile.totals()) : lists_across(strip, list, count, tile.totals());
      const bool positions = finds_position(job_.op);
      write(strip, list, count, positions ? tile_of(tile.position, strip.width) : tile_of(tile.value, strip.width),
            positions ? positions_out_ : values_out_);
      if (positions && static_cast<Position>(job_.empty) != static_cast<std::int64_t>(job_.empty)) {
        write_wide_empties(strip, list, count);
      }
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    Tile tile;
    if (along_) {
      any_run(rows_in(job_, 1, strip, piece.list, piece.begin), piece.end - piece.begin, tile.totals(), false);
    } else {
      across(strip, piece.list, piece.begin, piece.end, tile.totals());
    }
    const Totals<A> to = totals_in(partial, strip.width);
    std::copy_n(tile.value, strip.width, to.value);
    if (Fold::kChooses) std::copy_n(tile.position, strip.width, to.position);
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    Tile tile;
    if constexpr (Fold::kChooses) {
      std::int64_t positions[kTotals];
      for (std::int64_t i = 0; i < piece.count; ++i) {
        const Totals<A> later = totals_in(partial + i * partial_bytes, strip.width);
        for (std::int64_t c = 0; c < strip.width; ++c) {
          const bool wins = i == 0 || (!(later.value[c] <= tile.value[c]) && tile.value[c] == tile.value[c]);
          positions[c] = wins ? (along_ ? 0 : later.position[c]) + (i << piece_shift) : positions[c];
          tile.value[c] = wins ? later.value[c] : tile.value[c];
        }
      }
      if (finds_position(job_.op)) {
        // Along a list, only the piece that wins is searched.
        if (along_) positions[0] = position_in_piece(strip, piece, positions[0] >> piece_shift);
        return write(strip, piece.list, 1, tile_of(positions, strip.width), Converter(DType::i64, DType::i64));
      }
    } else {
      scan_partials<A>(partial, partial_bytes, piece.count, strip.width);
      std::copy_n(totals_in(partial + (piece.count - 1) * partial_bytes, strip.width).value, strip.width, tile.value);
    }
    const V terms = splat<A>(job_.lists.length(piece.list) * job_.terms_per_row);
    for (std::int64_t c = 0; c < strip.width; c += kLanes) settle(tile.totals() + c, terms);
    write(strip, piece.list, 1, tile_of(tile.value, strip.width), values_out_);
  }

 private:
  using A = typename Fold::A;
  using V = VectorOf<A>;
  using Position = typename Totals<A>::Position;
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr std::int64_t kPieceElements = 512 * (std::is_same_v<T, Flag> ? kVector : kLanes);
  static constexpr DType kType = std::is_floating_point_v<A> ? (sizeof(A) == 4 ? DType::f32 : DType::f64)
                                                             : (sizeof(A) == 4 ? DType::i32 : DType::i64);
  static_assert(2 * kPieceElements * sizeof(T) <= kGatherBytes && kGroupRows * kStridedWidth * 8 <= kGatherBytes);

  // With room for whole vectors, and stacked rows, past the last column.
  struct Tile {
    alignas(kLine) A value[kTotals + 10 * kLanes];
    alignas(kLine) Position position[kTotals + 10 * kLanes];
    Totals<A> totals() { return {value, position}; }
  };

  static constexpr bool kWeighs = !Fold::kChooses && std::is_floating_point_v<A>;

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

  static Totals<A> totals_in(std::byte* partial, std::int64_t width) {
    return {reinterpret_cast<A*>(partial), reinterpret_cast<Position*>(partial) + width};
  }

  void write(const Strip& strip, std::int64_t list, std::int64_t count, Plane results, const Converter& convert) const {
    Plane out = rows_in(job_, 0, strip, list, 0);
    out.down = job_.operand[0].per_list;
    convert(out, results, strip.width, count);
  }

  // A value for empty lists that a lane of positions cannot hold.
  HWY_NOINLINE void write_wide_empties(const Strip& strip, std::int64_t first, std::int64_t count) const {
    const Plane empty{tile_of(&job_.empty, 0).data, 0, 0};
    for (std::int64_t list = first; list < first + count; ++list) {
      if (job_.lists.length(list) == 0) write(strip, list, 1, empty, Converter(DType::i64, DType::i64));
    }
  }

  // From a vector of totals to results.
  HWY_INLINE void settle(Totals<A> totals, V terms) const {
    const auto empty = hn::Eq(terms, splat<A>(0));
    if (Fold::kChooses && finds_position(job_.op)) {
      const auto lanes = hn::RebindMask(hn::ScalableTag<Position>(), empty);
      store_lanes(hn::IfThenElse(lanes, splat<Position>(job_.empty), load_lanes<Position>(totals.position)),
                  totals.position);
    } else {
      store_lanes(hn::IfThenElse(empty, splat<A>(empty_), fold_.result(load_lanes<A>(totals.value), terms)),
                  totals.value);
    }
  }

  HWY_NOINLINE void any_run(Plane run, std::int64_t length, Totals<A> to, bool with_position) const {
    alignas(kLine) T gathered[kGatherBytes / sizeof(T)];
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
    const std::int64_t begin = first.begin + (index << piece_shift);
    const std::int64_t end = index + 1 == first.count ? job_.lists[first.list + 1] : begin + (first.end - first.begin);
    A value;
    Position position;
    any_run(rows_in(job_, 1, strip, first.list, begin), end - begin, {&value, &position}, true);
    return begin - first.begin + position;
  }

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

  HWY_NOINLINE void lists_along(const Strip& strip, std::int64_t first, std::int64_t count, Totals<A> to) const {
    const ListOperand& x = job_.operand[1];
    std::int64_t buffer[kTotals / 4 + 1];
    const std::int64_t* entries = plain_entries(job_.lists, first, count, buffer);
    alignas(kLine) Position starts[kTotals / 4 + 1 + kLanes];
    for (std::int64_t i = 0, origin = entries[0]; i <= count; ++i)
      starts[i] = static_cast<Position>(entries[i] - origin);
    store_lanes(splat<Position>(static_cast<Position>(entries[count] - entries[0])), starts + count);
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
    for (std::int64_t i = 0; i < count; i += kLanes) {
      const auto lengths = hn::Sub(load_lanes<Position>(starts + i + 1), load_lanes<Position>(starts + i));
      if constexpr (std::is_floating_point_v<A>) {
        settle(to + i, hn::Mul(hn::ConvertTo(hn::ScalableTag<A>(), lengths), splat<A>(job_.terms_per_row)));
      } else {
        settle(to + i, lengths);
      }
    }
  }

  HWY_INLINE void lists_across(const Strip& strip, std::int64_t first, std::int64_t count, Totals<A> to) const {
    for (std::int64_t list = first; list < first + count; ++list, to = to + strip.width) {
      const std::int64_t begin = job_.lists[list];
      const std::int64_t end = job_.lists[list + 1];
      across(strip, list, begin, end, to);
      for (std::int64_t c = 0; c < strip.width; c += kLanes) settle(to + c, splat<A>(end - begin));
    }
  }

  HWY_NOINLINE void across(const Strip& strip, std::int64_t list, std::int64_t begin, std::int64_t end,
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
      Group group{x.at(strip.at[1], list, job_.indices.data != nullptr ? 0 : begin + from),
                  x.per_row << step_shift,
                  nullptr,
                  nullptr,
                  count,
                  from,
                  1 << step_shift};
      if constexpr (kWeighs) {
        if (job_.indices.data != nullptr && count > 0)
          group.offsets = look_up(begin + from, count + kRowsAhead, offsets);
        if (job_.weights.data != nullptr) group.weights = weigh(begin + from, count, weights);
      }
      gathers ? fold_gathered(group, width, to) : fold_group(group, width, to);
      from += count << step_shift;
    } while (from < until);
  }

  HWY_INLINE const std::int64_t* look_up(std::int64_t row, std::int64_t count, std::int64_t* offsets) const {
    const Axis table = job_.table;
    const Entries indices = job_.indices;
    const std::int64_t present = std::min(count, job_.lists.last - row);
    if (indices.wide && indices.step == sizeof(std::int64_t)) {
      const auto* plain = reinterpret_cast<const std::int64_t*>(indices.data) + row;
      for (std::int64_t i = 0; i < present; ++i) offsets[i] = table.offset(plain[i]);
    } else {
      for (std::int64_t i = 0; i < present; ++i) offsets[i] = table.offset(indices[row + i]);
    }
    std::fill(offsets + present, offsets + count, 0);
    return offsets;
  }

  HWY_INLINE const A* weigh(std::int64_t row, std::int64_t count, A* weights) const {
    const auto* stored = reinterpret_cast<const T*>(job_.weights.at(0, 0, row));
    T gathered[kMostListed];
    if (job_.weights.per_row != sizeof(T)) {
      for (std::int64_t i = 0; i < count; ++i)
        gathered[i] = *reinterpret_cast<const T*>(job_.weights.at(0, 0, row + i));
      stored = gathered;
    }
    for (std::int64_t i = 0; i < count; i += kLanes) store_lanes(load_first<A>(stored + i, count - i), weights + i);
    return weights;
  }

  HWY_NOINLINE void fold_gathered(Group group, std::int64_t width, Totals<A> to) const {
    reach(Branch::reduce_gathered);
    alignas(kLine) T gathered[kGroupRows][kStridedWidth];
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
  Fold fold_;
  bool along_;
  Converter values_out_, positions_out_;
  std::int64_t stacked_;
  A empty_ = 0;
};

}  // namespace

void host_reduce(Exec exec, const Reduction& job) {
  const Strips strips(job.columns, works_along(job) ? 1 : has_strided_columns(job) ? kStridedWidth : kTotals);
  const DType dtype = job.operand[1].dtype;
  if (finds_extreme(job.op)) {
    with_Arithmetic(
        dtype, [&]<class T>(T) { fold_lists(exec, job, strips, Reducer<T, ExtremeFold<T>>(job, strips.width())); });
  } else {
    with_Summable(dtype,
                  [&]<class T>(T) { fold_lists(exec, job, strips, Reducer<T, SumFold<T>>(job, strips.width())); });
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::host_reduce(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_reduce)(exec, job); }
#endif
