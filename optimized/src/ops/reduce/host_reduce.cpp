#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/simd/workspace.hpp"
#include "ops/reduce/host_rows.hpp"
#include "ops/reduce/sum_types.hpp"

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
constexpr std::int64_t kCopiedWidth = 128;  // of a strip that passes through a tile

template <class T, class Fold>
class Reducer final : public ListFolder {
 public:
  Reducer(const Reduction& job, const RowReader& reader, std::int64_t width)
      : job_(job),
        reader_(reader),
        fold_(job.op),
        settler_(job),
        stack_(width),
        gives_positions_(finds_position(job.op)),
        result_type_(gives_positions_ ? DType::i64 : kDTypeOf<A>),
        out_(job.operand[0].dtype, result_type_) {
    // No chain of additions is longer than twice 128.
    const std::int64_t rows = width == 1 ? Along<T, Fold>::kPieceElements : width <= kLanes ? 256 * stack_.rows : 128;
    piece_shift = piece_shift_for(
        reader.copies() ? std::min<std::int64_t>(rows, kTileOfRowsBytes / 2 / sizeof(T) / width) : rows);
    partial_bytes = width * std::int64_t{gives_positions_ ? 2 * sizeof(std::int64_t) : sizeof(A)};
    row_cost = width * std::int64_t{sizeof(T)} + (job.indices.data != nullptr ? 32 : 0);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    const Workspace<Tiles> tiles;
    const std::int64_t most_lists = std::min(is_interleaved(strip) ? kTotals : kBatchLists, kTotals / strip.width);
    while (first < last) {
      const std::int64_t count =
          lists_that_fit(job_.lists, first, std::min(most_lists, last - first), reader_.most_rows());
      const Plane out = results_of(strip, first);
      const std::int64_t size = size_of(result_type_);
      const bool is_direct = job_.operand[0].dtype == result_type_ && (strip.width == 1 || out.across == size) &&
                             (strip.width > kLanes || out.down == strip.width * size);
      std::byte* results = is_direct ? out.data : tiles->results;
      fold_batch(strip, first, count, *tiles,
                 {.value = gives_positions_ ? nullptr : reinterpret_cast<A*>(results),
                  .position = gives_positions_ ? reinterpret_cast<std::int64_t*>(results) : nullptr,
                  .pitch = is_direct ? out.down / size : strip.width,
                  .room = is_direct ? (last - first) * strip.width : kTotals + kLanes});
      if (!is_direct) write(strip, first, count, results);
      first += count;
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    const Rows rows = reader_.read(strip, piece.list, 1, piece.begin, piece.end, tiles->rows);
    const Position starts[] = {0, static_cast<Position>(piece.end - piece.begin)};
    const Totals<A> to = totals_in(partial, strip.width);
    if (strip.width > 1) return fold_across(settler_.partial(), rows, {starts, 1}, to);
    *to.value =
        Along<T, Fold>::of_run(fold_, reinterpret_cast<const T*>(rows.data), starts[1], rows.ahead, false).value;
    if (gives_positions_) *to.position = 0;  // only the piece that wins is searched, in join
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    const Totals<A> best = totals_in(partial, strip.width);
    if constexpr (Fold::kChooses) {
      choose_among_pieces(partial, piece.count, strip.width);
    } else {
      join_in_a_tree(partial, piece.count, strip.width);
    }
    if (gives_positions_) {
      if (strip.width == 1)
        *best.position += position_in_piece(strip, piece.list, *best.position >> piece_shift, *tiles);
      return write(strip, piece.list, 1, reinterpret_cast<std::byte*>(best.position));
    }
    const auto terms = splat<A>(job_.lists.length(piece.list) * job_.terms_per_row);
    for (std::int64_t c = 0; c < strip.width; c += kLanes)
      store_lanes(fold_.result(load_first<A>(best.value + c, strip.width - c), terms),
                  reinterpret_cast<A*>(tiles->results) + c);
    write(strip, piece.list, 1, tiles->results);
  }

 private:
  using A = typename Fold::A;
  using Position = hwy::MakeSigned<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>;

  struct Tiles {
    RowReader::Room rows;
    alignas(kLine) Position starts[kBatchLists + 2 * kLanes];
    alignas(kLine) std::byte results[(kTotals + kLanes) * sizeof(std::int64_t)];
  };

  // Any positions come first.
  Totals<A> totals_in(std::byte* partial, std::int64_t width) const {
    auto* positions = reinterpret_cast<std::int64_t*>(partial);
    return {.value = reinterpret_cast<A*>(positions + (gives_positions_ ? width : 0)),
            .position = gives_positions_ ? positions : nullptr,
            .pitch = width,
            .room = width};
  }

  // A dense axis of 2 to 4, whose lists lie end to end.
  bool is_interleaved(const Strip& strip) const {
    const Lists& lists = job_.lists;
    return strip.width == 1 && lists.entries.data == nullptr && lists.max_length >= 2 && lists.max_length <= 4 &&
           (job_.operand[1].per_list == 0 || reader_.copies());
  }

  // A dense axis of a few more.
  bool is_transposed(const Strip& strip) const {
    const Lists& lists = job_.lists;
    const std::int64_t longest = Along<T, Fold>::kLongestTransposed / (gives_positions_ ? 1 : 2);
    return strip.width == 1 && lists.entries.data == nullptr && lists.max_length > 4 && lists.max_length <= longest;
  }

  void fold_batch(const Strip& strip, std::int64_t first, std::int64_t count, Tiles& tiles, Totals<A> to) const {
    const Lists& lists = job_.lists;
    const Rows rows = reader_.read(strip, first, count, lists[first], lists[first + count], tiles.rows);
    if (is_interleaved(strip)) {
      if (lists.max_length == 2) return Along<T, Fold>::template interleaved<2>(fold_, settler_, rows, count, to);
      if (lists.max_length == 3) return Along<T, Fold>::template interleaved<3>(fold_, settler_, rows, count, to);
      return Along<T, Fold>::template interleaved<4>(fold_, settler_, rows, count, to);
    }
    if constexpr (Along<T, Fold>::kTransposes) {
      if (is_transposed(strip) && gives_positions_)
        return Along<T, Fold>::template transposed<Fold::kChooses>(fold_, settler_, rows, lists.max_length, count, to);
      if (is_transposed(strip))
        return Along<T, Fold>::template transposed<false>(fold_, settler_, rows, lists.max_length, count, to);
    }
    find_starts(lists, first, count, lists[first], tiles.starts);
    if (strip.width == 1) return Along<T, Fold>::lists(fold_, settler_, rows, {tiles.starts, count}, to);
    fold_across(settler_, rows, {tiles.starts, count}, to);
  }

  HWY_NOINLINE void fold_across(const Settler<Fold>& settle, const Rows& rows, Batch<A> batch, Totals<A> to) const {
    if (rows.width <= kLanes && gives_positions_)
      return fold_narrow<T, Fold::kChooses>(fold_, settle, stack_, rows, batch, to);
    if (rows.width <= kLanes) return fold_narrow<T, false>(fold_, settle, stack_, rows, batch, to);
    if constexpr (Fold::kMayBeListed) {
      if (rows.offsets != nullptr) return Wide<T, Fold, true, Fold::kChooses>::lists(fold_, settle, rows, batch, to);
    }
    if (gives_positions_) return Wide<T, Fold, false, Fold::kChooses>::lists(fold_, settle, rows, batch, to);
    Wide<T, Fold, false, false>::lists(fold_, settle, rows, batch, to);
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

  void choose_among_pieces(std::byte* partials, std::int64_t count, std::int64_t width) const {
    A* __restrict best = totals_in(partials, width).value;
    std::int64_t* __restrict positions = totals_in(partials, width).position;
    for (std::int64_t i = 1; i < count; ++i) {
      const Totals<A> later = totals_in(partials + i * partial_bytes, width);
      const auto wins = [&](std::int64_t c) {
        return (int{!(later.value[c] <= best[c])} & int{best[c] == best[c]}) != 0;
      };
      for (std::int64_t c = 0, before = i << piece_shift; c < width && positions != nullptr; ++c) {
        const std::int64_t position = before + later.position[c];
        positions[c] = wins(c) ? position : positions[c];
      }
      for (std::int64_t c = 0; c < width; ++c) best[c] = wins(c) ? later.value[c] : best[c];
    }
  }

  std::int64_t position_in_piece(const Strip& strip, std::int64_t list, std::int64_t index, Tiles& tiles) const {
    const Piece piece = job_.lists.piece_of(list, index, piece_shift);
    const Rows rows = reader_.read(strip, list, 1, piece.begin, piece.end, tiles.rows);
    return Along<T, Fold>::of_run(fold_, reinterpret_cast<const T*>(rows.data), piece.end - piece.begin, 0, true)
        .position;
  }

  Plane results_of(const Strip& strip, std::int64_t list) const {
    Plane out = rows_in(job_, 0, strip, list, 0);
    out.down = job_.operand[0].per_list;
    return out;
  }

  void write(const Strip& strip, std::int64_t first, std::int64_t count, std::byte* results) const {
    const std::int64_t size = size_of(result_type_);
    out_(results_of(strip, first), {results, size, strip.width * size, true}, strip.width, count);
  }

  const Reduction& job_;
  const RowReader& reader_;
  Fold fold_;
  Settler<Fold> settler_;
  Stack<A> stack_;
  bool gives_positions_;
  DType result_type_;  // in a tile
  Converter out_;
};

template <class T, class Operation>
void fold_as(Exec exec, const Reduction& job, const Strips& strips, const RowReader& reader,
             Accumulation<T, Operation> /*kind*/) {
  fold_lists(exec, job, strips, Reducer<T, AccumulatingFold<T, Operation>>(job, reader, strips.width()));
}

template <class T>
void fold_as(Exec exec, const Reduction& job, const Strips& strips, const RowReader& reader, Choice<T> /*kind*/) {
  fold_lists(exec, job, strips, Reducer<T, ExtremeFold<T>>(job, reader, strips.width()));
}

}  // namespace

void host_reduce(Exec exec, const Reduction& job) {
  const DType dtype = job.operand[1].dtype;
  const bool is_copied = job.columns.dim[0].stride[1] != size_of(dtype) || widened_term(dtype) != dtype;
  const Strips strips(job.columns, !job.runs_across() ? 1 : is_copied ? kCopiedWidth : kTotals);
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
