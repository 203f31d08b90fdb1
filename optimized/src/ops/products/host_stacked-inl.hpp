// Jagged times jagged for narrow rows, several of which share a vector. Included once per target.
#if defined(SERRATE_HOST_STACKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_STACKED_INL
#undef SERRATE_HOST_STACKED_INL
#else
#define SERRATE_HOST_STACKED_INL
#endif

#include <algorithm>

#include "engine/host/map_batch-inl.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/pieces.hpp"
#include "ops/products/products.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

template <class A>
class StackedProduct final : public ListFolder {
 public:
  static bool fits(const Product& job) {
    return std::max(job.a_columns, job.b_columns) <= std::min(kMostNarrow, kLanes);
  }

  StackedProduct(const Product& job, const KeptLists& lists)
      : job_(job),
        lists_(lists),
        stack_(job.b_columns, std::max(job.a_columns, job.b_columns)),
        reader_(kDTypeOf<A>, job.dtype, kLanes),
        writer_(kDTypeOf<A>, job.out_dtype, kLanes),
        matrix_size_(job.a_columns * job.b_columns) {
    piece_shift = piece_shift_for(kRows / 2);
    partial_bytes = matrix_size_ * std::int64_t{sizeof(A)};
    row_cost = 16 + partial_bytes + lists.cost_of_dropped(partial_bytes);
  }

  void whole(const Strip& /*strip*/, std::int64_t first, std::int64_t last) const override {
    const Workspace<Tiles> tiles;
    for_each_batch_of_lists(lists_, first, last, {std::min(kLists, kResults / matrix_size_), kRows},
                            [&](std::int64_t list, std::int64_t count, std::int64_t begin, std::int64_t end) {
                              multiply(list, count, begin, end, *tiles);
                              write(list, count, tiles->results.bytes);
                            });
  }

  void fold(const Strip& /*strip*/, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    multiply(piece.list, 1, piece.begin, piece.end, *tiles);
    std::memcpy(partial, tiles->results.bytes, partial_bytes);
  }

  void join(const Strip& /*strip*/, const Piece& piece, std::byte* partial) const override {
    scan_partials<A>(partial, partial_bytes, piece.count, matrix_size_);
    write(piece.list, 1, partial + (piece.count - 1) * partial_bytes);
  }

 private:
  using Index = hwy::MakeSigned<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>, kRows = 512, kLists = 256, kResults = 2048;

  struct Tiles {
    RowTile<kRows * kMostNarrow * sizeof(A)> a, b;
    RowTile<kResults * sizeof(A)> results;
    typename Batch<A>::Starts starts;
  };

  void multiply(std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end, Tiles& tiles) const {
    reach(Branch::bmm_stacked);
    const Batch<A> batch(lists_, first, count, begin, end, job_.b_columns, stack_, tiles.starts);
    const auto read = [&](const Matrices& of, std::int64_t width, std::byte* tile) {
      return reader_.read({of.at(0, begin, 0), of.across, of.down}, width, end - begin, lists_.last - end, tile);
    };
    const auto add = job_.a_columns <= 2   ? add_products<2>
                     : job_.a_columns <= 4 ? add_products<4>
                                           : add_products<kMostNarrow>;
    add(batch, read(job_.a, job_.a_columns, tiles.a.bytes), read(job_.b, job_.b_columns, tiles.b.bytes), job_.a_columns,
        tiles.results.template as<A>());
  }

  // A sum for each of up to kSums columns of a. Each row of the result overwrites what the last spilled.
  template <int kSums>
  static HWY_NOINLINE void add_products(const Batch<A>& HWY_RESTRICT batch, const Rows& HWY_RESTRICT a,
                                        const Rows& HWY_RESTRICT b, std::int64_t a_columns, A* result) {
    const Stack<A> stack = *batch.stack;
    const std::int64_t least_rows = batch.least_rows(8 / kSums);
    const auto first_of_rows = hn::Mul(stack.row_of_lanes(), splat<Index>(a_columns));
    VectorOf<Index> places[kSums];
    for (int m = 0; m < kSums; ++m)
      places[m] = hn::And(hn::Add(first_of_rows, splat<Index>(m)), splat<Index>(kLanes - 1));
    for (std::int64_t list = 0; list < batch.count; ++list) {
      const std::int64_t length = batch.length(list);
      VectorOf<A> sums[kSums];
      for (auto& sum : sums) sum = splat<A>(length > 0 ? -A{0} : A{0});  // as 0 + -0 is 0
      for (std::int64_t i = 0, row = batch.starts[list]; i < HWY_MAX(length, least_rows); i += stack.rows) {
        const auto is_inside =
            hn::RebindMask(hn::ScalableTag<A>(), hn::Lt(stack.row_of_lanes(), splat<Index>(length - i)));
        const auto factors = Site<A, true>{row + i, 0}.load(a);
        const auto rows = Site<A, true>{row + i, 0}.load(b);
        for (int m = 0; m < kSums; ++m)
          sums[m] = hn::IfThenElse(is_inside, hn::MulAdd(shuffled<A>(factors, places[m]), rows, sums[m]), sums[m]);
      }
      for (int i = 0; i < stack.halvings; ++i) {
        for (auto& sum : sums) sum = hn::Add(sum, stack.template upper_half<A>(sum, i));
      }
      for (int m = 0; m < kSums; ++m) {
        if (m < a_columns) store_lanes(sums[m], result + m * stack.width);
      }
      result += a_columns * stack.width;
    }
  }

  void write(std::int64_t first, std::int64_t count, std::byte* results) const {
    const Matrices& out = job_.out;
    const std::int64_t width = out.down == job_.b_columns * out.across ? matrix_size_ : job_.b_columns;
    for (std::int64_t m = 0; m * width < matrix_size_; ++m)
      writer_.write_lists({out.at(0, m, 0), out.across, out.per_list}, width, lists_, first, count,
                          {results + m * width * sizeof(A), partial_bytes}, 0);
  }

  const Product& job_;
  const KeptLists& lists_;
  Stack<A> stack_;
  Reader reader_;
  Writer writer_;
  std::int64_t matrix_size_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
