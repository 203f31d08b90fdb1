// Attention, a batch of rows at a time. They are scored as they come from memory, and pooled while the cache has them.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/convert.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_attention.cpp"
#include <hwy/foreach_target.h>

#include "engine/walk/host_lines-inl.hpp"
#include "ops/products/host_dot-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// Rows with their weights.
template <class A>
struct Weighted {
  const std::byte* data;
  const std::int64_t* offsets;
  const A* weights;
  std::int64_t count, width;
};

// Some vectors of columns, the last of which may step back to overlap the one before.
template <int kVectors, class T, class A>
HWY_INLINE void pool_block(const Weighted<A>& rows, std::int64_t column, A factor, A* to) {
  constexpr std::int64_t kLanes = kLanesOf<A>;
  const std::int64_t last = std::min(column + (kVectors - 1) * kLanes, rows.width - kLanes);
  const auto place = [=](int k) { return k + 1 < kVectors ? column + k * kLanes : last; };
  VectorOf<A> sums[kVectors];
  for (int k = 0; k < kVectors; ++k) sums[k] = splat<A>(0);
  for (std::int64_t i = 0; i < rows.count; ++i) {
    const T* x = reinterpret_cast<const T*>(rows.data + rows.offsets[i]);
    const auto weight = splat<A>(rows.weights[i] * factor);
    for (int k = 0; k < kVectors; ++k) sums[k] = hn::MulAdd(load_lanes<A>(x + place(k)), weight, sums[k]);
  }
  for (int k = 0; k < kVectors; ++k) store_lanes(sums[k], to + place(k));
}

// The same for eight whole vectors of bfloat16, whose even and odd columns are quicker to take apart.
template <class T>
HWY_INLINE void pool_pairs(const Weighted<float>& rows, std::int64_t column, float factor, float* to) {
  constexpr std::int64_t kLanes = kLanesOf<float>, kVectors = 8;
  VectorOf<float> sums[kVectors];
  for (auto& sum : sums) sum = splat<float>(0);
  for (std::int64_t i = 0; i < rows.count; ++i) {
    const T* x = reinterpret_cast<const T*>(rows.data + rows.offsets[i]) + column;
    const auto weight = splat<float>(rows.weights[i] * factor);
    for (int k = 0; k < kVectors; ++k) sums[k] = hn::MulAdd(load_in_any_order<float>(x, k * kLanes), weight, sums[k]);
  }
  for (int k = 0; k < kVectors; k += 2)
    hn::StoreInterleaved2(sums[k], sums[k + 1], hn::ScalableTag<float>(), to + column + k * kLanes);
}

// Writes the sum with each weight times `factor`, and may write a vector past it.
template <class T, class A>
HWY_NOINLINE void pool_rows(const Weighted<A> rows, A factor, A* to) {
  constexpr std::int64_t kLanes = kLanesOf<A>;
  if (rows.width < kLanes) {
    auto sum = splat<A>(0);
    for (std::int64_t i = 0; i < rows.count; ++i) {
      const T* x = reinterpret_cast<const T*>(rows.data + rows.offsets[i]);
      sum = hn::MulAdd(load_first<A>(x, rows.width), splat<A>(rows.weights[i] * factor), sum);
    }
    return store_lanes(sum, to);
  }
  std::int64_t column = 0;
  if constexpr (std::is_same_v<T, bfloat16>) {
    for (; rows.width - column >= 8 * kLanes; column += 8 * kLanes) pool_pairs<T>(rows, column, factor, to);
  }
  for (; rows.width - column > 7 * kLanes; column += 8 * kLanes) pool_block<8, T>(rows, column, factor, to);
  for (; rows.width - column > 3 * kLanes; column += 4 * kLanes) pool_block<4, T>(rows, column, factor, to);
  for (; rows.width - column > kLanes; column += 2 * kLanes) pool_block<2, T>(rows, column, factor, to);
  if (column < rows.width) pool_block<1, T>(rows, column, factor, to);
}

// A piece's partial result is its largest score, the sum of its exponentials, and the mean of its rows weighted by
// those.
template <class T, class A = Computed<T>>
class Attention final : public ListFolder {
 public:
  Attention(const Product& job, double scale)
      : job_(job),
        scale_(static_cast<A>(scale)),
        stack_(1),
        exp_(detail::unary_kernel(MapOp::exp, kDTypeOf<A>)),
        out_(job.out_dtype, kDTypeOf<A>) {
    piece_shift = piece_shift_for(kBatchRows / 2);
    partial_bytes = (2 + job.a_columns) * std::int64_t{sizeof(A)};
    row_cost = 64 + 6 * job.a_columns;
  }

