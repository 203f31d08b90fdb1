// Reads a reduction's rows in batches, has them folded, and writes the results. Included once per target.
#if defined(SERRATE_HOST_REDUCER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_REDUCER_INL
#undef SERRATE_HOST_REDUCER_INL
#else
#define SERRATE_HOST_REDUCER_INL
#endif

#include <algorithm>

#include "engine/host/few-inl.hpp"
#include "engine/lists/pieces.hpp"
#include "ops/reduce/reduce.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

// The part that is the same for every fold on lanes of that type.
template <class A>
class Reducer : public ListFolder {
 public:
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr std::int64_t kTileOfRows = 64 << 10;  // bytes, for the longest piece
  static constexpr std::int64_t kShortLists = 8 << 10;   // bytes of a batch in a tile, to stay in the first cache

  struct Kind {
    DType element, result;
    std::int64_t state_bytes;
    std::int64_t cost = 1;      // in passes over the rows
    bool writes_tiles = false;  // of its own, as large as the rows
  };

  void run(Exec exec) const { fold_lists(exec, job_.name, lists_, strips_, *this); }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const final {
    const Workspace<Tiles> tiles;
    const Plane out = lists_in(job_, 0, strip);
    const auto reduce = [&](std::int64_t list, std::int64_t count, std::int64_t begin, std::int64_t end) {
      const Target to = writer_.place_lists(out, strip.width, lists_, list, last - list - count, tiles->results.bytes);
      fold_rows(strip, {lists_, list, count, begin, end, strip.width, stack_, tiles->starts}, list, begin, *tiles, to);
      writer_.write_lists(out, strip.width, lists_, list, count, to, job_.empty);
    };
    for_each_batch_of_lists(lists_, first, last,
                            {std::min(Batch<A>::kMostLists, kWidestFold / strip.width), batch_rows_}, reduce);
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const final {
    const Workspace<Tiles> tiles;
    Batch<A> batch(lists_, piece.list, 1, piece.begin, piece.end, strip.width, stack_, tiles->starts);
    batch.origin = piece.index << piece_shift;
    fold_rows(strip, batch, piece.list, piece.begin, *tiles, {partial, kIsPartial});
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const final {
    const Workspace<Tiles> tiles;
    const Plane out = lists_in(job_, 0, strip);
    const Target to = writer_.place_lists(out, strip.width, lists_, piece.list, 0, tiles->results.bytes);
    join_partials(partial, piece.count, strip.width, lists_.length(piece.list), to);
    writer_.write_lists(out, strip.width, lists_, piece.list, 1, to, job_.empty);
  }

 protected:
  static constexpr std::int64_t kIsPartial = -1;  // the pitch of a Target that is a piece's partial result

  Reducer(Exec exec, const Reduction& job, Kind kind)
      : job_(job),
        lists_(exec, job.name, job.lists),
        reader_(kind.element, stored_type(job, kind), kLanes,
                kind.writes_tiles ? Reader::Room::for_a_spill : Reader::Room::none, distance_to_fetch(job)),
        weights_(kDTypeOf<A>, job.weights.data != nullptr ? job.weights.dtype : kDTypeOf<A>, kLanes,
                 Reader::Room::none),
        writer_(kind.result, job.operand[0].dtype, kLanes),
        strips_(job.columns, widest_strip(kind)),
        stack_(strips_.width()),
        writes_tiles_(kind.writes_tiles) {
    const std::int64_t width = strips_.width(), bytes = width * size_of(kind.writes_tiles ? kDTypeOf<A> : kind.element);
    // No chain of additions is longer than twice 128.
    std::int64_t piece_rows = width > kLanes ? 128 : 512 * stack_.rows;
    if (kind.writes_tiles || !reads_in_place(width)) {
      piece_rows = std::min(piece_rows, kTileOfRows / 2 / bytes);
      batch_rows_ = kShortLists / bytes;
    }
    if (job.pools()) {
      piece_rows = std::min(piece_rows, job.indices.data != nullptr && reads_in_place(width) ? 128 : kPooledRows / 2);
      batch_rows_ = std::min(batch_rows_, kPooledRows / 2);
    }
    piece_shift = piece_shift_for(piece_rows);
    partial_bytes = state_bytes_of_row<A>(width, kind.state_bytes);
    row_cost = kind.cost * bytes + (job.indices.data != nullptr ? 32 : 0) +
               lists_.cost_of_dropped(width * size_of(job.operand[0].dtype));
  }
  ~Reducer() = default;

  virtual void fold_batch_of(const Batch<A>& batch, const Rows& rows, const Rows& weights, Target to) const = 0;
  virtual void join_partials(std::byte* partials, std::int64_t pieces, std::int64_t width, std::int64_t length,
                             Target to) const = 0;

  template <class Result>
  Result empty_result() const {
    Result empty = 0;
    Converter(kDTypeOf<Result>, job_.operand[0].dtype)(tile_of(&empty, 1), tile_of(&job_.empty, 1), 1, 1);
    return empty;
  }

  const Reduction& job_;

 private:
  static constexpr std::int64_t kPooledRows = 2048;

  struct Tiles {
    RowTile<kTileOfRows> rows;
    RowTile<kWidestFold * sizeof(std::int64_t)> results;
    RowTile<kPooledRows * sizeof(A)> weights;
    std::int64_t offsets[kPooledRows + kRowsAhead];
    typename Batch<A>::Starts starts;
  };

  // Integers that are only counted pass as the floating type of their size.
  static DType stored_type(const Reduction& job, const Kind& kind) {
    const DType dtype = job.operand[1].dtype;
    return is_integer(dtype) && is_floating(kind.element) && size_of(dtype) == sizeof(A) ? kind.element : dtype;
  }

  bool reads_in_place(std::int64_t width) const {
    const Plane rows{nullptr, job_.columns.dim[0].stride[1], job_.operand[1].per_row};
    if (job_.indices.data == nullptr || width > kLanes) return reader_.stay_in_place(rows, width);
    // Short lists of one column are faster in a tile, where each gets a lane, unless their ends can be predicted.
    constexpr std::int64_t kLongList = 16, kLeastStencil = 3;
    const std::int64_t mean = lists_.total() / lists_.size;
    const bool is_stencil = mean >= kLeastStencil && mean + 1 >= lists_.max_length;
    return !finds_extreme(job_.op) && job_.operand[1].dtype == kDTypeOf<A> && width <= kFewColumns &&
           (width > 1 || mean >= kLongList || is_stencil);
  }

  std::int64_t widest_strip(const Kind& kind) const {
    constexpr std::int64_t kLeastInATile = 128;
    const bool shares_lookups = job_.indices.data != nullptr && job_.columns.size <= kFewColumns;
    if (!takes_columns_together(job_) && !shares_lookups) return 1;
    if (!kind.writes_tiles && reads_in_place(kWidestFold)) return kWidestFold;
    const std::int64_t fitting = kShortLists / std::int64_t{sizeof(A)} / std::max<std::int64_t>(lists_.max_length, 1);
    return job_.runs_across() ? std::max(fitting, kLeastInATile) : kLeastInATile;
  }

  // The batch starts at that list and row.
  HWY_INLINE void fold_rows(const Strip& strip, const Batch<A>& batch, std::int64_t list, std::int64_t row,
                            Tiles& tiles, Target to) const {
    Rows rows = read(strip, batch, list, row, tiles), weights = {};
    if (job_.weights.data != nullptr) {
      weights = weights_.read({job_.weights.at(0, 0, row), 0, job_.weights.per_row}, 1, batch.rows,
                              lists_.last - row - batch.rows, tiles.weights.bytes);
      if (batch.is_wide() && rows.offsets == nullptr) {
        find_row_offsets({}, {}, rows.pitch, 0, batch.rows + kRowsAhead, tiles.offsets);
        rows.offsets = tiles.offsets;
      }
    } else if (rows.are_looked_up()) {
      std::fill_n(tiles.weights.template as<A>(), batch.rows, 1);
      weights = tiles.weights.rows(sizeof(A), batch.rows);
    }
    fold_batch_of(batch, rows, weights, to);
  }

  HWY_INLINE Rows read(const Strip& strip, const Batch<A>& batch, std::int64_t list, std::int64_t row,
                       Tiles& tiles) const {
    const ListOperand& x = job_.operand[1];
    const std::int64_t count = batch.rows, more = lists_.last - row - count;
    if (job_.indices.data != nullptr) {
      const Plane table = rows_in(job_, 1, strip, 0);
      if (strip.width <= kLanes && reads_in_place(strip.width) && are_inside(job_.table)) {
        Rows few{.data = table.data, .pitch = job_.table.stride, .limit = nullptr, .across = table.across};
        if (const std::int64_t* plain = job_.indices.plain()) few.offsets = plain + row;
        if (const std::uint32_t* narrow = job_.indices.plain_narrow()) few.narrow_offsets = narrow + row;
        if (few.are_looked_up()) return few;
      }
      const std::int64_t present = count + std::min(kRowsAhead, more);
      find_row_offsets(job_.indices, job_.table, 0, row, present, tiles.offsets);
      if (!reads_in_place(strip.width))
        return reader_.gather(table, tiles.offsets, strip.width, count, tiles.rows.bytes);
      std::fill(tiles.offsets + present, tiles.offsets + count + kRowsAhead, 0);
      return {.data = table.data, .pitch = 1, .limit = nullptr, .offsets = tiles.offsets, .across = table.across};
    }
    const Plane from{x.at(strip.at[1], list, row), job_.columns.dim[0].stride[1], x.per_row};
    if (x.per_list == 0 || lists_.size == 1) return reader_.read(from, strip.width, count, more, tiles.rows.bytes);
    const std::int64_t step = x.per_list + lists_.max_length * x.per_row;
    if (writes_tiles_)
      return reader_.pack_spaced(from, strip.width, batch.longest, step, batch.count, tiles.rows.bytes);
    return reader_.read_spaced(from, strip.width, batch.longest, step, batch.count, lists_.size - list - batch.count,
                               tiles.rows.bytes);
  }

  KeptLists lists_;
  Reader reader_, weights_;
  Writer writer_;
  Strips strips_;
  Stack<A> stack_;
  bool writes_tiles_;
  std::int64_t batch_rows_ = INT32_MAX;
};

// With a fold that reads elements T.
template <class T, class Fold>
class FoldingReducer final : public Reducer<typename Fold::A> {
 public:
  using A = typename Fold::A;
  using Result = typename Fold::Result;

  FoldingReducer(Exec exec, const Reduction& job, const Fold& fold, DType element)
      : Reducer<A>(exec, job,
                   {.element = element,
                    .result = kDTypeOf<Result>,
                    .state_bytes = sizeof(typename Fold::State),
                    .cost = sizeof(typename Fold::State) / kVector}),
        fold_(fold),
        empty_(this->template empty_result<Result>()) {}

 private:
  void fold_batch_of(const Batch<A>& batch, const Rows& rows, const Rows& weights, Target to) const override {
    const Results<Fold> results{to, empty_, to.pitch == this->kIsPartial};
    if constexpr (Fold::kWeighs && std::is_same_v<T, A>) {
      if (rows.are_looked_up() && !batch.is_wide())
        return sum_few_columns(fold_, batch, rows, reinterpret_cast<const A*>(weights.data), results);
    }
    fold_batch<T>(fold_, batch, rows, results, weights);
  }

  void join_partials(std::byte* partials, std::int64_t pieces, std::int64_t width, std::int64_t length,
                     Target to) const override {
    join_pieces(fold_, partials, this->partial_bytes, pieces, width, length, {to, empty_});
  }

  Fold fold_;
  Result empty_;
};

// Elements of another type than `element`, the dtype of T, pass through a tile.
template <class T, class Fold>
void reduce_with(Exec exec, const Reduction& job, const Fold& fold, DType element = kDTypeOf<T>) {
  FoldingReducer<T, Fold>(exec, job, fold, element).run(exec);
}

// The dtype of the lanes that a job's numbers are compared or multiplied in. Those of 32 bits cannot number the rows of
// a huge list.
inline DType lanes_for(const Reduction& job, bool numbers_rows = false) {
  const DType dtype = computed(job.operand[1].dtype);
  const bool is_wide = job.operand[0].dtype == DType::f64 || (numbers_rows && job.lists.max_length > INT32_MAX / 2);
  return !is_wide ? dtype : is_floating(dtype) ? DType::f64 : DType::i64;
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
