// Jagged times dense a column at a time, with a row in each lane. A shuffle gives each lane the factor of its own list,
// so nothing branches on the lengths.

#include "engine/core/simd.hpp"

#include <algorithm>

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

constexpr std::int64_t kBatch = 512;  // rows, and lists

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
    Pass pass{.vectors = cut_into_vectors(count, rows)};
    if (job_.indices.data != nullptr) find_row_offsets(job_.indices, job_.table, 0, begin, rows, tiles.offsets);
    for (std::int64_t k = 0; k < job_.a_columns; k += kMostNarrow) {
      pass.depth = std::min(kMostNarrow, job_.a_columns - k);
      pass.is_first = k == 0;
      const bool is_last = k + pass.depth == job_.a_columns;
      for (std::int64_t i = 0; i < pass.depth; ++i) pass.x[i] = column_of_a(k + i, begin, end, tiles.x[i].bytes);
      for (std::int64_t m = 0; m < job_.b_columns; ++m) {
        for (std::int64_t i = 0; i < pass.depth; ++i) {
          const Plane of_lists{job_.b.at(0, k + i, m), 0, job_.b.per_list};
          pass.factors[i] = reader_.read_lists(of_lists, 1, lists_, first, count, tiles.factors[i].bytes);
        }
        const Plane out{job_.out.at(0, begin, m), 0, job_.out.down};
        pass.to = is_last ? writer_.place(out, 1, last_row_ - end, tiles.results.bytes) : Target{};
        add_products(tiles, pass);
        if (is_last) writer_.write(out, 1, rows, pass.to);
      }
    }
  }

 private:
  using Index = hwy::MakeSigned<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>, kMostVectors = 2 * kBatch / kLanes + 1;

  // Up to a vector of rows, whose lists are within a vector of the first.
  struct RowVector {
    Index row, list;
  };

  struct Tiles {
    RowTile<kBatch * sizeof(A)> x[kMostNarrow], factors[kMostNarrow], results;
    alignas(kLine) A sums[kMostVectors][kLanes];
    alignas(kLine) Index starts[kBatch + 2 * kLanes], list_of_row[kBatch + 2 * kLanes];
    std::int64_t offsets[kBatch];
    RowVector vectors[kMostVectors];
  };

  // Some columns of a, and their factors for one column of the result.
  struct Pass {
    std::int64_t vectors, depth = 0;
    bool is_first = true;
    Rows x[kMostNarrow] = {}, factors[kMostNarrow] = {};
    Target to = {};  // without data while the sums are to wait in their tile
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

  Rows column_of_a(std::int64_t k, std::int64_t begin, std::int64_t end, std::byte* tile) const {
    if (job_.indices.data != nullptr) return reader_.gather({job_.a.at(0, 0, k), 0, 0}, tiles_->offsets, 1, end - begin, tile);
    return reader_.read({job_.a.at(0, begin, k), 0, job_.a.down}, 1, end - begin, lists_.last - end, tile);
  }

  // Each vector overwrites what the last spilled.
  static HWY_NOINLINE void add_products(Tiles& tiles, const Pass& pass) {
    for (std::int64_t i = 0; i < pass.vectors; ++i) {
      const RowVector at = tiles.vectors[i];
      const Place<A, false> rows{at.row, at.row * std::int64_t{sizeof(A)}};
      const auto lists = hn::And(load_lanes<Index>(tiles.list_of_row + at.row) - splat<Index>(at.list),
                                 splat<Index>(kLanes - 1));
      auto sums = pass.is_first ? splat<A>(-A{0}) : load_lanes<A>(tiles.sums[i]);  // as 0 + -0 is 0
      for (std::int64_t k = 0; k < pass.depth; ++k) {
        const auto factors = load_until<A>(pass.factors[k].data + at.list * sizeof(A), pass.factors[k].limit);
        sums = hn::MulAdd(rows.load(pass.x[k]), shuffled<A>(factors, lists), sums);
      }
      pass.to.data != nullptr ? rows.store(sums, pass.to) : store_lanes(sums, tiles.sums[i]);
    }
  }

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
  for_each_batch_of_rows(lists, stretch, kBatch, [&](auto... batch) { product.multiply(batch...); });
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
