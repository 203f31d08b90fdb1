// A thread keeps a small tile of the result in registers.

#include <cmath>

#include "engine/core/convert.hpp"
#include "engine/walk/portable_walk.hpp"
#include "ops/products/products.hpp"

namespace serrate::detail {

inline constexpr int kTileRows = 4;

// A tile is one packet wide.
template <class T>
struct ResultTile {
  using A = Computed<T>;
  static constexpr int kColumns = kPacketBytes / sizeof(T);

  A sum[kTileRows][kColumns];

  // 0 + -0 is 0, so a sum with terms starts from -0.
  static SERRATE_INLINE ResultTile start(bool has_terms) {
    ResultTile tile;
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      SERRATE_UNROLL
      for (int j = 0; j < kColumns; ++j) tile.sum[i][j] = has_terms ? -A{0} : A{0};
    }
    return tile;
  }

  static SERRATE_INLINE unsigned lanes(std::int64_t columns) {
    return (1U << (columns < kColumns ? columns : kColumns)) - 1;
  }

  // Adds a column of `a`, which starts at `factors`, times a row of b.
  SERRATE_INLINE void add(const std::byte* factors, std::int64_t step, std::int64_t rows, std::byte* b,
                          std::int64_t across, std::int64_t columns) {
    Packet<T, kColumns> row;
    row.load({b, 0, sizeof(T)}, 0, across, lanes(columns));
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      const A factor = i < rows ? convert<A>(read<T>(factors + i * step)) : 0;
      SERRATE_UNROLL
      for (int j = 0; j < kColumns; ++j) sum[i][j] = std::fma(factor, convert<A>(row.lane[j]), sum[i][j]);
    }
  }

  SERRATE_INLINE void store(std::byte* corner, const Product& job, std::int64_t rows, std::int64_t columns) const {
    if (kIsShortFloat<T> && job.out_dtype == DType::f32) return store_as<A>(corner, job.out, rows, columns);
    store_as<T>(corner, job.out, rows, columns);
  }

  template <class Out>
  SERRATE_INLINE void store_as(std::byte* corner, const Matrices& out, std::int64_t rows, std::int64_t columns) const {
    SERRATE_UNROLL
    for (int i = 0; i < kTileRows; ++i) {
      Packet<Out, kColumns> row;
      SERRATE_UNROLL
      for (int j = 0; j < kColumns; ++j) row.lane[j] = convert<Out>(sum[i][j]);
      if (i < rows) row.store({corner, 0, sizeof(Out)}, i * out.down, out.across, lanes(columns));
    }
  }
};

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

// A thread per row.
template <class T>
struct Dot {
  Product job;

  std::int64_t threads() const { return job.lists.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    using A = Computed<T>;
    const std::int64_t row = job.lists.first + thread;
    const std::int64_t list = job.lists.list_of(row);
    A sum = job.a_columns > 0 ? -A{0} : A{0};
    for_each_element<T>(job.a.data + job.offset_of_row(row), job.a.across, job.a_columns,
                        [&](std::int64_t k, T element) {
                          sum = std::fma(convert<A>(element), convert<A>(read<T>(job.b.at(list, k, 0))), sum);
                        });
    write_sum<T>(job.out.at(0, row, 0), job.out_dtype, sum);
  }
};

// A Folder whose columns are tiles. Their offsets 0 and 1 are a row and a column of the result.
template <class T>
struct TimesJagged {
  using Partial = ResultTile<T>;
  static constexpr Finishes kFinishes = Finishes::first_piece;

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
  with_Floating(job.dtype, [&]<class T>(T) {
    if (job.b_columns == 1) return launch(exec, job.name, Dot<T>{job});
    launch(exec, job.name, TimesDense<T>{job});
  });
}

void portable_times_jagged(Exec exec, const Product& job) {
  with_Floating(job.dtype, [&]<class T>(T) {
    constexpr int kColumns = ResultTile<T>::kColumns;
    ListJob tiles{.name = job.name, .lists = job.lists, .operand = {}, .columns = {}};
    tiles.columns.add((job.b_columns + kColumns - 1) / kColumns, {0, kColumns});
    tiles.columns.add((job.a_columns + kTileRows - 1) / kTileRows, {kTileRows, 0});
    tiles.columns.merge();
    fold_portably(exec, tiles, TimesJagged<T>{job}, job.piece_rows());
  });
}

}  // namespace serrate::detail
