// Jagged times dense, with a row in each lane. A shuffle gives each lane the factor of its own list, so nothing
// branches on the lengths. Columns that are not contiguous pass through tiles.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <optional>

#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_along_rows.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/stack-inl.hpp"
#include "engine/walk/host_batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatch = 512;  // rows, and lists

template <class A>
class AlongRows {
 public:
  AlongRows(const Product& job, const Stretch& stretch)
      : job_(job), last_row_(stretch.end), in_(kDTypeOf<A>, job.dtype), out_(job.out_dtype, kDTypeOf<A>) {
    const std::int64_t widest = std::max(job.a_columns, job.b_columns);
    const bool has_packed_results =
        job.out_dtype == kDTypeOf<A> && job.out.across == sizeof(A) && job.out.down == job.b_columns * job.out.across;
    if (has_narrow_rows() && has_packed_results && job.b_columns > 1 && job.b.across == sizeof(A) && widest <= kLanes)
      stack_.emplace(job.b_columns, widest);
  }

  // Rows [begin, end), which are of `count` lists.
  void multiply(std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) const {
    const std::int64_t rows = end - begin;
    find_starts_within(job_.lists, first, count, begin, end, tiles_->starts);
    tiles_->shares_vectors = count * kLanes > rows;
    const bool by_list = !tiles_->shares_vectors && job_.a_columns <= 4;
    if (by_list && stack_ && end + kLanes <= last_row_)
      return kByStack[job_.a_columns - 2](job_, *stack_, tiles_->starts, first, count, begin);
    const std::int64_t units = by_list ? count : cut_into_vectors(count, rows);
    const Plane out{job_.out.at(0, begin, 0), job_.out.down, job_.out.across};
    const bool is_direct = job_.out_dtype == kDTypeOf<A> && out.across == sizeof(A) && end + kLanes <= last_row_;
    const Plane results = is_direct ? out : tile_of(tiles_->results[0], kPitch);
    for (std::int64_t k = 0; k < job_.a_columns; k += kMostNarrow) {
      const std::int64_t depth = std::min(kMostNarrow, job_.a_columns - k);
      const bool is_interleaved = has_narrow_rows() && end + kLanes <= job_.lists.last;
      const Plane x = is_interleaved ? Plane{job_.a.at(0, begin, 0), 0, 0} : columns_of_a(k, depth, begin, end);
      const auto add = by_list ? kByList[is_interleaved ? 1 : 0][depth - 1] : kAdders[is_interleaved ? depth - 1 : 0];
      for (std::int64_t m = 0; m < job_.b_columns; ++m) {
        const Plane given{job_.b.at(first, k, m), job_.b.per_list, job_.b.down};
        const Plane factors =
            readable(given, count, depth, first + count + kLanes <= job_.lists.size, tiles_->factors[0]);
        A* to = k + depth < job_.a_columns ? nullptr : reinterpret_cast<A*>(results.data + m * results.down);
        add(*tiles_, {.x = x, .factors = factors, .depth = depth, .units = units, .is_first = k == 0, .to = to});
      }
    }
    if (!is_direct) out_(out, results, rows, job_.b_columns);
  }

 private:
  using Index = hwy::MakeSigned<A>;
  static constexpr std::int64_t kLanes = kLanesOf<A>, kPitch = kBatch + 2 * kLanes;
  static constexpr std::int64_t kMostVectors = 2 * kBatch / kLanes + 1;

  // Up to a vector of rows, whose lists are within a vector of the first.
  struct RowVector {
    Index row, list;
  };

  struct Tiles {
    alignas(kLine) A x[kMostNarrow][kPitch], factors[kMostNarrow][kPitch], results[kMostNarrow][kPitch];
    alignas(kLine) A sums[kMostVectors][kLanes];
    alignas(kLine) Index starts[kPitch], list_of_row[kPitch];
    alignas(kLine) std::byte looked_up[kBatch * kMostNarrow * sizeof(A)];
    RowVector vectors[kMostVectors];
    bool shares_vectors;  // between lists
  };

