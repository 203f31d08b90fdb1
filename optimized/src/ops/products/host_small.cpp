// Jagged times dense for small matrices, which stay in registers while their list's rows pass.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/host/workspace.hpp"
#include "engine/lists/split.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_small.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/map_batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// A vector holds a stack of whole rows of the result.
template <class A, int kDepth>
HWY_NOINLINE void multiply_stacks(const Batch<A>& HWY_RESTRICT batch, const Rows& HWY_RESTRICT x,
                                  const Rows& HWY_RESTRICT matrices, const Target to) {
  reach(Branch::product_of_stacks);
  using Index = hwy::MakeSigned<A>;
  const Stack<A>& stack = *batch.stack;
  VectorOf<Index> column[kDepth];
  for (int k = 0; k < kDepth; ++k) column[k] = stack.row_of_lanes() * splat<Index>(kDepth) + splat<Index>(k);
  VectorOf<A> factors[kDepth];
  for_each_stack(batch, [&](std::int64_t list) HWY_ATTR {
    const std::byte* matrix = matrices.data + list * matrices.pitch;
    fetch_ahead<1>(matrix, matrices.ahead);
    _Pragma("GCC unroll 8") for (int k = 0; k < kDepth; ++k) {
      factors[k] = stack.repeated(load_bytes(hn::ScalableTag<A>(), matrix + k * batch.pitch()));
    }
    return [&](Site<A, false> site) HWY_ATTR {
      const auto rows = Site<A, false>{site.row, site.row * kDepth * std::int64_t{sizeof(A)}}.load(x);
      auto sums = shuffled<A>(rows, column[0]) * factors[0];
      _Pragma("GCC unroll 8") for (int k = 1; k < kDepth; ++k) sums =
          hn::MulAdd(shuffled<A>(rows, column[k]), factors[k], sums);
      site.store(sums, to);
    };
  });
}

// A row of the result takes one vector or more. What they spill is overwritten by the next row.
template <class A, int kDepth, int kVectors>
HWY_NOINLINE void multiply_rows(const Batch<A>& HWY_RESTRICT batch, const Rows& HWY_RESTRICT x,
                                const Rows& HWY_RESTRICT matrices, const Target to) {
  reach(Branch::product_by_rows);
  for (std::int64_t list = 0; list < batch.count; ++list) {
    const std::byte* matrix = matrices.data + list * matrices.pitch;
    fetch_ahead<kDepth * kDepth * sizeof(A)>(matrix, matrices.ahead);
    VectorOf<A> factors[kDepth][kVectors];
    _Pragma("GCC unroll 32") for (int i = 0; i < kDepth * kVectors; ++i) factors[i / kVectors][i % kVectors] =
        load_bytes(hn::ScalableTag<A>(), matrix + i / kVectors * batch.pitch() + i % kVectors * kVector);
    for (std::int64_t row = batch.starts[list], end = batch.starts[list + 1]; row < end; ++row) {
      const A* terms = reinterpret_cast<const A*>(x.data) + row * kDepth;
      fetch_ahead<1>(reinterpret_cast<const std::byte*>(terms), x.ahead);
      _Pragma("GCC unroll 4") for (int j = 0; j < kVectors; ++j) {
        auto sums = splat<A>(terms[0]) * factors[0][j];
        _Pragma("GCC unroll 8") for (int k = 1; k < kDepth; ++k) sums =
            hn::MulAdd(splat<A>(terms[k]), factors[k][j], sums);
        Site<A, true>{row, j * kVector}.store(sums, to);
      }
    }
  }
}

template <class A, int kDepth>
void multiply_batch(const Batch<A>& batch, const Rows& x, const Rows& matrices, const Target& to) {
  if constexpr (2 * kDepth <= kLanesOf<A>) {
    if (batch.stack->rows > 1) return multiply_stacks<A, kDepth>(batch, x, matrices, to);
  }
  if constexpr (kLanesOf<A> < kMostNarrow) {
    if (batch.is_wide()) return multiply_rows<A, kDepth, kMostNarrow / kLanesOf<A>>(batch, x, matrices, to);
  }
  multiply_rows<A, kDepth, 1>(batch, x, matrices, to);
}

template <class A>
void multiply_stretch(const Product& job, const KeptLists& lists, const Stretch& stretch) {
  constexpr std::int64_t kBatch = 256, kMatrix = kMostNarrow * kMostNarrow;
  constexpr auto kKernels = []<int... kLess>(std::integer_sequence<int, kLess...>) {
    return std::array{&multiply_batch<A, kLess + 1>...};
  }(std::make_integer_sequence<int, kMostNarrow>());
  struct Tiles {
    RowTile<kBatch * kMostNarrow * sizeof(A)> x, results;
    RowTile<kBatch * kMatrix * sizeof(A)> matrices;
    typename Batch<A>::Starts starts;
  };
  const Workspace<Tiles> tiles;
  const std::int64_t depth = job.a_columns, width = job.b_columns;
  // All three count as narrow, and so lie end to end.
  const Reader reader(kDTypeOf<A>, job.dtype, kMatrix);
  const Writer writer(kDTypeOf<A>, job.out_dtype, kMatrix);
  const Stack<A> stack(width, std::max(depth, width));
  const auto multiply = [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) {
    const Plane x{job.a.at(0, begin, 0), job.a.across, job.a.down};
    const Plane out{job.out.at(0, begin, 0), job.out.across, job.out.down};
    const Plane matrices{job.b.data, job.b.across, job.b.per_list};
    const Target to = writer.place(out, width, stretch.end - end, tiles->results.bytes);
    kKernels[depth - 1]({lists, first, count, begin, end, width, stack, tiles->starts},
                        reader.read(x, depth, end - begin, lists.last - end, tiles->x.bytes),
                        reader.read_lists(matrices, depth * width, lists, first, count, tiles->matrices.bytes), to);
    writer.write(out, width, end - begin, to);
  };
  for_each_batch_of_rows(lists, stretch, {kBatch, kBatch}, multiply);
}

}  // namespace

void host_times_small(Exec exec, const Product& job) {
  const auto multiply = job.dtype == DType::f64 ? &multiply_stretch<double> : &multiply_stretch<float>;
  const KeptLists lists(exec, job.name, job.lists);
  for_each_stretch(exec, job.name, lists, 1, job.narrow_row_cost(),
                   [&](std::int64_t, const Stretch& stretch) { multiply(job, lists, stretch); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_times_small(Exec exec, const Product& job) { SERRATE_DISPATCH(host_times_small)(exec, job); }

}  // namespace serrate::detail
#endif
