#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_dot.cpp"
#include <hwy/foreach_target.h>

#include "engine/walk/host_batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatchRows = 256;
constexpr std::int64_t kRowsAhead = 8;  // that are fetched meanwhile
constexpr int kSharingRows = 4;         // of one list, that share each load of its vector

// Stores a vector for each row, whose lanes add up to its product with the vector.
template <int kRows, class T, class A>
HWY_INLINE void multiply_rows(const std::byte* rows, const std::int64_t* offsets, const T* vector, std::int64_t width,
                              A* lanes) {
  const auto row = [=](int i) HWY_ATTR { return reinterpret_cast<const T*>(rows + offsets[i]); };
  VectorOf<A> sum[kRows];
  for (int i = 0; i < kRows; ++i) sum[i] = splat<A>(width > 0 ? -A{0} : A{0});  // as 0 + -0 is 0
  std::int64_t k = 0;
  for (const std::int64_t whole = width & -kLanesOf<A>; k < whole; k += kLanesOf<A>) {
    const auto factor = load_lanes<A>(vector + k);
    if (k * sizeof(T) % kLine == 0) {
      for (int i = 0; i < kRows; ++i) prefetch(rows, offsets[i + kRowsAhead] + k * std::int64_t{sizeof(T)});
    }
    for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load_lanes<A>(row(i) + k), factor, sum[i]);
  }
  if (k < width) {
    // The lanes past the end add -0.
    const auto factor =
        hn::IfThenElse(first_lanes<A>(width - k), load_first<A>(vector + k, width - k), splat<A>(-A{0}));
    for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load_first<A>(row(i) + k, width - k), factor, sum[i]);
  }
  for (int i = 0; i < kRows; ++i) store_lanes(sum[i], lanes + i * kLanesOf<A>);
}

template <class A>
struct Tiles {
  static constexpr std::int64_t kRows = kBatchRows + 2 * kLanesOf<std::int32_t>;

  alignas(kLine) A lanes[kRows][kLanesOf<A>], sums[kRows];
  alignas(kLine) std::int32_t starts[kRows], list_of_row[kRows];
  std::int64_t offsets[kBatchRows + kRowsAhead + kSharingRows];
};

// Rows [begin, end), which are of `count` lists.
template <class T, class A>
HWY_NOINLINE void dot_batch(const Product job, std::int64_t first, std::int64_t count, std::int64_t begin,
                            std::int64_t end, Tiles<A>& tiles) {
  const std::int64_t rows = end - begin;
  for (std::int64_t i = 0; i < rows + kRowsAhead + kSharingRows; ++i)
    tiles.offsets[i] = job.offset_of_row(std::min(begin + i, job.lists.last - 1));
  find_starts_within(job.lists, first, count, begin, end, tiles.starts);
  const auto vector_of = [&](std::int64_t list) { return reinterpret_cast<const T*>(job.b.at(first + list, 0, 0)); };
  if (rows < 2 * kSharingRows * count) {
    // A loop per list would mispredict its end.
    number_lists(tiles.list_of_row, tiles.starts, count, 0, [](std::int64_t list) { return list; });
    for (std::int64_t i = 0; i < rows; ++i)
      multiply_rows<1>(job.a.data, tiles.offsets + i, vector_of(tiles.list_of_row[i]), job.a_columns, tiles.lanes[i]);
  } else {
    // The next list overwrites the rows that were not this one's.
    for (std::int64_t list = 0; list < count; ++list) {
      for (std::int64_t i = tiles.starts[list]; i < tiles.starts[list + 1]; i += kSharingRows)
        multiply_rows<kSharingRows>(job.a.data, tiles.offsets + i, vector_of(list), job.a_columns, tiles.lanes[i]);
    }
  }
  for (std::int64_t i = 0; i < rows; i += kLanesOf<A>) store_lanes(joined_each<Adding>(tiles.lanes[i]), tiles.sums + i);
}

template <class T>
void dot_stretch(const Product& job, const Stretch& stretch) {
  const Converter write(job.out_dtype, computed(job.dtype));
  const Workspace<Tiles<Computed<T>>> tiles;
  for_each_batch_of_rows(job.lists, stretch, kBatchRows,
                         [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) {
                           dot_batch<T>(job, first, count, begin, end, *tiles);
                           write({job.out.at(0, begin, 0), 0, job.out.down}, tile_of(tiles->sums, 1), 1, end - begin);
                         });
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
namespace serrate::detail {

void host_dot(Exec exec, const Product& job) { SERRATE_DISPATCH(host_dot)(exec, job); }

}  // namespace serrate::detail
#endif
