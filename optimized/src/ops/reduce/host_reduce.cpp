#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/reduce/reduce.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/reduce/host_reduce.cpp"
#include <hwy/foreach_target.h>

#include "ops/reduce/host_across-inl.hpp"
#include "ops/reduce/host_along-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

bool works_along(const Reduction& job) {
  return !job.runs_across() && job.indices.data == nullptr && job.weights.data == nullptr;
}

template <class T, class Fold>
class Reducer final : public ListFolder {
 public:
  Reducer(const Reduction& job, std::int64_t width)
      : job_(job),
        settler_(job),
        along_(job, settler_),
        across_(job, settler_, width),
        works_along_(works_along(job)),
        values_out_(job.operand[0].dtype, Settler<Fold>::kType),
        positions_out_(DType::i64, sizeof(A) == 4 ? DType::i32 : DType::i64) {
    // No chain of additions is longer than twice 128.
    piece_shift = piece_shift_for(works_along_ ? Along<T, Fold>::kPieceElements : 128 * across_.stacked());
    partial_bytes = 2 * width * std::int64_t{sizeof(A)};
    row_cost = width * std::int64_t{sizeof(T)} * (Fold::kChooses && !works_along_ ? 2 : 1);
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    const Workspace<Tile> workspace;
    Tile& tile = *workspace;
    const std::int64_t batch = works_along_ ? kTotals / 4 : kTotals / strip.width;
    for (std::int64_t list = first; list < last; list += batch) {
      const std::int64_t count = std::min(batch, last - list);
      if (works_along_) {
        along_.lists(strip, list, count, tile.totals());
      } else {
        across_.lists(strip, list, count, tile.totals());
      }
      const bool positions = finds_position(job_.op);
      write(strip, list, count, positions ? tile_of(tile.position, strip.width) : tile_of(tile.value, strip.width),
            positions ? positions_out_ : values_out_);
      if (positions && static_cast<Position>(job_.empty) != static_cast<std::int64_t>(job_.empty)) {
        write_wide_empties(strip, list, count);
      }
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tile> workspace;
    Tile& tile = *workspace;
    if (works_along_) {
      along_.any_run(rows_in(job_, 1, strip, piece.list, piece.begin), piece.end - piece.begin, tile.totals(), false);
    } else {
      across_.rows(strip, piece.list, piece.begin, piece.end, tile.totals());
    }
    const Totals<A> to = totals_in(partial, strip.width);
    std::copy_n(tile.value, strip.width, to.value);
    if (Fold::kChooses) std::copy_n(tile.position, strip.width, to.position);
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tile> workspace;
    Tile& tile = *workspace;
    if constexpr (Fold::kChooses) {
      const Workspace<std::int64_t[kTotals]> room;
      std::int64_t* positions = *room;
      for (std::int64_t i = 0; i < piece.count; ++i) {
        const Totals<A> later = totals_in(partial + i * partial_bytes, strip.width);
        for (std::int64_t c = 0; c < strip.width; ++c) {
          const bool wins = i == 0 || (!(later.value[c] <= tile.value[c]) && tile.value[c] == tile.value[c]);
          positions[c] = wins ? (works_along_ ? 0 : later.position[c]) + (i << piece_shift) : positions[c];
          tile.value[c] = wins ? later.value[c] : tile.value[c];
        }
      }
      if (finds_position(job_.op)) {
        // Along a list, only the piece that wins is searched.
        if (works_along_) positions[0] = along_.position_in_piece(strip, piece, positions[0] >> piece_shift);
        return write(strip, piece.list, 1, tile_of(positions, strip.width), Converter(DType::i64, DType::i64));
      }
    } else {
      join_in_a_tree(partial, piece.count, strip.width);
      std::copy_n(totals_in(partial, strip.width).value, strip.width, tile.value);
    }
    const V terms = splat<A>(job_.lists.length(piece.list) * job_.terms_per_row);
    for (std::int64_t c = 0; c < strip.width; c += kLanes) settler_(tile.totals() + c, terms);
    write(strip, piece.list, 1, tile_of(tile.value, strip.width), values_out_);
  }

 private:
  using A = typename Fold::A;
  using V = VectorOf<A>;
  using Position = typename Totals<A>::Position;
  static constexpr std::int64_t kLanes = kLanesOf<A>;

  // With room for whole vectors, and stacked rows, past the last column.
  struct Tile {
    alignas(kLine) A value[kTotals + 10 * kLanes];
    alignas(kLine) Position position[kTotals + 10 * kLanes];
    Totals<A> totals() { return {value, position}; }
  };

  static Totals<A> totals_in(std::byte* partial, std::int64_t width) {
    return {reinterpret_cast<A*>(partial), reinterpret_cast<Position*>(partial) + width};
  }

  // Leaves the result in the first piece's place.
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

  const Reduction& job_;
  Settler<Fold> settler_;
  Along<T, Fold> along_;
  Across<T, Fold> across_;
  bool works_along_;
  Converter values_out_, positions_out_;
};

template <class T, class Operation>
void fold_as(Exec exec, const Reduction& job, const Strips& strips, Accumulation<T, Operation> /*kind*/) {
  fold_lists(exec, job, strips, Reducer<T, AccumulatingFold<T, Operation>>(job, strips.width()));
}

template <class T>
void fold_as(Exec exec, const Reduction& job, const Strips& strips, Choice<T> /*kind*/) {
  fold_lists(exec, job, strips, Reducer<T, ExtremeFold<T>>(job, strips.width()));
}

}  // namespace

void host_reduce(Exec exec, const Reduction& job) {
  const Strips strips(job.columns, works_along(job) ? 1 : has_strided_columns(job) ? kStridedWidth : kTotals);
  with_fold(job.op, job.operand[1].dtype, [&](auto kind) { fold_as(exec, job, strips, kind); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::host_reduce(Exec exec, const Reduction& job) { SERRATE_DISPATCH(host_reduce)(exec, job); }
#endif
