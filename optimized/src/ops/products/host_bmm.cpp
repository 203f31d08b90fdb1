#include "engine/core/simd.hpp"

#include <algorithm>
#include <array>

#include "engine/host/converter.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/pieces.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_bmm.cpp"
#include <hwy/foreach_target.h>

#include "ops/products/host_stacked-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr int kTileRows = 6;
constexpr int kTileVectors = HWY_TARGET == HWY_AVX2 ? 2 : 4;  // as the registers allow
constexpr std::int64_t kBlockRows = 16 * kTileRows;
constexpr std::int64_t kBlockDepth = 128;

// c = a b, or c += a b, for a block that fits the caches. The rows of b and c are contiguous, in whole vectors.
struct Block {
  Plane c, a, b;
  std::int64_t rows, depth;
  bool adds;
};

template <class A, int kRows, int kVectors>
HWY_INLINE void multiply_tile(const Block& block, std::int64_t row) {
  const auto nothing = splat<A>(block.depth > 0 ? -A{0} : A{0});  // as 0 + -0 is 0
  VectorOf<A> sum[kRows][kVectors];
  const std::byte* factors[kRows];
  _Pragma("GCC unroll 8") for (int i = 0; i < kRows; ++i) {
    factors[i] = block.a.data + (row + i) * block.a.down;
    _Pragma("GCC unroll 8") for (int j = 0; j < kVectors; ++j) sum[i][j] = nothing;
  }
  const std::byte* b = block.b.data;
  for (std::int64_t k = 0, at = 0; k < block.depth; ++k, at += block.a.across, b += block.b.down) {
    VectorOf<A> lanes[kVectors];
    _Pragma("GCC unroll 8") for (int j = 0; j < kVectors; ++j) lanes[j] =
        load_bytes(hn::ScalableTag<A>(), b + j * kVector);
    _Pragma("GCC unroll 8") for (int i = 0; i < kRows; ++i) {
      const auto factor = splat<A>(*reinterpret_cast<const A*>(factors[i] + at));
      _Pragma("GCC unroll 8") for (int j = 0; j < kVectors; ++j) sum[i][j] = hn::MulAdd(factor, lanes[j], sum[i][j]);
    }
  }
  const bool adds = block.adds;
  const Plane c = block.c;
  _Pragma("GCC unroll 8") for (int i = 0; i < kRows; ++i) {
    _Pragma("GCC unroll 8") for (int j = 0; j < kVectors; ++j) {
      A* to = reinterpret_cast<A*>(c.data + (row + i) * c.down + j * kVector);
      store_lanes(adds ? hn::Add(load_lanes<A>(to), sum[i][j]) : sum[i][j], to);
    }
  }
}

template <class A, int kVectors>
void multiply_block(const Block& block) {
  std::int64_t row = 0;
  for (; row + kTileRows <= block.rows; row += kTileRows) multiply_tile<A, kTileRows, kVectors>(block, row);
  for (; row + 2 <= block.rows; row += 2) multiply_tile<A, 2, kVectors>(block, row);
  if (row < block.rows) multiply_tile<A, 1, kVectors>(block, row);
}

// Multiplies matrices of any dtype and strides. Those that the register tiles cannot use in place go through buffers.
template <class A>
class Multiplier {
 public:
  Multiplier(DType out, DType in)
      : in_(kType, in), out_(out, kType), in_size_(size_of(in)), native_in_(in == kType), native_out_(out == kType) {}

  void operator()(Plane c, Plane a, Plane b, std::int64_t rows, std::int64_t depth, std::int64_t columns) const {
    const Workspace<Buffers> buffers;
    for (std::int64_t row = 0; row < rows; row += kBlockRows) {
      const std::int64_t height = std::min(kBlockRows, rows - row);
      for (std::int64_t column = 0; column < columns;) {
        const std::int64_t left = columns - column;
        const int vectors = left > 2 * kLanes ? kTileVectors : left > kLanes ? 2 : 1;
        const std::int64_t width = std::min(vectors * kLanes, left);
        panel(corner(c, row, column), corner(a, row, 0), corner(b, 0, column), height, depth, width, vectors,
              column > 0 && depth <= kBlockDepth, *buffers);
        column += width;
      }
    }
  }