  std::int64_t cut_into_vectors(std::int64_t count, std::int64_t rows) const {
    Tiles& tiles = *tiles_;
    const Index* list_of_row = tiles.list_of_row;
    std::int64_t vectors = 0;
    if (!tiles.shares_vectors) {
      for (Index list = 0; list < count; ++list) {
        for (Index row = tiles.starts[list], last = tiles.starts[list + 1]; row < last; row += kLanes)
          tiles.vectors[vectors++] = {.row = row, .list = list};
      }
      return vectors;
    }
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

  bool has_narrow_rows() const {
    return job_.dtype == kDTypeOf<A> && job_.indices.data == nullptr && job_.a_columns >= 2 && job_.a_columns <= 4 &&
           job_.a.across == sizeof(A) && job_.a.down == job_.a_columns * job_.a.across;
  }

  // Lines of `length` contiguous elements A, past which a vector may be read.
  Plane readable(Plane given, std::int64_t length, std::int64_t lines, bool has_more, A* tile) const {
    if (job_.dtype == kDTypeOf<A> && given.across == sizeof(A) && has_more) return given;
    in_(tile_of(tile, kPitch), given, length, lines);
    return tile_of(tile, kPitch);
  }

  Plane columns_of_a(std::int64_t k, std::int64_t depth, std::int64_t begin, std::int64_t end) const {
    if (job_.indices.data == nullptr) {
      const Plane given{job_.a.at(0, begin, k), job_.a.down, job_.a.across};
      return readable(given, end - begin, depth, end + kLanes <= job_.lists.last, tiles_->x[0]);
    }
    // In the order of the table's memory.
    const int size = size_of(job_.dtype);
    const bool by_rows = job_.a.across == size;
    const bool is_final = !by_rows && job_.dtype == kDTypeOf<A>;
    const Plane rows =
        is_final ? transposed(tile_of(tiles_->x[0], kPitch))
                 : Plane{tiles_->looked_up, by_rows ? size : kBatch * size, by_rows ? depth * size : size, true};
    gather_rows(rows, {job_.a.at(0, 0, k), job_.a.across, 0}, depth, size, job_.indices, begin, end - begin,
                job_.table);
    return readable(transposed(rows), end - begin, depth, is_final, tiles_->x[0]);
  }

  // Some columns of a, and their factors for one column of the result.
  struct Pass {
    Plane x, factors;
    std::int64_t depth;
    std::int64_t units;  // that the kernel loops over
    bool is_first;
    A* to;  // null while the sums are to wait in their tile
  };

  // With a kWidth, x is rows of that width that lie end to end. Each vector overwrites what the last spilled.
  template <int kWidth>
  static void add_products(Tiles& tiles, const Pass pass) {
    const hn::ScalableTag<A> tag;
    const bool shares_vectors = tiles.shares_vectors;
    for (std::int64_t i = 0; i < pass.units; ++i) {
      const RowVector at = tiles.vectors[i];
      const auto lists = shares_vectors ? hn::Sub(load_lanes<Index>(tiles.list_of_row + at.row), splat<Index>(at.list))
                                        : splat<Index>(0);
      const auto places = hn::IndicesFromVec(tag, hn::And(lists, splat<Index>(kLanes - 1)));
      auto sums = pass.is_first ? splat<A>(-A{0}) : load_lanes<A>(tiles.sums[i]);  // as 0 + -0 is 0
      const std::byte* factor = pass.factors.data + at.list * sizeof(A);
      const auto add = [&](VectorOf<A> column) HWY_ATTR {
        const auto factors = shares_vectors ? hn::TableLookupLanes(load_bytes(tag, factor), places)
                                            : splat<A>(*reinterpret_cast<const A*>(factor));
        sums = hn::MulAdd(column, factors, sums);
        factor += pass.factors.down;
      };
      if constexpr (kWidth > 0) {
        const A* rows = reinterpret_cast<const A*>(pass.x.data) + at.row * kWidth;
        fetch_later_lines<kWidth * kVector>(rows);
        VectorOf<A> columns[4];
        load_interleaved<kWidth>(tag, rows, columns);
        for (int k = 0; k < kWidth; ++k) add(columns[k]);
      } else {
        const std::byte* element = pass.x.data + at.row * sizeof(A);
        _Pragma("GCC unroll 2") for (std::int64_t k = 0; k < pass.depth; ++k, element += pass.x.down)
            add(load_bytes(tag, element));
      }
      store_lanes(sums, pass.to != nullptr ? pass.to + at.row : tiles.sums[i]);
    }
  }

  // The same sums for long lists of few columns, whose factors stay in registers.
  template <int kDepth, bool kInterleaved>
  static void multiply_lists(Tiles& tiles, const Pass pass) {
    const hn::ScalableTag<A> tag;
    for (std::int64_t list = 0; list < pass.units; ++list) {
      VectorOf<A> factors[kDepth], columns[4];
      for (int k = 0; k < kDepth; ++k)
        factors[k] = splat<A>(reinterpret_cast<const A*>(pass.factors.data + k * pass.factors.down)[list]);
      for (std::int64_t row = tiles.starts[list], last = tiles.starts[list + 1]; row < last; row += kLanes) {
        if constexpr (kInterleaved) {
          const A* rows = reinterpret_cast<const A*>(pass.x.data) + row * kDepth;
          fetch_later_lines<kDepth * kVector>(rows);
          load_interleaved<kDepth>(tag, rows, columns);
        } else {
          for (int k = 0; k < kDepth; ++k) {
            const std::byte* column = pass.x.data + row * sizeof(A) + k * pass.x.down;
            fetch_later_lines<kVector>(column);
            columns[k] = load_bytes(tag, column);
          }
        }
        auto sums = hn::Mul(columns[0], factors[0]);
        for (int k = 1; k < kDepth; ++k) sums = hn::MulAdd(columns[k], factors[k], sums);
        fetch_later_lines<kVector>(pass.to + row);
        store_lanes(sums, pass.to + row);
      }
    }
  }

  // The same again for packed narrow results. A vector holds a stack of whole rows, so nothing is transposed.
  template <int kDepth>
  static void multiply_stacks(const Product& job, const Stack<A>& stack, const Index* starts, std::int64_t first,
                              std::int64_t count, std::int64_t begin) {
    reach(Branch::product_of_stacks);
    const auto* x = reinterpret_cast<const A*>(job.a.at(0, begin, 0));
    auto* out = reinterpret_cast<A*>(job.out.at(0, begin, 0));
    const std::int64_t width = stack.width, height = stack.rows;
    VectorOf<Index> column[kDepth];
    for (int k = 0; k < kDepth; ++k)
      column[k] = hn::Add(hn::Mul(stack.row_of_lanes(), splat<Index>(kDepth)), splat<Index>(k));
    for (std::int64_t list = 0; list < count; ++list) {
      VectorOf<A> factors[kDepth];
      for (int k = 0; k < kDepth; ++k)
        factors[k] = stack.repeated(load_first<A>(reinterpret_cast<const A*>(job.b.at(first + list, k, 0)), width));
      for (std::int64_t row = starts[list], last = starts[list + 1]; row < last; row += height) {
        fetch_later_lines<kVector>(x + row * kDepth);
        const auto rows = load_lanes<A>(x + row * kDepth);
        auto sums = hn::Mul(shuffled<A>(rows, column[0]), factors[0]);
        for (int k = 1; k < kDepth; ++k) sums = hn::MulAdd(shuffled<A>(rows, column[k]), factors[k], sums);
        store_lanes(sums, out + row * width);
      }
    }
  }

  static constexpr decltype(&multiply_stacks<2>) kByStack[] = {&multiply_stacks<2>, &multiply_stacks<3>,
                                                               &multiply_stacks<4>};
  using Kernel = void (*)(Tiles&, Pass);
  static constexpr Kernel kAdders[] = {&add_products<0>, &add_products<2>, &add_products<3>, &add_products<4>};
  static constexpr Kernel kByList[2][4] = {
      {&multiply_lists<1, false>, &multiply_lists<2, false>, &multiply_lists<3, false>, &multiply_lists<4, false>},
      {nullptr, &multiply_lists<2, true>, &multiply_lists<3, true>, &multiply_lists<4, true>}};

  const Product& job_;
  std::int64_t last_row_;  // that this thread writes
  Converter in_, out_;
  std::optional<Stack<A>> stack_;  // of the results, where the operands allow it
  Workspace<Tiles> tiles_;
};

template <class A>
void multiply_stretch(const Product& job, const Stretch& stretch) {
  const AlongRows<A> product(job, stretch);
  for_each_batch_and_tail(job.lists, stretch, kBatch, kLanesOf<A>, [&](auto... batch) { product.multiply(batch...); });
}

}  // namespace

void host_times_along_rows(Exec exec, const Product& job) {
  reach(Branch::product_along_rows);
  const auto multiply = job.dtype == DType::f64 ? &multiply_stretch<double> : &multiply_stretch<float>;
  const std::int64_t cost = 16 + job.a_columns * (4 * job.b_columns + (job.indices.data != nullptr ? 16 : 4));
  for_each_stretch(exec, job.name, job.lists, 1, cost,
                   [&](std::int64_t, const Stretch& stretch) { multiply(job, stretch); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_times_along_rows(Exec exec, const Product& job) { SERRATE_DISPATCH(host_times_along_rows)(exec, job); }

}  // namespace serrate::detail
#endif
