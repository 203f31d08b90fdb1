#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/simd/workspace.hpp"
#include "ops/reduce/host_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_reduce.cpp"
#include <hwy/foreach_target.h>

#include "engine/walk/host_batch-inl.hpp"
#include "ops/reduce/host_across-inl.hpp"
#include "ops/reduce/host_along-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatchLists = 512;
constexpr std::int64_t kCopiedWidth = 128;  // of a strip whose columns are strided

template <class T, class Fold>
class Reducer final : public ListFolder {
 public:
  Reducer(const Reduction& job, const RowReader& reader, std::int64_t width)
      : job_(job),
        reader_(reader),
        fold_(job.op),
        settler_(job),
        stack_(width),
        values_out_(job.operand[0].dtype, kDTypeOf<A>),
        positions_out_(DType::i64, kDTypeOf<Position>) {
    // No chain of additions is longer than twice 128.
    const std::int64_t rows = width == 1 ? Along<T, Fold>::kPieceElements : width <= kLanes ? 256 * stack_.rows : 128;
    piece_shift = piece_shift_for(reader.copies() ? std::min<std::int64_t>(rows, kTileOfRowsBytes / 2 / sizeof(T) / width) : rows);
    partial_bytes = (Fold::kChooses ? 2 : 1) * width * std::int64_t{sizeof(A)};
    row_cost = width * std::int64_t{sizeof(T)} + (job.indices.data != nullptr ? 32 : 0);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    const Workspace<Tiles> tiles;
    const std::int64_t most_lists = std::min(kBatchLists, kTotals / strip.width);
    while (first < last) {
      const std::int64_t count = lists_that_fit(job_.lists, first, std::min(most_lists, last - first), reader_.most_rows());
      const Plane out = results_of(strip, first);
      const bool is_direct = job_.operand[0].dtype == kDTypeOf<A> && !finds_position(job_.op) &&
                             (strip.width == 1 || out.across == sizeof(A)) &&
                             (strip.width > kLanes || out.down == strip.width * std::int64_t{sizeof(A)});
      Totals<A> to = tiles->totals(strip.width);
      if (is_direct) {
        to.value = reinterpret_cast<A*>(out.data);
        to.pitch = out.down / std::int64_t{sizeof(A)};
        to.limit = to.value + (last - first) * strip.width;
      }
      fold_batch(strip, first, count, *tiles, to);
      if (!is_direct) write(strip, first, count, *tiles);
      first += count;
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    const Rows rows = reader_.read(strip, piece.list, 1, piece.begin, piece.end, tiles->rows);
    const Position starts[] = {0, static_cast<Position>(piece.end - piece.begin)};
    if (strip.width == 1) {
      Along<T, Fold>::piece(fold_, reinterpret_cast<const T*>(rows.data), starts[1], tiles->totals(1), false);
      tiles->position[0] = 0;  // only the piece that wins is searched, in join
    } else {
      fold_across(settler_.partial(), rows, {starts, 1}, tiles->totals(strip.width));
    }
    std::memcpy(partial, tiles->value, strip.width * sizeof(A));
    if (finds_position(job_.op)) std::memcpy(partial + strip.width * sizeof(A), tiles->position, strip.width * sizeof(A));
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    A* best = reinterpret_cast<A*>(partial);
    if constexpr (Fold::kChooses) {
      std::int64_t* positions = tiles->rows.offsets;
      choose_among_pieces(partial, piece.count, strip.width, positions);
      if (finds_position(job_.op)) {
        std::int64_t found = strip.width == 1 ? position_in_piece(strip, piece.list, positions[0] >> piece_shift, *tiles) : 0;
        return Converter(DType::i64, DType::i64)(results_of(strip, piece.list), tile_of(strip.width == 1 ? &found : positions, strip.width), strip.width, 1);
      }
    } else {
      join_in_a_tree(partial, piece.count, strip.width);
    }
    const auto terms = splat<A>(job_.lists.length(piece.list) * job_.terms_per_row);
    for (std::int64_t c = 0; c < strip.width; c += kLanes) {
      typename Fold::State state = Fold::start();
      if constexpr (Fold::kChooses) {
        state.value = load_first<A>(best + c, strip.width - c);
      } else {
        state.sum = load_first<A>(best + c, strip.width - c);
      }
      store_lanes(fold_.result(state, terms), tiles->value + c);
    }
    write(strip, piece.list, 1, *tiles);
  }

 private:
  using A = typename Fold::A;
  using Position = typename Totals<A>::Position;
  static constexpr std::int64_t kLanes = kLanesOf<A>;

  struct Tiles {
    RowReader::Room rows;
    alignas(kLine) Position starts[kBatchLists + 2 * kLanes];
    alignas(kLine) A value[kTotals + kLanes];
    alignas(kLine) Position position[kTotals + kLanes];

    Totals<A> totals(std::int64_t width) { return {value, position, width, std::end(value)}; }
  };

  void fold_batch(const Strip& strip, std::int64_t first, std::int64_t count, Tiles& tiles, Totals<A> to) const {
    const Lists& lists = job_.lists;
    const Rows rows = reader_.read(strip, first, count, lists[first], lists[first + count], tiles.rows);
    if (strip.width == 1 && lists.entries.data == nullptr && rows.gap == 0) {
      if (lists.max_length == 2) return Along<T, Fold>::template interleaved<2>(fold_, settler_, rows, count, to);
      if (lists.max_length == 3) return Along<T, Fold>::template interleaved<3>(fold_, settler_, rows, count, to);
      if (lists.max_length == 4) return Along<T, Fold>::template interleaved<4>(fold_, settler_, rows, count, to);
    }
    find_starts(lists, first, count, lists[first], tiles.starts);
    if (strip.width == 1) return Along<T, Fold>::lists(fold_, settler_, rows, {tiles.starts, count}, to);
    fold_across(settler_, rows, {tiles.starts, count}, to);
  }

  HWY_NOINLINE void fold_across(const Settler<Fold>& settle, const Rows& rows, Batch<A> batch, Totals<A> to) const {
    if (rows.width <= kLanes) return fold_narrow<T>(fold_, settle, stack_, rows, batch, to);
    if (finds_position(job_.op) || rows.offsets != nullptr) return Wide<T, Fold, Fold::kHasDetail>::lists(fold_, settle, rows, batch, to);
    Wide<T, Fold, false>::lists(fold_, settle, rows, batch, to);
  }

  // Both leave the result in the first piece's place.
  void join_in_a_tree(std::byte* partials, std::int64_t count, std::int64_t width) const {
    using Wrapping = std::conditional_t<std::is_integral_v<A>, std::uint64_t, A>;
    for (std::int64_t span = 1; span < count; span *= 2) {
      for (std::int64_t i = 0; i + span < count; i += 2 * span) {
        auto* earlier = reinterpret_cast<Wrapping*>(partials + i * partial_bytes);
        const auto* later = reinterpret_cast<const Wrapping*>(partials + (i + span) * partial_bytes);
        for (std::int64_t c = 0; c < width; ++c) earlier[c] = Fold::Join::join(earlier[c], later[c]);
      }
    }
  }

  void choose_among_pieces(std::byte* partials, std::int64_t count, std::int64_t width, std::int64_t* __restrict positions) const {
    A* best = reinterpret_cast<A*>(partials);
    const bool with_positions = finds_position(job_.op);
    if (with_positions) std::copy_n(reinterpret_cast<const Position*>(best + width), width, positions);
    for (std::int64_t i = 1; i < count; ++i) {
      const A* __restrict later = reinterpret_cast<const A*>(partials + i * partial_bytes);
      const auto wins = [&](std::int64_t c) { return int{!(later[c] <= best[c])} & int{best[c] == best[c]}; };
      for (std::int64_t c = 0, before = i << piece_shift; c < width && with_positions; ++c) {
        const std::int64_t position = before + reinterpret_cast<const Position*>(later + width)[c];
        positions[c] = wins(c) != 0 ? position : positions[c];
      }
      for (std::int64_t c = 0; c < width; ++c) best[c] = wins(c) != 0 ? later[c] : best[c];
    }
  }

  std::int64_t position_in_piece(const Strip& strip, std::int64_t list, std::int64_t index, Tiles& tiles) const {
    const Piece piece = job_.lists.piece_of(list, index, piece_shift);
    const Rows rows = reader_.read(strip, list, 1, piece.begin, piece.end, tiles.rows);
    Along<T, Fold>::piece(fold_, reinterpret_cast<const T*>(rows.data), piece.end - piece.begin, tiles.totals(1), true);
    return (index << piece_shift) + tiles.position[0];
  }

  Plane results_of(const Strip& strip, std::int64_t list) const {
    Plane out = rows_in(job_, 0, strip, list, 0);
    out.down = job_.operand[0].per_list;
    return out;
  }

  HWY_NOINLINE void write(const Strip& strip, std::int64_t first, std::int64_t count, const Tiles& tiles) const {
    if (!finds_position(job_.op)) return values_out_(results_of(strip, first), tile_of(tiles.value, strip.width), strip.width, count);
    positions_out_(results_of(strip, first), tile_of(tiles.position, strip.width), strip.width, count);
    if (static_cast<Position>(job_.empty) == static_cast<std::int64_t>(job_.empty)) return;
    // A lane of positions cannot hold this value for empty lists.
    for (std::int64_t list = first; list < first + count; ++list) {
      if (job_.lists.length(list) == 0)
        copy_block(results_of(strip, list), {tile_of(&job_.empty, 0).data, 0, 0}, strip.width, 1, sizeof job_.empty);
    }
  }

  const Reduction& job_;
  const RowReader& reader_;
  Fold fold_;
  Settler<Fold> settler_;
  Stack<A> stack_;
  Converter values_out_, positions_out_;
};

template <class T, class Operation>
void fold_as(Exec exec, const Reduction& job, const Strips& strips, const RowReader& reader, Accumulation<T, Operation> /*kind*/) {
  fold_lists(exec, job, strips, Reducer<T, AccumulatingFold<T, Operation>>(job, reader, strips.width()));
}

template <class T>
void fold_as(Exec exec, const Reduction& job, const Strips& strips, const RowReader& reader, Choice<T> /*kind*/) {
  fold_lists(exec, job, strips, Reducer<T, ExtremeFold<T>>(job, reader, strips.width()));
}

}  // namespace

void host_reduce(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  const bool has_strided_columns = job.columns.dim[0].stride[1] != size_of(dtype);
  const Strips strips(job.columns, !job.runs_across() ? 1 : has_strided_columns ? kCopiedWidth : kTotals);
  const int lane_bytes = is_floating(dtype) || finds_extreme(job.op) ? size_of(computed(dtype)) : sizeof(std::int64_t);
  const RowReader reader(job, strips.width(), strips.width() * lane_bytes > kVector);
  with_fold(job.op, reader.dtype(), [&](auto kind) { fold_as(exec, job, strips, reader, kind); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_reduce(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_reduce)(exec, job); }

}  // namespace serrate::detail
#endif