  static constexpr DType kType = kDTypeOf<A>;

 private:
  static constexpr std::int64_t kLanes = kLanesOf<A>;
  static constexpr std::int64_t kPanelWidth = kTileVectors * kLanes;

  struct Buffers {
    alignas(kLine) A a[kBlockRows * kBlockDepth], b[kBlockDepth * kPanelWidth], c[kBlockRows * kPanelWidth];
  };

  static Plane corner(Plane plane, std::int64_t row, std::int64_t column) {
    plane.data += row * plane.down + column * plane.across;
    return plane;
  }

  void panel(Plane c, Plane a, Plane b, std::int64_t height, std::int64_t depth, std::int64_t width, int vectors,
             bool has_a, Buffers& buffers) const {
    const std::int64_t padded = vectors * kLanes;
    const bool c_in_place = native_out_ && c.across == sizeof(A) && width == padded;
    const bool b_in_place = native_in_ && b.across == sizeof(A) && width == padded;
    reach(b_in_place ? Branch::bmm_in_place : Branch::bmm_buffered);
    Block block{
        .c = c_in_place ? c : tile_of(buffers.c, padded), .a = {}, .b = {}, .rows = height, .depth = 0, .adds = false};
    for (std::int64_t k = 0; k < depth || !block.adds; k += kBlockDepth, block.adds = true) {
      block.depth = std::min(kBlockDepth, depth - k);
      block.a = corner(a, 0, k);
      block.b = corner(b, k, 0);
      if (!native_in_) {
        // In the order of its own memory.
        const bool by_rows = a.across == in_size_;
        const Plane from =
            std::exchange(block.a, by_rows ? tile_of(buffers.a, block.depth) : transposed(tile_of(buffers.a, height)));
        if (!has_a && by_rows) in_(block.a, from, block.depth, height);
        if (!has_a && !by_rows) in_(transposed(block.a), transposed(from), height, block.depth);
      }
      if (!b_in_place) {
        if (width < padded) std::fill_n(buffers.b, block.depth * padded, 0);
        in_(tile_of(buffers.b, padded), std::exchange(block.b, tile_of(buffers.b, padded)), width, block.depth);
      }
      (vectors == 1   ? multiply_block<A, 1>
       : vectors == 2 ? multiply_block<A, 2>
                      : multiply_block<A, kTileVectors>)(block);
    }
    if (!c_in_place) out_(c, block.c, width, height);
  }

  Converter in_, out_;
  int in_size_;
  bool native_in_, native_out_;
};

Plane plane_at(const Matrices& of, std::int64_t list, std::int64_t row) {
  return {of.at(list, row, 0), of.across, of.down};
}

// A multiply-add takes about as long as copying this fraction of a byte.
constexpr std::int64_t kProductsPerByte = 2;

template <class A>
void times_dense(Exec exec, const Product& job) {
  const Multiplier<A> multiply(job.out_dtype, job.dtype);
  const std::int64_t cost = 1 + (job.a_columns + 8) * job.b_columns / kProductsPerByte;
  const KeptLists lists(exec, job.name, job.lists);
  for_each_stretch(exec, job.name, lists, 1, cost, [&](std::int64_t, const Stretch& stretch) {
    for (std::int64_t list = stretch.first_with_rows(); list < stretch.last; ++list) {
      const std::int64_t row = std::max(lists[list], stretch.begin);
      multiply(plane_at(job.out, 0, row), plane_at(job.a, 0, row), plane_at(job.b, lists.number(list), 0),
               std::min(lists[list + 1], stretch.end) - row, job.a_columns, job.b_columns);
    }
  });
}

