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

constexpr std::int64_t kTotals = 2048;         // in a tile of results
constexpr std::int64_t kGroupRows = 16;        // that cross a strip together, while its totals are in registers
constexpr std::int64_t kStridedWidth = 512;    // of a strip whose columns must be gathered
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
    if (!finds_position(job.op)) Converter(kType, job.operand[0].dtype)(tile_of(&empty_, 1), tile_of(&job.empty, 1), 1, 1);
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
      const Plane run = rows_in(job_, 1, strip, piece.list, piece.begin);
      any_run(run, piece.end - piece.begin, tile.totals());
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
          positions[c] = wins ? later.position[c] + (i << piece_shift) : positions[c];
          tile.value[c] = wins ? later.value[c] : tile.value[c];
        }
      }
      if (finds_position(job_.op)) {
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

  struct Group {
    const T* row[kGroupRows];
    A weight[kGroupRows];
    std::int64_t rows, position, step;
    bool fresh;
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

  HWY_NOINLINE void any_run(Plane run, std::int64_t length, Totals<A> to) const {
    alignas(kLine) T gathered[kGatherBytes / sizeof(T)];
    const T* x = reinterpret_cast<const T*>(run.data);
    if (run.down != sizeof(T)) {
      reach(Branch::reduce_gathered);
      copy_block(tile_of(gathered, 0), {run.data, run.down, 0}, length, 1, sizeof(T));
      x = gathered;
    }
    fold_.along(x, length, x + length, to);
  }

  HWY_NOINLINE void lists_along(const Strip& strip, std::int64_t first, std::int64_t count, Totals<A> to) const {
    const Lists lists = job_.lists;  // copies stay in registers across the stores
    const ListOperand x = job_.operand[1];
    const Fold fold = fold_;
    const std::int64_t offset = strip.at[1];
    const auto* limit = reinterpret_cast<const T*>(x.at(offset, lists.size - 1, lists.last));
    alignas(kLine) Position lengths[kTotals / 4 + kLanes];
    for (std::int64_t i = 0, begin = lists[first]; i < count; ++i) {
      const std::int64_t end = lists[first + i + 1];
      std::byte* run = x.at(offset, first + i, begin);
      if (HWY_LIKELY(x.per_row == sizeof(T))) {
        fold.along(reinterpret_cast<const T*>(run), end - begin, limit, to + i);
      } else {
        any_run({run, 0, x.per_row}, end - begin, to + i);
      }
      lengths[i] = static_cast<Position>(end - begin);
      begin = end;
    }
    store_lanes(splat<Position>(0), lengths + count);
    for (std::int64_t i = 0; i < count; i += kLanes) {
      if constexpr (std::is_floating_point_v<A>) {
        const V rows = hn::ConvertTo(hn::ScalableTag<A>(), load_lanes<Position>(lengths + i));
        settle(to + i, hn::Mul(rows, splat<A>(job_.terms_per_row)));
      } else {
        settle(to + i, load_lanes<A>(lengths + i));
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
      fold_rows({strip.at, strip.width * stacked_}, list, begin, 0, stacked, stacked_, to);
      for (std::int64_t half = stacked_ / 2; half > 0; half /= 2) {
        for (std::int64_t c = 0; c < half * strip.width; c += kLanes) {
          Fold::store(Fold::merge(Fold::load(to + c), Fold::load(to + (c + half * strip.width)), half), to + c);
        }
      }
    }
    if (stacked == 0 || stacked < end - begin) fold_rows(strip, list, begin, stacked, end - begin, 1, to);
  }

  // Every `step`th of the rows [from, until) after `begin`.
  HWY_NOINLINE void fold_rows(const Strip& strip, std::int64_t list, std::int64_t begin, std::int64_t from,
                              std::int64_t until, std::int64_t step, Totals<A> to) const {
    const ListOperand& x = job_.operand[1];
    const std::byte* origin = x.at(strip.at[1], list, 0);
    const std::int64_t width = strip.width;
    Group group;
    group.step = step;
    do {
      group.position = from;
      group.fresh = from == 0;
      std::int64_t rows = 0;
      for (; rows < kGroupRows && from < until; ++rows, from += step) {
        group.row[rows] = reinterpret_cast<const T*>(origin + (begin + from) * x.per_row);
        group.weight[rows] = 1;
      }
      group.rows = rows;
      if constexpr (!Fold::kChooses && std::is_floating_point_v<A>) {
        if (job_.indices.data != nullptr) look_up(origin, begin + group.position, width, group);
        if (job_.weights.data != nullptr) weigh(begin + group.position, group);
      }
      width > 1 && has_strided_columns(job_) ? fold_gathered(group, width, to) : fold_group(group, width, to);
    } while (from < until);
  }

  HWY_INLINE void look_up(const std::byte* table, std::int64_t row, std::int64_t width, Group& group) const {
    constexpr std::int64_t kMostFetched = 8 * kLine;
    const std::int64_t fetched = std::min<std::int64_t>(width * sizeof(T), kMostFetched);
    for (std::int64_t i = 0; i < group.rows; ++i) {
      group.row[i] = reinterpret_cast<const T*>(table + job_.table.offset(job_.indices[row + i]));
      const std::int64_t later = job_.table.offset(job_.indices[std::min(row + i + kGroupRows, job_.lists.last - 1)]);
      for (std::int64_t byte = 0; byte < fetched; byte += kLine) prefetch(table, later + byte);
    }
  }

  HWY_INLINE void weigh(std::int64_t row, Group& group) const {
    T weights[kGroupRows]{};
    for (std::int64_t i = 0; i < group.rows; ++i) weights[i] = *reinterpret_cast<const T*>(job_.weights.at(0, 0, row + i));
    for (std::int64_t i = 0; i < kGroupRows; i += kLanes) store_lanes(load_lanes<A>(weights + i), group.weight + i);
  }

  HWY_NOINLINE void fold_gathered(Group& group, std::int64_t width, Totals<A> to) const {
    reach(Branch::reduce_gathered);
    alignas(kLine) T gathered[kGroupRows][kStridedWidth];
    for (std::int64_t i = 0; i < group.rows; ++i) {
      copy_block(tile_of(gathered[i], 0), {tile_of(group.row[i], 0).data, job_.columns.dim[0].stride[1], 0}, width, 1,
                 sizeof(T));
      group.row[i] = gathered[i];
    }
    fold_group(group, width, to);
  }

  HWY_NOINLINE void fold_group(const Group& group, std::int64_t width, Totals<A> to) const {
    std::int64_t column = 0;
    for (; column + 4 * kLanes <= width; column += 4 * kLanes) fold_vectors<4>(group, column, 0, to + column);
    for (; column + 2 * kLanes <= width; column += 2 * kLanes) fold_vectors<2>(group, column, 0, to + column);
    for (; column < width; column += kLanes) fold_vectors<1>(group, column, width - column, to + column);
  }

  template <int kVectors>
  HWY_INLINE void fold_vectors(const Group& group, std::int64_t column, std::int64_t left, Totals<A> to) const {
    const Fold fold = fold_;
    typename Fold::State state[kVectors];
    for (int k = 0; k < kVectors; ++k) state[k] = group.fresh ? Fold::start() : Fold::load(to + k * kLanes);
    for (std::int64_t i = 0, position = group.position; i < group.rows; ++i, position += group.step) {
      const T* x = group.row[i] + column;
      for (int k = 0; k < kVectors; ++k) {
        fold.add(state[k], kVectors == 1 ? load_first<A>(x, left) : load_lanes<A>(x + k * kLanes), group.weight[i],
                 position);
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
    with_Arithmetic(dtype, [&]<class T>(T) { fold_lists(exec, job, strips, Reducer<T, ExtremeFold<T>>(job, strips.width())); });
  } else {
    with_Summable(dtype, [&]<class T>(T) { fold_lists(exec, job, strips, Reducer<T, SumFold<T>>(job, strips.width())); });
  }
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::host_reduce(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_reduce)(exec, job); }
#endif
