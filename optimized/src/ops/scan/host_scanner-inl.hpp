// Reads a scan's rows in batches, and writes its results. Included once per target.
#if defined(SERRATE_HOST_SCANNER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_SCANNER_INL
#undef SERRATE_HOST_SCANNER_INL
#else
#define SERRATE_HOST_SCANNER_INL
#endif

#include <algorithm>

#include "engine/host/fold_batch-inl.hpp"
#include "engine/host/map_batch-inl.hpp"
#include "engine/lists/pieces.hpp"
#include "ops/scan/scan.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kWidestStrip = 512;

template <class A>
class Scanner : public ListFolder {
 protected:
  static constexpr std::int64_t kBatchElements = 2048;  // of short lists, to stay in the first cache
  static constexpr std::int64_t kBatchNumbers = 1024;   // one for each list and column
  static constexpr std::int64_t kTileOfRows = 48 << 10;

  struct Tiles {
    RowTile<kTileOfRows> x, second, results;
    RowTile<kBatchNumbers * sizeof(A)> largest, sums, carry;
    typename Batch<A>::Starts starts;
  };

  struct Operands {
    Batch<A> batch;
    Rows x, second;
    Target out;
    Plane final_out;
  };

  Scanner(const ScanJob& job, const KeptLists& lists, std::int64_t width)
      : job_(job),
        lists_(lists),
        updates_(job.operand[0].data == job.operand[1].data || job.operand[0].data == job.operand[2].data),
        reader_(kDTypeOf<A>, job.operand[1].dtype, kLanesOf<A>, Reader::Room::for_a_spill, distance_to_fetch(job)),
        writer_(kDTypeOf<A>, job.operand[0].dtype, kLanesOf<A>),
        stack_(width) {
    // No chain of additions is longer than twice 128.
    piece_shift = piece_shift_for(std::min(128 * stack_.rows, kTileOfRows / 2 / width / std::int64_t{sizeof(A)}));
    partial_bytes = 2 * width * std::int64_t{sizeof(A)};
    finishes = true;
  }
  ~Scanner() = default;

  // Calls scan(operands, tiles) on batches of lists [first, last).
  template <class F>
  void in_batches(const Strip& strip, std::int64_t first, std::int64_t last, const F& scan) const {
    const Workspace<Tiles> tiles;
    for_each_batch_of_lists(lists_, first, last, {kBatchNumbers / strip.width, kBatchElements / strip.width},
                            [&](std::int64_t list, std::int64_t count, std::int64_t begin, std::int64_t end) {
                              const Operands operands = read(strip, list, count, begin, end, lists_[last], *tiles);
                              scan(operands, *tiles);
                              write(operands);
                            });
  }

  // This thread is still to write the rows up to `own_end`.
  HWY_INLINE Operands read(const Strip& strip, std::int64_t list, std::int64_t count, std::int64_t begin,
                           std::int64_t end, std::int64_t own_end, Tiles& tiles) const {
    // In place, other threads write the rows after this one's.
    const std::int64_t more = (updates_ ? own_end : lists_.last) - end;
    const auto rows = [&](int operand, std::byte* tile) {
      return reader_.read(rows_in(job_, operand, strip, begin), strip.width, end - begin, more, tile);
    };
    const Plane out = rows_in(job_, 0, strip, begin);
    return {.batch = {lists_, list, count, begin, end, strip.width, stack_, tiles.starts},
            .x = rows(1, tiles.x.bytes),
            .second = job_.op == Scan::softmax_backward ? rows(2, tiles.second.bytes) : Rows{},
            .out = updates_ ? tiles.results.target(strip.width * std::int64_t{sizeof(A)})
                            : writer_.place(out, strip.width, own_end - end, tiles.results.bytes),
            .final_out = out};
  }

  Operands read(const Strip& strip, const Piece& piece, std::int64_t own_end, Tiles& tiles) const {
    return read(strip, piece.list, 1, piece.begin, piece.end, own_end, tiles);
  }

  void write(const Operands& operands) const {
    writer_.write(operands.final_out, operands.batch.width, operands.batch.rows, operands.out);
  }

  A* sums_in(const std::byte* partial, std::int64_t later) const {
    return reinterpret_cast<A*>(const_cast<std::byte*>(partial) + later * partial_bytes);
  }

  const ScanJob& job_;
  const KeptLists& lists_;
  bool updates_;
  Reader reader_;
  Writer writer_;
  Stack<A> stack_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
