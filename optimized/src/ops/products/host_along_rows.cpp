// Jagged times dense a column at a time, with a row in each lane. A shuffle gives each lane the factor of its own list,
// so nothing branches on the lengths.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <array>

#include "engine/host/workspace.hpp"
#include "engine/lists/split.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_along_rows.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/map_batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatch = 1024;  // rows, and lists

template <class A>
class AlongRows {
 public:
  AlongRows(const Product& job, const KeptLists& lists, const Stretch& stretch)
      : job_(job),
        lists_(lists),
        last_row_(stretch.end),
        reader_(kDTypeOf<A>, job.dtype, kLanes),
        writer_(kDTypeOf<A>, job.out_dtype, kLanes) {}

  // Rows [begin, end), which are of `count` lists.
  void multiply(std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) const {
    Tiles& tiles = *tiles_;
    const std::int64_t rows = end - begin;
    find_starts(lists_, first, count, begin, end, tiles.starts);
    Pass pass;
    const bool share_vectors = count * kLanes > rows;
    pass.count = share_vectors ? cut_into_vectors(count, rows) : count;
    if (job_.indices.data != nullptr) find_row_offsets(job_.indices, job_.table, 0, begin, rows, tiles.offsets);
    for (std::int64_t k = 0; k < job_.a_columns; k += kMostNarrow) {
      const std::int64_t depth = std::min(kMostNarrow, job_.a_columns - k);
      const bool is_last = k + depth == job_.a_columns;
      pass.is_first = k == 0;
      pass.x = columns_of_a(k, depth, begin, end);
      for (std::int64_t m = 0; m < job_.b_columns; ++m) {
        pass.factors = factors_of(k, depth, m, first, count);
        const Plane out{job_.out.at(0, begin, m), 0, job_.out.down};
        pass.to = is_last ? writer_.place(out, 1, last_row_ - end, tiles.results.bytes) : Target{};
        (share_vectors ? kOfShortLists : kOfLongLists)[depth - 1](tiles, pass);
        if (is_last) writer_.write(out, 1, rows, pass.to);
      }
    }
  }

 private:
  using Index = hwy::MakeSigned<A>;
  static constexpr std::int64_t kSize = sizeof(A), kLanes = kLanesOf<A>, kMostVectors = 2 * kBatch / kLanes + 1;

  // Up to a vector of rows, whose lists are within a vector of the first.
  struct RowVector {
    Index row, list;
  };

  struct Tiles {
    RowTile<kMostNarrow * kBatch * sizeof(A)> x, factors;
    RowTile<kBatch * sizeof(A)> results;
    alignas(kLine) A sums[kMostVectors][kLanes];
    alignas(kLine) Index starts[kBatch + 2 * kLanes], list_of_row[kBatch + 2 * kLanes];
    std::int64_t offsets[kBatch];
    RowVector vectors[kMostVectors];
  };

  // Some columns of a, and their factors for one column of the result.
  struct Pass {
    std::int64_t count;  // of the vectors if lists share them, and else of the lists
    bool is_first;
    Rows x, factors;  // a row for each column
    Target to;        // without data while the sums are to wait in their tile

    HWY_INLINE const A* factor(int k, std::int64_t list) const {
      return reinterpret_cast<const A*>(factors.data + k * factors.pitch) + list;
    }
  };

  std::int64_t cut_into_vectors(std::int64_t count, std::int64_t rows) const {
    Tiles& tiles = *tiles_;
    const Index* list_of_row = tiles.list_of_row;
    std::int64_t vectors = 0;
    number_lists(tiles.list_of_row, tiles.starts, count, Index{0}, [](std::int64_t list) { return list; });
    store_lanes(splat<Index>(count - 1), tiles.list_of_row + rows);
    for (Index row = 0; row < rows; ++vectors) {
      const Index list = list_of_row[row];
      tiles.vectors[vectors] = {.row = row, .list = list};
      if (HWY_LIKELY(list_of_row[row + kLanes - 1] < list + kLanes)) {
        row += kLanes;
      } else {
        row = tiles.starts[list + kLanes];
      }
    }
    return vectors;
  }

  Rows columns_of_a(std::int64_t k, std::int64_t depth, std::int64_t begin, std::int64_t end) const {
    const Plane rows{job_.a.at(0, 0, k), job_.a.across, job_.a.down};
    if (job_.indices.data != nullptr) return gather(rows, depth, tiles_->offsets, end - begin, tiles_->x.bytes);
    return reader_.read_columns(from_corner(rows, 0, begin), depth, end - begin, lists_.last - end, tiles_->x.bytes);
  }

