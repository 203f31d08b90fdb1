// Rows pass through tiles of the type that they are computed in, so one kernel serves every dtype and layout. Rows that
// already look like a tile stay where they are. Included once per target.
#if defined(SERRATE_HOST_TILES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_TILES_INL
#undef SERRATE_HOST_TILES_INL
#else
#define SERRATE_HOST_TILES_INL
#endif

#include <algorithm>

#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_batch-inl.hpp"
#include "engine/walk/host_lines-inl.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/scan/scan.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kWidestStrip = 512;
inline constexpr std::int64_t kBatchElements =
    2048;  // short lists share a tile as far as this, to stay in the first cache
inline constexpr std::int64_t kBatchNumbers = 1024;

// The passes fetch the lines that will be needed next, so that the memory works while they do.
struct Ahead {
  const std::byte* data;
  std::int64_t step;

  HWY_INLINE void fetch(std::int64_t at) const { prefetch<kSecondCache>(data, at * step); }
};

template <class A>
struct Tiles {
  static constexpr std::int64_t kCapacity = (64 << 10) / sizeof(A);
  // It also keeps the tiles from sharing the low bits of their addresses, which would stall loads behind stores.
  static constexpr std::int64_t kSpill = 3 * kMaxBlockBytes / sizeof(A);

  alignas(kLine) A x[kCapacity + kSpill], second[kCapacity + kSpill], result[kCapacity + kSpill];
  alignas(kLine) A largest[kBatchNumbers + kSpill], sums[kBatchNumbers + kSpill];  // per list and column
  alignas(kLine) std::int32_t starts[kBatchNumbers + 2 * kLanesOf<std::int32_t>];
  alignas(kLine) A carry[2 * kWidestStrip + kLanesOf<A>];
  Ahead next_x, next_last, out;
  const A* input[2];  // in x and `second`, or in the operands themselves
  A* output;          // `result`, or in the operand
};

// What the scans' ListFolders share.
template <class A>
class TiledScan : public ListFolder {
 protected:
  TiledScan(const ScanJob& job, std::int64_t width)
      : job_(job), stack_(width), in_(kDTypeOf<A>, job.operand[1].dtype), out_(job.operand[0].dtype, kDTypeOf<A>) {
    // No chain of additions is longer than twice 128.
    piece_shift = piece_shift_for(std::min(128 * stack_.rows, Tiles<A>::kCapacity / 2 / width));
    partial_bytes = 2 * width * std::int64_t{sizeof(A)};
    finishes = true;
  }
  ~TiledScan() = default;

  // Calls scan(lists, tiles) on batches of lists [first, last).
  template <class F>
  void in_batches(const Strip& strip, std::int64_t first, std::int64_t last, const F& scan) const {
    const Lists& lists = job_.lists;
    const Workspace<Tiles<A>> tiles;
    for (std::int64_t count = 0; first < last; first += count) {
      count = lists_that_fit(lists, first, std::min(last - first, kBatchNumbers / strip.width),
                             kBatchElements / strip.width);
      const std::int64_t begin = lists[first], end = lists[first + count];
      find_starts(lists, first, count, begin, tiles->starts, static_cast<std::int32_t>(strip.width));
      read(strip, begin, end, lists[last], *tiles);
      scan(TileLists<A>{tiles->starts, count, strip.width, &stack_}, *tiles);
      write(strip, begin, end, *tiles);
    }
  }

  // This thread is still to write the rows up to `own_end`.
  TileLists<A> read(const Strip& strip, const Piece& piece, std::int64_t own_end, Tiles<A>& tiles) const {
    tiles.starts[0] = 0;
    tiles.starts[1] = static_cast<std::int32_t>((piece.end - piece.begin) * strip.width);
    read(strip, piece.begin, piece.end, own_end, tiles);
    return {tiles.starts, 1, strip.width, &stack_};
  }

  void write(const Strip& strip, std::int64_t begin, std::int64_t end, const Tiles<A>& tiles) const {
    if (tiles.output == tiles.result)
      out_(rows_in(job_, 0, strip, 0, begin), tile_of(tiles.result, strip.width), strip.width, end - begin);
  }

  A* sums_in(const std::byte* partial, std::int64_t later) const {
    return reinterpret_cast<A*>(const_cast<std::byte*>(partial) + later * partial_bytes);
  }

  HWY_NOINLINE void read(const Strip& strip, std::int64_t begin, std::int64_t end, std::int64_t own_end,
                         Tiles<A>& tiles) const {
    const auto ahead = [&](int operand, std::int64_t row) {
      const Plane rows = rows_in(job_, operand, strip, 0, row);
      const std::int64_t size = size_of(job_.operand[operand].dtype);
      return Ahead{rows.data, rows.down == strip.width * size ? size : 0};
    };
    tiles.out = ahead(0, end);
    tiles.next_x = ahead(1, end);
    const int inputs = job_.op == Scan::softmax_backward ? 2 : 1;
    tiles.next_last = ahead(inputs, end);
    // In place, other threads write the rows after this one's.
    const std::byte* out = job_.operand[0].data;
    const bool updates = out == job_.operand[1].data || out == job_.operand[2].data;
    for (int i = 0; i < inputs; ++i) {
      const Plane rows = rows_in(job_, 1 + i, strip, 0, begin);
      A* tile = i == 0 ? tiles.x : tiles.second;
      if (is_tile(1 + i, strip, (updates ? own_end : job_.lists.last) - end)) {
        reach(Branch::scan_in_place);
        tile = reinterpret_cast<A*>(rows.data);
      } else {
        in_(tile_of(tile, strip.width), rows, strip.width, end - begin);
      }
      tiles.input[i] = tile;
    }
    const bool is_direct = is_tile(0, strip, updates ? 0 : own_end - end);
    tiles.output = is_direct ? reinterpret_cast<A*>(rows_in(job_, 0, strip, 0, begin).data) : tiles.result;
  }

  const ScanJob& job_;

 private:
  bool is_tile(int operand, const Strip& strip, std::int64_t rows_after) const {
    return can_be_tile<A>(job_.operand[operand].dtype, rows_in(job_, operand, strip, 0, 0), strip.width, rows_after);
  }

  Stack<A> stack_;
  Converter in_, out_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
