// The dot products of a batch of contiguous rows with their lists' vectors. Included once per target.
#if defined(SERRATE_HOST_DOT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_DOT_INL
#undef SERRATE_HOST_DOT_INL
#else
#define SERRATE_HOST_DOT_INL
#endif

#include <algorithm>

#include "engine/walk/host_batch-inl.hpp"
#include "ops/products/products.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kBatchRows = 256;
inline constexpr std::int64_t kRowsAhead = 8;  // that are fetched meanwhile
inline constexpr int kSharingRows = 4;         // of one list, that share each load of its vector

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
struct DotTiles {
  static constexpr std::int64_t kRows = kBatchRows + 2 * kLanesOf<std::int32_t>;

  alignas(kLine) A lanes[kRows][kLanesOf<A>], sums[kRows];
  alignas(kLine) std::int32_t starts[kRows], list_of_row[kRows];
  std::int64_t offsets[kBatchRows + kRowsAhead + kSharingRows];
};

// Rows [begin, end), which are of `count` lists.
template <class T, class A>
HWY_NOINLINE void dot_batch(const Product job, std::int64_t first, std::int64_t count, std::int64_t begin,
                            std::int64_t end, DotTiles<A>& tiles) {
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

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