  void whole(const Strip& /*strip*/, std::int64_t first, std::int64_t last) const override {
    const Lists& lists = job_.lists;
    const std::int64_t width = job_.a_columns;
    const Workspace<Tiles> tiles;
    for (std::int64_t count = 0; first < last; first += count) {
      count = lists_that_fit(lists, first, std::min({last - first, kBatchRows, kResults / width}), kBatchRows / 2);
      weigh(first, count, lists[first], lists[first + count], *tiles);
      for (std::int64_t list = 0; list < count; ++list) {
        pool_rows<T>(rows_of_list(list, *tiles), 1 / tiles->sums[list], tiles->results + list * width);
      }
      write(first, count, tiles->results);
    }
  }

  void fold(const Strip& /*strip*/, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    weigh(piece.list, 1, piece.begin, piece.end, *tiles);
    pool_rows<T>(rows_of_list(0, *tiles), tiles->sums[0] == 0 ? 0 : 1 / tiles->sums[0], tiles->results);
    A* to = reinterpret_cast<A*>(partial);
    to[0] = tiles->largest[0];
    to[1] = tiles->sums[0];
    std::copy_n(tiles->results, job_.a_columns, to + 2);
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
    write(piece.list, 1, of_piece(piece.count - 1) + 2);
  }

 private:
  static constexpr std::int64_t kResults = 2 * kWidestAttention, kSpill = 3 * kMaxBlockBytes / sizeof(A);

  struct Tiles {
    DotTiles<A> dots;
    alignas(kLine) A scores[kBatchRows + kSpill], weights[kBatchRows + kSpill];
    alignas(kLine) A largest[kBatchRows + kSpill], sums[kBatchRows + kSpill];  // per list
    alignas(kLine) A results[kResults + kLanesOf<A>];
  };

  // Leaves exp(score - largest) for rows [begin, end), which are of `count` lists.
  HWY_NOINLINE void weigh(std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end,
                          Tiles& tiles) const {
    const std::int64_t rows = end - begin;
    if (rows == 0) {
      std::fill_n(tiles.dots.starts, count + 1, 0);
      std::fill_n(tiles.sums, count, 0);
      return;
    }
    dot_batch<T>(job_, first, count, begin, end, tiles.dots);
    for (std::int64_t i = 0; i < rows; i += kLanesOf<A>)
      store_lanes(hn::Mul(load_lanes<A>(tiles.dots.sums + i), splat<A>(scale_)), tiles.scores + i);

    const TileLists<A> lists{tiles.dots.starts, count, 1, &stack_};
    const auto score = [scores = tiles.scores](std::int64_t at) HWY_ATTR { return load_lanes<A>(scores + at); };
    fold_lines<Maximizing>(lists, kLowest<A>, tiles.largest, score);
    map_lines(lists, tiles.largest, tiles.weights,
              [score](std::int64_t at, VectorOf<A> largest) HWY_ATTR { return hn::Sub(score(at), largest); });
    apply_to_tile(exp_, tiles.weights, tiles.weights, rows);
    fold_lines<Adding>(lists, A{0}, tiles.sums,
                       [weights = tiles.weights](std::int64_t at) HWY_ATTR { return load_lanes<A>(weights + at); });
  }

  Weighted<A> rows_of_list(std::int64_t list, const Tiles& tiles) const {
    const std::int64_t start = tiles.dots.starts[list];
    return {.data = job_.a.data,
            .offsets = tiles.dots.offsets + start,
            .weights = tiles.weights + start,
            .count = tiles.dots.starts[list + 1] - start,
            .width = job_.a_columns};
  }

  void write(std::int64_t first, std::int64_t count, const A* results) const {
    out_({job_.out.at(0, first, 0), job_.out.across, job_.out.down}, tile_of(results, job_.a_columns), job_.a_columns,
         count);
  }

  const Product& job_;
  A scale_;
  Stack<A> stack_;
  RunKernel exp_;
  Converter out_;
};

}  // namespace

void host_attend(Exec exec, const Product& job, double scale) {
  ListJob whole_rows{.name = job.name, .lists = job.lists, .operand = {}, .columns = {}};
  whole_rows.columns.merge();
  with_Floating(job.dtype, [&]<class T>(T) {
    fold_lists(exec, whole_rows, Strips(whole_rows.columns, 1), Attention<T>(job, scale));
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