  Rows factors_of(std::int64_t k, std::int64_t depth, std::int64_t m, std::int64_t first, std::int64_t count) const {
    const Plane rows{job_.b.at(0, k, m), job_.b.down, job_.b.per_list};
    std::byte* const tile = tiles_->factors.bytes;
    if (lists_.numbers == nullptr)
      return reader_.read_columns(from_corner(rows, 0, first), depth, count, lists_.size - first - count, tile);
    std::int64_t offsets[kBatch];
    for (std::int64_t i = 0; i < count; ++i) offsets[i] = lists_.numbers[first + i] * rows.down;
    return gather(rows, depth, offsets, count, tile);
  }

  Rows gather(Plane table, std::int64_t depth, const std::int64_t* offsets, std::int64_t count, std::byte* tile) const {
    const std::int64_t pitch = count * std::int64_t{sizeof(A)};
    for (std::int64_t k = 0; k < depth; ++k)
      reader_.gather(from_corner(table, k, 0), offsets, 1, count, tile + k * pitch);
    return {.data = tile, .pitch = pitch, .limit = nullptr};
  }

  // Vector i starts at that row. It overwrites what the last spilled.
  template <int kDepth>
  static HWY_INLINE void add_products(Tiles& tiles, const Pass& pass, std::int64_t i, std::int64_t row,
                                      const VectorOf<A> (&factors)[kDepth]) {
    auto sums = pass.is_first ? splat<A>(-A{0}) : load_lanes<A>(tiles.sums[i]);  // as 0 + -0 is 0
    _Pragma("GCC unroll 8") for (int k = 0; k < kDepth; ++k) sums =
        hn::MulAdd(Site<A, true>{k, row * kSize}.load(pass.x), factors[k], sums);
    pass.to.data != nullptr ? Site<A, true>{0, row * kSize}.store(sums, pass.to) : store_lanes(sums, tiles.sums[i]);
  }

  template <int kDepth>
  static void of_short_lists(Tiles& tiles, const Pass& HWY_RESTRICT pass) {
    for (std::int64_t i = 0; i < pass.count; ++i) {
      const RowVector at = tiles.vectors[i];
      const auto lists =
          hn::And(load_lanes<Index>(tiles.list_of_row + at.row) - splat<Index>(at.list), splat<Index>(kLanes - 1));
      VectorOf<A> factors[kDepth];
      _Pragma("GCC unroll 8") for (int k = 0; k < kDepth; ++k) factors[k] =
          shuffled<A>(load_lanes<A>(pass.factor(k, at.list)), lists);
      add_products(tiles, pass, i, at.row, factors);
    }
  }

  template <int kDepth>
  static void of_long_lists(Tiles& tiles, const Pass& HWY_RESTRICT pass) {
    for (std::int64_t list = 0, i = 0; list < pass.count; ++list) {
      VectorOf<A> factors[kDepth];
      _Pragma("GCC unroll 8") for (int k = 0; k < kDepth; ++k) factors[k] = splat<A>(*pass.factor(k, list));
      for (std::int64_t row = tiles.starts[list], end = tiles.starts[list + 1]; row < end; row += kLanes)
        add_products(tiles, pass, i++, row, factors);
    }
  }

  static constexpr std::array kOfShortLists{&of_short_lists<1>, &of_short_lists<2>, &of_short_lists<3>,
                                            &of_short_lists<4>, &of_short_lists<5>, &of_short_lists<6>,
                                            &of_short_lists<7>, &of_short_lists<8>};
  static constexpr std::array kOfLongLists{&of_long_lists<1>, &of_long_lists<2>, &of_long_lists<3>, &of_long_lists<4>,
                                           &of_long_lists<5>, &of_long_lists<6>, &of_long_lists<7>, &of_long_lists<8>};

  const Product& job_;
  const KeptLists& lists_;
  std::int64_t last_row_;  // that this thread writes
  Reader reader_;
  Writer writer_;
  Workspace<Tiles> tiles_;
};

template <class A>
void multiply_stretch(const Product& job, const KeptLists& lists, const Stretch& stretch) {
  const AlongRows<A> product(job, lists, stretch);
  for_each_batch_of_rows(lists, stretch, {kBatch, kBatch}, [&](auto... batch) { product.multiply(batch...); });
}

}  // namespace

void host_times_along_rows(Exec exec, const Product& job) {
  reach(Branch::product_along_rows);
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

void host_times_along_rows(Exec exec, const Product& job) { SERRATE_DISPATCH(host_times_along_rows)(exec, job); }

}  // namespace serrate::detail
#endif
