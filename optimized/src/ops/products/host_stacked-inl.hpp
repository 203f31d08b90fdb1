// Jagged times jagged for narrow rows, several of which share a vector. Included once per target.
#if defined(SERRATE_HOST_STACKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_STACKED_INL
#undef SERRATE_HOST_STACKED_INL
#else
#define SERRATE_HOST_STACKED_INL
#endif

#include <algorithm>

#include "engine/simd/converter.hpp"
#include "engine/simd/stack-inl.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_batch-inl.hpp"
#include "engine/walk/host_walk.hpp"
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

  explicit StackedProduct(const Product& job)
      : job_(job),
        stack_(job.b_columns, std::max(job.a_columns, job.b_columns)),
        in_(kDTypeOf<A>, job.dtype),
        out_(job.out_dtype, kDTypeOf<A>),
        matrix_size_(job.a_columns * job.b_columns) {
    piece_shift = piece_shift_for(kRows / 2);
    partial_bytes = matrix_size_ * std::int64_t{sizeof(A)};
    row_cost = 16 + partial_bytes;
  }

  void whole(const Strip& /*strip*/, std::int64_t first, std::int64_t last) const override {
    const Workspace<Tiles> tiles;
    const Lists& lists = job_.lists;
    for (std::int64_t count = 0; first < last; first += count) {
      count = lists_that_fit(lists, first, std::min({kLists, kResults / matrix_size_, last - first}), kRows);
      multiply(first, count, lists[first], lists[first + count], *tiles);
      write(first, count, tiles->results);
    }
  }

  void fold(const Strip& /*strip*/, const Piece& piece, std::byte* partial) const override {
    const Workspace<Tiles> tiles;
    multiply(piece.list, 1, piece.begin, piece.end, *tiles);
    std::memcpy(partial, tiles->results, partial_bytes);
  }

  void join(const Strip& /*strip*/, const Piece& piece, std::byte* partial) const override {
    scan_partials<A>(partial, partial_bytes, piece.count, matrix_size_);
    write(piece.list, 1, reinterpret_cast<const A*>(partial + (piece.count - 1) * partial_bytes));
  }

 private:
  using Index = hwy::MakeSigned<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>, kRows = 512, kLists = 256, kResults = 2048;

  struct Tiles {
    alignas(kLine) A a[kRows * kMostNarrow + kLanes], b[kRows * kMostNarrow + kLanes], results[kResults + kLanes];
    alignas(kLine) Index starts[kLists + 2 * kLanes];
  };

  // Rows that lie end to end, past which a vector may be read.
  const A* packed(const Matrices& of, std::int64_t width, std::int64_t begin, std::int64_t end, A* tile) const {
    const Plane rows{of.at(0, begin, 0), of.across, of.down};
    const bool is_packed = rows.across == sizeof(A) && rows.down == width * rows.across;
    if (job_.dtype == kDTypeOf<A> && is_packed && end + kLanes <= job_.lists.last)
      return reinterpret_cast<const A*>(rows.data);
    in_(tile_of(tile, width), rows, width, end - begin);
    return tile;
  }

  void multiply(std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end, Tiles& tiles) const {
    reach(Branch::bmm_stacked);
    find_starts_within(job_.lists, first, count, begin, end, tiles.starts);
    const A* a = packed(job_.a, job_.a_columns, begin, end, tiles.a);
    const A* b = packed(job_.b, job_.b_columns, begin, end, tiles.b);
    if (job_.a_columns <= 2) return add_products<2>(a, b, count, tiles);
    if (job_.a_columns <= 4) return add_products<4>(a, b, count, tiles);
    add_products<kMostNarrow>(a, b, count, tiles);
  }

  // A sum for each of up to kSums columns of a. Each row of the result overwrites what the last spilled.
  template <int kSums>
  HWY_NOINLINE void add_products(const A* all_a, const A* all_b, std::int64_t count, Tiles& tiles) const {
    const Stack<A> stack = stack_;
    const std::int64_t a_columns = job_.a_columns;
    const auto first_of_rows = hn::Mul(stack.row_of_lanes(), splat<Index>(a_columns));
    VectorOf<Index> places[kSums];
    for (int m = 0; m < kSums; ++m)
      places[m] = hn::And(hn::Add(first_of_rows, splat<Index>(m)), splat<Index>(kLanes - 1));
    A* result = tiles.results;
    for (std::int64_t list = 0; list < count; ++list) {
      const A* a = all_a + tiles.starts[list] * a_columns;
      const A* b = all_b + tiles.starts[list] * stack.width;
      std::int64_t left = tiles.starts[list + 1] - tiles.starts[list];
      VectorOf<A> sums[kSums];
      for (auto& sum : sums) sum = splat<A>(left > 0 ? -A{0} : A{0});  // as 0 + -0 is 0
      do {
        const auto is_inside = first_lanes<A>(HWY_MIN(left, stack.rows) * stack.width);
        for (int m = 0; m < kSums; ++m)
          sums[m] = hn::IfThenElse(
              is_inside, hn::MulAdd(shuffled<A>(load_lanes<A>(a), places[m]), load_lanes<A>(b), sums[m]), sums[m]);
        a += stack.rows * a_columns;
        b += stack.step;
      } while ((left -= stack.rows) > 0);
      for (int i = 0; i < stack.halvings; ++i) {
        for (auto& sum : sums) sum = hn::Add(sum, stack.template upper_half<A>(sum, i));
      }
      for (int m = 0; m < kSums; ++m) {
        if (m < a_columns) store_lanes(sums[m], result + m * stack.width);
      }
      result += a_columns * stack.width;
    }
  }

  void write(std::int64_t first, std::int64_t count, const A* results) const {
    const Matrices& out = job_.out;
    if (out.down == job_.b_columns * out.across)
      return out_({out.at(first, 0, 0), out.across, out.per_list}, tile_of(results, matrix_size_), matrix_size_, count);
    for (std::int64_t m = 0; m < job_.a_columns; ++m)
      out_({out.at(first, m, 0), out.across, out.per_list}, tile_of(results + m * job_.b_columns, matrix_size_),
           job_.b_columns, count);
  }

  const Product& job_;
  Stack<A> stack_;
  Converter in_, out_;
  std::int64_t matrix_size_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
