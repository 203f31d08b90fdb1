#include "core/simd.hpp"

#include <algorithm>

#include "host/converter.hpp"
#include "lists/host_walk.hpp"
#include "products/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "products/host_dot.cpp"
#include <hwy/foreach_target.h>

#include "host/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatchRows = 1024;
constexpr std::int64_t kMostColumns = 1024;  // at a time
constexpr std::int64_t kGatheredRows = 16;

// Adds each row's product with the vector to its sum. Several rows share each load of the vector.
template <class T, class A>
HWY_INLINE void add_products(Plane rows, std::int64_t count, const T* vector, std::int64_t width, A* sums) {
  constexpr int kRows = 4;
  for (std::int64_t first = 0; first < count; first += kRows) {
    const T* row[kRows];
    VectorOf<A> sum[kRows];
    for (int i = 0; i < kRows; ++i) {
      row[i] = reinterpret_cast<const T*>(rows.data + std::min(first + i, count - 1) * rows.down);
      sum[i] = splat<A>(0);
    }
    std::int64_t k = 0;
    for (; k + kLanesOf<A> <= width; k += kLanesOf<A>) {
      const auto factor = load_lanes<A>(vector + k);
      for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load_lanes<A>(row[i] + k), factor, sum[i]);
    }
    if (k < width) {
      const auto factor = load_first<A>(vector + k, width - k);
      for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load_first<A>(row[i] + k, width - k), factor, sum[i]);
    }
    for (int i = 0; i < kRows; ++i) {
      const A total = hn::ReduceSum(hn::ScalableTag<A>(), sum[i]);
      if (first + i < count) sums[first + i] += total;
    }
  }
}

template <class T>
void dot_stretch(const Product& job, const Stretch& stretch) {
  using A = Computed<T>;
  const Converter write(job.dtype, computed(job.dtype));
  alignas(kLine) A sums[kBatchRows];
  alignas(kLine) T gathered_vector[kMostColumns];
  alignas(kLine) T gathered_rows[kGatheredRows * kMostColumns];
  const bool strided = job.a.across != sizeof(T);
  if (strided) reach(Branch::dot_gathered);
  std::int64_t list = stretch.first_with_rows();
  for (std::int64_t begin = stretch.begin; begin < stretch.end; begin += kBatchRows) {
    const std::int64_t end = std::min(begin + kBatchRows, stretch.end);
    std::fill_n(sums, end - begin, 0);
    for (std::int64_t row = begin; row < end;) {
      while (job.lists[list + 1] <= row) ++list;
      const std::int64_t count = std::min(std::min(end, job.lists[list + 1]) - row, strided ? kGatheredRows : kBatchRows);
      for (std::int64_t k = 0; k < job.a_columns; k += kMostColumns) {
        const std::int64_t width = std::min(kMostColumns, job.a_columns - k);
        Plane vector{job.b.at(list, k, 0), job.b.down, 0};
        Plane rows{job.a.at(0, row, k), job.a.across, job.a.down};
        if (vector.across != sizeof(T)) {
          copy_block(tile_of(gathered_vector, 0), std::exchange(vector, tile_of(gathered_vector, 0)), width, 1, sizeof(T));
        }
        if (strided) {
          copy_block(tile_of(gathered_rows, width), std::exchange(rows, tile_of(gathered_rows, width)), width, count, sizeof(T));
        }
        add_products(rows, count, reinterpret_cast<const T*>(vector.data), width, sums + (row - begin));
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