// A strip is some columns of `a`, and so some rows of the result. Its offset 0 is the first of them.
template <class A>
class TimesJagged final : public ListFolder {
 public:
  TimesJagged(const Product& job, const KeptLists& lists, std::int64_t width)
      : job_(job), lists_(lists), to_out_(job.out_dtype, job.dtype), to_partial_(Multiplier<A>::kType, job.dtype) {
    piece_shift = piece_shift_for(std::max<std::int64_t>(4 * kBlockDepth, job.piece_rows()));
    partial_bytes = width * job.b_columns * std::int64_t{sizeof(A)};
    row_cost = 1 + width * job.b_columns / kProductsPerByte;
  }

  void whole(const Strip& strip, std::int64_t first, std::int64_t last) const override {
    for (std::int64_t list = first; list < last; ++list) {
      multiply(to_out_, plane_at(job_.out, lists_.number(list), strip.at[0]), strip, lists_[list], lists_[list + 1]);
    }
  }

  void fold(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    multiply(to_partial_, tile_of(reinterpret_cast<A*>(partial), job_.b_columns), strip, piece.begin, piece.end);
  }

  void join(const Strip& strip, const Piece& piece, std::byte* partial) const override {
    scan_partials<A>(partial, partial_bytes, piece.count, strip.width * job_.b_columns);
    const auto* total = reinterpret_cast<const A*>(partial + (piece.count - 1) * partial_bytes);
    Converter(job_.out_dtype, Multiplier<A>::kType)(plane_at(job_.out, lists_.number(piece.list), strip.at[0]),
                                                    tile_of(total, job_.b_columns), job_.b_columns, strip.width);
  }

 private:
  void multiply(const Multiplier<A>& by, Plane to, const Strip& strip, std::int64_t begin, std::int64_t end) const {
    by(to, {job_.a.at(0, begin, strip.at[0]), job_.a.down, job_.a.across}, plane_at(job_.b, 0, begin), strip.width,
       end - begin, job_.b_columns);
  }

  const Product& job_;
  const KeptLists& lists_;
  Multiplier<A> to_out_, to_partial_;
};

// For the dropped lists.
void clear(Exec exec, const Product& job) {
  const std::int64_t size = size_of(job.out_dtype);
  Tensor out = vector_tensor(job.out.data, job.out_dtype, job.lists.size);
  out.rank = 3;
  std::ranges::copy(std::array{job.lists.size, job.a_columns, job.b_columns}, out.extent);
  std::ranges::copy(std::array{job.out.per_list / size, job.out.down / size, job.out.across / size}, out.stride);
  convert_all(exec, job.name, out, scalar_tensor(job.out_dtype, 0));
}

}  // namespace

void host_times_dense(Exec exec, const Product& job) {
  if (job.dtype == DType::f64) return times_dense<double>(exec, job);
  times_dense<float>(exec, job);
}

void host_times_jagged(Exec exec, const Product& job) {
  Loop columns;
  columns.add(job.a_columns, {1});
  columns.merge();
  const Strips strips(columns, 2 * kBlockRows);
  const KeptLists lists(exec, job.name, job.lists);
  const auto multiply = [&]<class A>(A) {
    if (StackedProduct<A>::fits(job)) return fold_lists(exec, job.name, lists, strips, StackedProduct<A>(job, lists));
    if (lists.numbers != nullptr) clear(exec, job);
    fold_lists(exec, job.name, lists, strips, TimesJagged<A>(job, lists, strips.width()));
  };
  if (job.dtype == DType::f64) return multiply(double{});
  multiply(float{});
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_times_dense(Exec exec, const Product& job) { SERRATE_DISPATCH(host_times_dense)(exec, job); }
void host_times_jagged(Exec exec, const Product& job) { SERRATE_DISPATCH(host_times_jagged)(exec, job); }

}  // namespace serrate::detail
#endif
