// Attention, a batch of rows at a time. They are scored as they come from memory, and pooled while the cache has them.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/convert.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/pieces.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_attention.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/fold_batch-inl.hpp"
#include "engine/host/map_batch-inl.hpp"
#include "ops/products/host_dot-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class A>
struct WeightedSum : Sum<A> {
  static constexpr bool kWeighs = true;
};

// A piece's partial result is its largest score, the sum of its exponentials, and the mean of its rows weighted by
// those.
template <class T, class A = Computed<T>>
class Attention final : public ListFolder {
 public:
  Attention(const Product& job, const KeptLists& lists, double scale)
      : job_(job),
        lists_(lists),
        scale_(static_cast<A>(scale)),
        stack_(1),
        exp_(detail::unary_kernel(MapOp::exp, kDTypeOf<A>)),
        writer_(kDTypeOf<A>, job.out_dtype, 0) {
    piece_shift = piece_shift_for(kBatchRows / 2);
    partial_bytes = (2 + job.a_columns) * std::int64_t{sizeof(A)};
    row_cost = 64 + 6 * job.a_columns + lists.cost_of_dropped(4 * job.a_columns);
  }

  void whole(const Strip& /*strip*/, std::int64_t first, std::int64_t last) const override {
    const Workspace<Tiles> tiles;
    const std::int64_t width = job_.a_columns;
    for_each_batch_of_lists(lists_, first, last, {std::min(kBatchRows, kResults / width), kBatchRows / 2},
                            [&](std::int64_t list, std::int64_t count, std::int64_t begin, std::int64_t end) {
                              const Target to =
                                  writer_.place_lists(out(), width, lists_, list, 0, tiles->results.bytes);
                              attend(list, count, begin, end, *tiles, to, std::numeric_limits<A>::quiet_NaN());
                              writer_.write_lists(out(), width, lists_, list, count, to, 0);
                            });
  }

  void fold(const Strip& /*strip*/, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    attend(piece.list, 1, piece.begin, piece.end, *tiles, {partial + 2 * sizeof(A), 0}, 0);
    std::memcpy(partial, tiles->largest.bytes, sizeof(A));
    std::memcpy(partial + sizeof(A), tiles->sums.bytes, sizeof(A));
  }

  void join(const Strip& /*strip*/, const Piece& piece, std::byte* partial) const override {
    const std::int64_t width = job_.a_columns;
    const auto of_piece = [&](std::int64_t i) { return reinterpret_cast<A*>(partial + i * partial_bytes); };
    A largest = kLowest<A>;
    for (std::int64_t i = 0; i < piece.count; ++i) largest = std::max(largest, of_piece(i)[0]);
    // The places of the largest scores now serve to add up the sums.
    for (std::int64_t i = 0; i < piece.count; ++i)
      of_piece(i)[0] = of_piece(i)[1] *= std::exp(of_piece(i)[0] - largest);
    scan_partials<A>(partial, partial_bytes, piece.count, 1);
    const A total = of_piece(piece.count - 1)[0];
    for (std::int64_t i = 0; i < piece.count; ++i) {
      const A share = of_piece(i)[1] / total;
      for (A* number = of_piece(i) + 2; number < of_piece(i) + 2 + width; ++number) *number *= share;
    }
    scan_partials<A>(partial + 2 * sizeof(A), partial_bytes, piece.count, width);
    const Target sums{reinterpret_cast<std::byte*>(of_piece(piece.count - 1) + 2), width * std::int64_t{sizeof(A)}};
    writer_.write_lists(out(), width, lists_, piece.list, 1, sums, 0);
  }

 private:
  using V = VectorOf<A>;
  static constexpr std::int64_t kResults = 2 * kWidestAttention, kSize = sizeof(A);

  struct Tiles {
    DotTiles<A> dots;
    RowTile<kBatchRows * kSize> scores, powers, weights, largest, sums;
    RowTile<kResults * kSize> results;
    typename Batch<A>::Starts starts;
  };

  Plane out() const { return {job_.out.data, job_.out.across, job_.out.down}; }

  // Rows [begin, end), which are of `count` lists. If all of a list's scores are -inf, each row has that weight.
  void attend(std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end, Tiles& tiles, Target to,
              A weight_of_none) const {
    const std::int64_t rows = end - begin;
    Batch<A> batch(lists_, first, count, begin, end, 1, stack_, tiles.starts);
    if (rows > 0) dot_batch<T>(job_, lists_, first, count, begin, end, tiles.dots);
    for (std::int64_t i = 0; i < rows; i += kLanesOf<A>)
      store_lanes(load_lanes<A>(tiles.dots.sums + i) * splat<A>(scale_), tiles.scores.template as<A>() + i);

    const Rows scores = tiles.scores.rows(kSize, rows), powers = tiles.powers.rows(kSize, rows);
    fold_batch<A>(Largest<A>(), batch, scores, {tiles.largest.target(kSize), 0});
    map_batch(batch, tiles.largest.rows(kSize, count), tiles.powers.target(kSize),
              [scores](auto site, V largest) HWY_ATTR { return site.load(scores) - largest; });
    apply_to_tile(exp_, tiles.powers.template as<A>(), tiles.powers.template as<A>(), rows);
    fold_batch<A>(Sum<A>(), batch, powers, {tiles.sums.target(kSize), 1});
    map_batch(batch, tiles.sums.rows(kSize, count), tiles.weights.target(kSize), [=](auto site, V sum) HWY_ATTR {
      return hn::IfThenElse(hn::Eq(sum, splat<A>(0)), splat<A>(weight_of_none), site.load(powers) / sum);
    });

    batch.width = job_.a_columns;
    const Rows values{.data = job_.a.data, .pitch = 0, .limit = nullptr, .offsets = tiles.dots.offsets};
    WideFold<T, WeightedSum<A>, true>::run({}, batch, values, tiles.weights.template as<A>(), {to, 0});
  }

  const Product& job_;
  const KeptLists& lists_;
  A scale_;
  Stack<A> stack_;
  RunKernel exp_;
  Writer writer_;
};

}  // namespace

void host_attend(Exec exec, const Product& job, double scale) {
  Loop one_strip;
  one_strip.merge();
  const KeptLists lists(exec, job.name, job.lists);
  with_Floating(job.dtype, [&]<class T>(T) {
    fold_lists(exec, job.name, lists, Strips(one_strip, 1), Attention<T>(job, lists, scale));
  });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_attend(Exec exec, const Product& job, double scale) { SERRATE_DISPATCH(host_attend)(exec, job, scale); }

}  // namespace serrate::detail
#endif
