// Matrix products that are large enough to share their factors. A team computes one block of a result. It takes panels
// of both factors through its scratch, and each lane keeps a small tile of the block in registers.

#include <algorithm>
#include <bit>

#include "engine/core/scratch.hpp"
#include "engine/device/small_numbers.hpp"
#include "engine/device/team.hpp"
#include "ops/products/result_tile.hpp"

namespace serrate::detail {

// A factor's part in one block. `outer` is the index that the result keeps, and `inner` the one that is summed over.
struct Factor {
  std::byte* data;
  std::int64_t per_outer, per_inner;
  std::int64_t outer;  // how many there are from `data` on
};

template <class T>
struct BlockProduct {
  using A = Computed<T>;
  static constexpr int kSide = 16;  // the lanes form a square
  static constexpr int kLanes = kSide * kSide;
  static constexpr int kTileColumns = kPacketBytes / sizeof(A);
  static constexpr int kRows = kSide * kTileRows, kColumns = kSide * kTileColumns, kDepth = 16;
  using Lane = ResultTile<T, kTileColumns>;

  // The padding spreads a transposing store over the banks, and keeps the rows aligned.
  template <int kOuter>
  using Panel = A[kDepth][kOuter + kTileColumns];

  struct Shared {
    alignas(kPacketBytes) Panel<kRows> a;
    alignas(kPacketBytes) Panel<kColumns> b;
  };

  // Calls finish(tile, row, column) for each lane's tile that lies in the result.
  template <class Team, class Finish>
  static SERRATE_INLINE void multiply(const Team& team, Factor a, Factor b, std::int64_t depth, const Finish& finish) {
    Shared& shared = team.shared;
    const auto each_tile = [&](const auto& f) {
      team.phase(kLanes, [&](int lane) {
        const int row = (lane >> 4) * kTileRows, column = (lane & (kSide - 1)) * kTileColumns;
        if (row < a.outer && column < b.outer) f(team.own(lane), row, column);
      });
    };
    each_tile([&](Lane& tile, int, int) { tile = Lane::start(depth > 0); });
    for (; depth > 0; depth -= kDepth, a.data += kDepth * a.per_inner, b.data += kDepth * b.per_inner) {
      const auto inner = static_cast<int>(lesser<std::int64_t>(depth, kDepth));
      team.phase(kLanes, [&](int lane) {
        load<kRows>(shared.a, a, inner, lane);
        load<kColumns>(shared.b, b, inner, lane);
      });
      each_tile([&](Lane& tile, int row, int column) {
        SERRATE_UNROLL
        for (int k = 0; k < kDepth; ++k) {
          if (k >= inner) break;
          tile.add(shared.a[k] + row, shared.b[k] + column);
        }
      });
    }
    each_tile(finish);
  }

 private:
  // A lane moves four elements along the factor's memory.
  template <int kOuter>
  static SERRATE_INLINE void load(Panel<kOuter>& panel, const Factor& factor, int inner, int lane) {
    constexpr int kRun = 4;
    if (lane >= kOuter * kDepth / kRun) return;
    const auto outer = static_cast<int>(lesser<std::int64_t>(factor.outer, kOuter));
    const bool runs_inwards = factor.per_inner < factor.per_outer;
    const auto first = static_cast<unsigned>(lane * kRun);
    const auto k = static_cast<int>(runs_inwards ? first % kDepth : first / kOuter);
    const auto i = static_cast<int>(runs_inwards ? first / kDepth : first % kOuter);
    const int count = k >= inner || i >= outer ? 0 : lesser(runs_inwards ? inner - k : outer - i, kRun);
    Packet<T, kRun> run;
    run.load({factor.data, 0, sizeof(T)}, i * factor.per_outer + k * factor.per_inner,
             runs_inwards ? factor.per_inner : factor.per_outer, bits_below(count));
    SERRATE_UNROLL
    for (int j = 0; j < kRun; ++j) (runs_inwards ? panel[k + j][i] : panel[k][i + j]) = convert<A>(run.lane[j]);
  }
};

template <class T>
struct BlocksTimesDense : BlockProduct<T> {
  using Block = BlockProduct<T>;

  Product job;
  std::int64_t across = parts_of<std::int64_t>(job.b_columns, Block::kColumns);
  Divisor blocks_across{across};

  // The number of a list's first row of blocks. Each list has room for a partial one.
  SERRATE_INLINE std::int64_t operator[](std::int64_t list) const {
    return (job.lists[list] - job.lists.first) / Block::kRows + list;
  }

