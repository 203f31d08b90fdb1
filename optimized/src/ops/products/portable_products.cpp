// Small matrix products, and those of short lists. A thread computes a tile of the result alone.

#include "engine/device/portable_pieces.hpp"
#include "ops/products/result_tile.hpp"

namespace serrate::detail {

template <class T>
struct TimesDense {
  using Tile = ResultTile<T>;

  Product job;
  std::int64_t across = (job.b_columns + Tile::kColumns - 1) / Tile::kColumns;
  Divisor tiles_across{across};

  // The number of a list's first row of tiles. Each list has room for a partial one.
  SERRATE_INLINE std::int64_t operator[](std::int64_t list) const {
    return (job.lists[list] - job.lists.first) / kTileRows + list;
  }

  std::int64_t threads() const { return (job.lists.total() / kTileRows + job.lists.size) * across; }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t down = tiles_across.split(thread);
    const std::int64_t column = thread * Tile::kColumns;
    const std::int64_t list = last_at_most(*this, 0, job.lists.size, down);
    const std::int64_t row = job.lists[list] + (down - (*this)[list]) * kTileRows;
    const std::int64_t rows = job.lists[list + 1] - row;
    if (rows <= 0) return;
    Tile tile = Tile::start(job.a_columns > 0);
    for (std::int64_t k = 0; k < job.a_columns; ++k) {
      tile.add(job.a.at(0, row, k), job.a.down, rows, job.b.at(list, k, column), job.b.across, job.b_columns - column);
    }
    tile.store(job.out.at(0, row, column), job, rows, job.b_columns - column);
  }
};

// A PieceFolder whose columns are tiles. Their offsets 0 and 1 are a row and a column of the result.
template <class T>
struct TimesJagged {
  using Partial = ResultTile<T>;

  Product job;

  static SERRATE_INLINE Partial join(Partial earlier, const Partial& later) {
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      SERRATE_UNROLL
      for (int j = 0; j < Partial::kColumns; ++j) earlier.sum[i][j] += later.sum[i][j];
    }
    return earlier;
  }

  SERRATE_INLINE Partial fold(const Steps& at, const Piece& piece) const {
    Partial tile = Partial::start(piece.begin < piece.end);
    for (std::int64_t row = piece.begin; row < piece.end; ++row) {
      tile.add(job.a.at(0, row, at[0]), job.a.across, job.a_columns - at[0], job.b.at(0, row, at[1]), job.b.across,
               job.b_columns - at[1]);
    }
    return tile;
  }

  SERRATE_INLINE void finish(const Steps& at, const Piece& piece, const Partial& tile) const {
    tile.store(job.out.at(piece.list, at[0], at[1]), job, job.a_columns - at[0], job.b_columns - at[1]);
  }
};

void portable_times_dense(Exec exec, const Product& job) {
  if (job.b_columns == 1) return portable_dot(exec, job);
  if (fills_blocks(exec, job)) return team_times_dense(exec, job);
  with_Floating(job.dtype, [&]<class T>(T) { launch(exec, job.name, TimesDense<T>{job}); });
}

void portable_times_jagged(Exec exec, const Product& job) {
  if (fills_blocks(exec, job)) return team_times_jagged(exec, job);
  with_Floating(job.dtype, [&]<class T>(T) {
    constexpr int kColumns = ResultTile<T>::kColumns;
    ListJob tiles{.name = job.name, .lists = job.lists, .operand = {}, .columns = {}};
    tiles.columns.add((job.b_columns + kColumns - 1) / kColumns, {0, kColumns});
    tiles.columns.add((job.a_columns + kTileRows - 1) / kTileRows, {kTileRows, 0});
    tiles.columns.merge();
    fold_in_pieces(exec, tiles, TimesJagged<T>{job}, job.piece_rows());
  });
}

}  // namespace serrate::detail
