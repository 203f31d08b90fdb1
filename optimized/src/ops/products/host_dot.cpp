#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_dot.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatchRows = 1024;
constexpr std::int64_t kMostColumns = 1024;  // at a time
constexpr std::int64_t kRowsAhead = 8;  // that are fetched meanwhile

// Adds each row's product with the vector to its sum. Several rows share each load of the vector.
template <class T, class A>
HWY_INLINE void add_products(const std::byte* rows, const std::int64_t* offsets, std::int64_t count, const T* vector,
                             std::int64_t width, A* sums) {
  constexpr int kRows = 4;
  for (std::int64_t first = 0; first < count; first += kRows) {
    const T* row[kRows];
    VectorOf<A> sum[kRows];
    for (int i = 0; i < kRows; ++i) {
      row[i] = reinterpret_cast<const T*>(rows + offsets[std::min(first + i, count - 1)]);
      sum[i] = splat<A>(-A{0});  // as 0 + -0 is 0
    }
    std::int64_t k = 0;
    for (const std::int64_t whole = width & -kLanesOf<A>; k < whole; k += kLanesOf<A>) {
      const auto factor = load_lanes<A>(vector + k);
      if (k * sizeof(T) % kLine == 0) {
        for (int i = 0; i < kRows; ++i) prefetch(rows, offsets[first + i + kRowsAhead] + k * std::int64_t{sizeof(T)});
      }
      for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load_lanes<A>(row[i] + k), factor, sum[i]);
    }
    if (k < width) {
      // The lanes past the end add -0.
      const auto factor =
          hn::IfThenElse(first_lanes<A>(width - k), load_first<A>(vector + k, width - k), splat<A>(-A{0}));
      for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load_first<A>(row[i] + k, width - k), factor, sum[i]);
    }
    for (int i = 0; i < kRows; ++i) {
      const A total = hn::ReduceSum(hn::ScalableTag<A>(), sum[i]);
      if (first + i < count) sums[first + i] += total;
    }
  }
}

template <class T>
void dot_stretch(const Product& shared, const Stretch& stretch) {
  using A = Computed<T>;
  const Product job = shared;  // a copy stays in registers across the stores
  std::int64_t offsets[kBatchRows + 2 * kRowsAhead];
  const Converter write(job.out_dtype, computed(job.dtype));
  alignas(kLine) A sums[kBatchRows];
  const Workspace<T[kMostColumns]> workspace;
  T* gathered_vector = *workspace;
  std::int64_t list = stretch.first_with_rows();
  for (std::int64_t begin = stretch.begin; begin < stretch.end; begin += kBatchRows) {
    const std::int64_t end = std::min(begin + kBatchRows, stretch.end);
    std::fill_n(sums, end - begin, job.a_columns > 0 ? -A{0} : A{0});
    for (std::int64_t row = begin; row < end + 2 * kRowsAhead; ++row)
      offsets[row - begin] = job.offset_of_row(std::min(row, stretch.end - 1));
    for (std::int64_t row = begin; row < end;) {
      while (job.lists[list + 1] <= row) ++list;
      const std::int64_t count = std::min(end, job.lists[list + 1]) - row;
      for (std::int64_t k = 0; k < job.a_columns; k += kMostColumns) {
        const std::int64_t width = std::min(kMostColumns, job.a_columns - k);
        Plane vector{job.b.at(list, k, 0), job.b.down, 0};
        if (vector.across != sizeof(T)) {
          copy_block(tile_of(gathered_vector, 0), std::exchange(vector, tile_of(gathered_vector, 0)), width, 1,
                     sizeof(T));
        }
        add_products(job.a.at(0, 0, k), offsets + (row - begin), count, reinterpret_cast<const T*>(vector.data), width,
                     sums + (row - begin));
      }
      row += count;
    }
    write({job.out.at(0, begin, 0), 0, job.out.down}, tile_of(sums, 1), 1, end - begin);
  }
}

}  // namespace

void host_dot(Exec exec, const Product& job) {
  const auto run = with_Floating(job.dtype, []<class T>(T) { return &dot_stretch<T>; });
  for_each_stretch(exec, job.name, job.lists, 1, 32 + 4 * job.a_columns,
                   [&](std::int64_t, const Stretch& stretch) { run(job, stretch); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::host_dot(Exec exec, const Product& job) { SERRATE_DISPATCH(host_dot)(exec, job); }
#endif