  std::int64_t teams() const { return (job.lists.total() / Block::kRows + job.lists.size) * across; }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    std::int64_t column = team.rank;
    const std::int64_t down = blocks_across.split(column);
    column *= Block::kColumns;
    const std::int64_t list = last_at_most(*this, 0, job.lists.size, down);
    const std::int64_t row = job.lists[list] + (down - (*this)[list]) * Block::kRows;
    const Factor a{job.a.at(0, row, 0), job.a.down, job.a.across, job.lists[list + 1] - row};
    const Factor b{job.b.at(list, 0, column), job.b.across, job.b.down, job.b_columns - column};
    if (a.outer <= 0) return;
    Block::multiply(team, a, b, job.a_columns, [&](const typename Block::Lane& tile, int i, int j) {
      tile.store(job.out.at(0, row + i, column + j), job, a.outer - i, b.outer - j);
    });
  }
};

// The units are the slots of the long lists' pieces, and then the lists.
template <class T>
struct BlocksTimesJagged : BlockProduct<T> {
  using Block = BlockProduct<T>;
  using A = Computed<T>;

  Product job;
  int shift;
  Matrices partials;  // a matrix per slot
  std::int64_t slots = job.lists.slots(shift);
  std::int64_t across = parts_of<std::int64_t>(job.b_columns, Block::kColumns);
  std::int64_t blocks = across * parts_of<std::int64_t>(job.a_columns, Block::kRows);
  Divisor blocks_across{across}, blocks_per_unit{blocks};

  std::int64_t teams() const { return (slots + job.lists.size) * blocks; }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    std::int64_t column = team.rank;
    const std::int64_t unit = blocks_per_unit.split(column);
    const std::int64_t row = blocks_across.split(column) * Block::kRows;
    column *= Block::kColumns;
    const Piece piece = unit < slots ? job.lists.piece_in(unit, shift) : job.lists.whole_if_short(unit - slots, shift);
    if (piece.count == 0) return;
    const Factor a{job.a.at(0, piece.begin, row), job.a.across, job.a.down, job.a_columns - row};
    const Factor b{job.b.at(0, piece.begin, column), job.b.across, job.b.down, job.b_columns - column};
    Block::multiply(team, a, b, piece.end - piece.begin, [&](const typename Block::Lane& tile, int i, int j) {
      if (piece.count == 1)
        return tile.store(job.out.at(piece.list, row + i, column + j), job, a.outer - i, b.outer - j);
      tile.template store_as<A>(partials.at(unit, row + i, column + j), partials, a.outer - i, b.outer - j);
    });
  }
};

// A thread adds up one element of a long list's partial results.
template <class T>
struct AddPartialProducts {
  BlocksTimesJagged<T> of;
  Divisor per_slot{of.job.a_columns * of.job.b_columns}, per_row{of.job.b_columns};

  std::int64_t threads() const { return of.slots * of.job.a_columns * of.job.b_columns; }

  SERRATE_INLINE void operator()(std::int64_t column) const {
    using A = Computed<T>;
    const std::int64_t slot = per_slot.split(column);
    const std::int64_t row = per_row.split(column);
    const Piece piece = of.job.lists.piece_in(slot, of.shift);
    if (piece.count == 0 || piece.index > 0) return;
    A sum = -A{0};
    for (std::int64_t i = 0; i < piece.count; ++i) sum += read<A>(of.partials.at(slot + i, row, column));
    write_sum<T>(of.job.out.at(piece.list, row, column), of.job.out_dtype, sum);
  }
};

bool fills_blocks(Exec exec, const Product& job) {
  const std::int64_t least = tuned_limit(16, 2);
  return use_teams(exec) && std::min({job.a_columns, job.b_columns, job.lists.total() / job.lists.size}) >= least;
}

void team_times_dense(Exec exec, const Product& job) {
  reach(Branch::product_in_teams);
  with_Floating(job.dtype, [&]<class T>(T) { launch_teams(exec, job.name, BlocksTimesDense<T>{{}, job}); });
}

void team_times_jagged(Exec exec, const Product& job) {
  // At most about 1,024 pieces in a list, as one thread adds them up.
  const std::int64_t piece_rows = std::max({std::int64_t{256}, 2 * job.piece_rows(), job.lists.max_length >> 9});
  const int shift = piece_shift_for(piece_rows);
  Scratch scratch(exec, job.name);
  with_Floating(job.dtype, [&]<class T>(T) {
    constexpr std::int64_t kSize = sizeof(Computed<T>);
    const std::int64_t bytes = job.a_columns * job.b_columns * kSize;
    const Matrices partials{.data = scratch.take<std::byte>(job.lists.slots(shift) * bytes),
                            .per_list = bytes,
                            .down = job.b_columns * kSize,
                            .across = kSize};
    const BlocksTimesJagged<T> blocks{{}, job, shift, partials};
    launch_teams(exec, job.name, blocks);
    if (blocks.slots > 0) launch(exec, job.name, AddPartialProducts<T>{blocks});
  });
}

}  // namespace serrate::detail
