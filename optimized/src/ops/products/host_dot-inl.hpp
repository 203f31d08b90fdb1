// The dot products of a batch of contiguous rows with their lists' vectors. Included once per target.
#if defined(SERRATE_HOST_DOT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_DOT_INL
#undef SERRATE_HOST_DOT_INL
#else
#define SERRATE_HOST_DOT_INL
#endif

#include <algorithm>

#include "engine/host/batch-inl.hpp"
#include "ops/products/products.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kBatchRows = 256;
inline constexpr int kSharingRows = 4;  // of one list, that share each load of its vector

// Stores a vector for each row, whose lanes add up to its product with the vector.
template <int kRows, class T, class A>
HWY_INLINE void multiply_rows(const std::byte* rows, const std::int64_t* offsets, const T* vector, std::int64_t width,
                              A* lanes) {
  const auto row = [=](int i) HWY_ATTR { return reinterpret_cast<const T*>(rows + offsets[i]); };
  VectorOf<A> sum[kRows];
  for (int i = 0; i < kRows; ++i) sum[i] = splat<A>(width > 0 ? -A{0} : A{0});  // as 0 + -0 is 0
  for (int i = 0; i < kRows; ++i) {
    for (std::int64_t byte = 0; byte < width * std::int64_t{sizeof(T)}; byte += kLine)
      prefetch(rows, offsets[i + kRowsAhead] + byte);
  }
  const auto add = [&](auto load) HWY_ATTR {
    const auto factor = load(vector);
    for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load(row(i)), factor, sum[i]);
  };
  std::int64_t k = 0;
#pragma GCC unroll 2
  for (; k + kLanesOf<A> <= width; k += kLanesOf<A>) add([=](const T* x) HWY_ATTR { return load_lanes<A>(x + k); });
  if (k < width) {
    // The lanes past the end add -0.
    const auto factor =
        hn::IfThenElse(first_lanes<A>(width - k), load_first<A>(vector + k, width - k), splat<A>(-A{0}));
    for (int i = 0; i < kRows; ++i) sum[i] = hn::MulAdd(load_first<A>(row(i) + k, width - k), factor, sum[i]);
  }
  for (int i = 0; i < kRows; ++i) store_lanes(sum[i], lanes + i * kLanesOf<A>);
}

// Lane i is the sum of the lanes of vector i. That takes a third of the steps of adding up each vector by itself.
template <class A, int kCount = kLanesOf<A>>
HWY_INLINE VectorOf<A> sum_of_each(const A* vectors) {
  if constexpr (kCount == 1) {
    return load_lanes<A>(vectors);
  } else {
    const hn::ScalableTag<A> tag;
    const VectorOf<A> low = sum_of_each<A, kCount / 2>(vectors);
    const VectorOf<A> high = sum_of_each<A, kCount / 2>(vectors + kCount / 2 * kLanesOf<A>);
    return hn::Add(hn::ConcatEven(tag, high, low), hn::ConcatOdd(tag, high, low));
  }
}

template <class A>
struct DotTiles {
  static constexpr std::int64_t kRows = kBatchRows + 2 * kLanesOf<std::int32_t>;

  alignas(kLine) A lanes[kRows][kLanesOf<A>], sums[kRows];
  alignas(kLine) std::int32_t starts[kRows], list_of_row[kRows];
  std::int64_t offsets[kBatchRows + kRowsAhead + kSharingRows];
};

// Of `count` rows from `begin` on. The first row stands for those past the last.
inline void find_offsets(const Product& job, std::int64_t begin, std::int64_t count, std::int64_t* __restrict offsets) {
  const std::int64_t present = std::min(count, job.lists.last - begin);
  find_row_offsets(job.indices, job.table, job.a.down, begin, present, offsets);
  std::fill(offsets + present, offsets + count, offsets[0]);
}

// Rows [begin, end), which are of `count` lists.
template <class T, class A>
HWY_NOINLINE void dot_batch(const Product job, const KeptLists& lists, std::int64_t first, std::int64_t count,
                            std::int64_t begin, std::int64_t end, DotTiles<A>& tiles) {
  const std::int64_t rows = end - begin;
  find_offsets(job, begin, rows + kRowsAhead + kSharingRows, tiles.offsets);
  find_starts(lists, first, count, begin, end, tiles.starts);
  const auto vector_of = [&](std::int64_t list) {
    return reinterpret_cast<const T*>(job.b.at(lists.number(first + list), 0, 0));
  };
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
  for (std::int64_t i = 0; i < rows; i += kLanesOf<A>) store_lanes(sum_of_each(tiles.lanes[i]), tiles.sums + i);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
