// Arithmetic with one value or row per list. Operands that are not packed in the type of the lanes pass through tiles.

#include "engine/core/simd.hpp"

#include <type_traits>

#include "engine/simd/stream.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/indexing/per_list.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexing/host_per_list.cpp"
#include <hwy/foreach_target.h>

#include "engine/walk/host_batch-inl.hpp"
#include "engine/walk/host_lines-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kWidestStrip = 512;

template <class A>
struct Tiles {
  static constexpr std::int64_t kElements = (16 << 10) / sizeof(A), kSpill = 5 * kLanesOf<A>;

  alignas(kLine) A values[kElements + kSpill], per_list[kElements + kSpill], results[kElements + kSpill];
  alignas(kLine) std::int32_t starts[kElements + 2 * kLanesOf<std::int32_t>];
};

template <class A>
HWY_NOINLINE void combine_lines(Binary op, TileLists<A> lists, const A* values, const A* per_list, A* to) {
  using V = VectorOf<A>;
  const auto apply = [&](auto formula) HWY_ATTR {
    map_lines(lists, per_list, to, [=](std::int64_t at, V b) HWY_ATTR {
      fetch_later_lines<kVector>(values + at);
      fetch_later_lines<kVector>(to + at);
      return formula(load_lanes<A>(values + at), b);
    });
  };
  if (op == Binary::add) return apply([](V a, V b) HWY_ATTR { return hn::Add(a, b); });
  if (op == Binary::sub) return apply([](V a, V b) HWY_ATTR { return hn::Sub(a, b); });
  if (op == Binary::mul) return apply([](V a, V b) HWY_ATTR { return hn::Mul(a, b); });
  if constexpr (std::is_floating_point_v<A>) apply([](V a, V b) HWY_ATTR { return hn::Div(a, b); });
}

// The product of a number for each row and a row for each list, as in the gradients.
template <class A>
HWY_NOINLINE void multiply_out(TileLists<A> lists, const A* per_row, const A* per_list, A* to) {
  const Stack<A> stack = *lists.stack;
  const auto width = static_cast<std::int32_t>(lists.width);
  for (std::int64_t list = 0; list < lists.count; ++list, per_list += width) {
    const A* factor = per_row + lists.starts[list] / width;
    A* const end = to + lists.starts[list + 1];
    if (lists.is_wide()) {
      for (A* row = to + lists.starts[list]; row < end; row += width, ++factor) {
        const auto by = splat<A>(*factor);
        for (std::int64_t c = 0; c < width; c += kLanesOf<A>) {
          fetch_later_lines<kVector>(row + c);
          store_lanes(hn::Mul(by, load_lanes<A>(per_list + c)), row + c);
        }
      }
      continue;
    }
    const auto rows = stack.repeated(load_lanes<A>(per_list));
    for (A* at = to + lists.starts[list]; at < end; at += stack.step, factor += stack.rows) {
      fetch_later_lines<kVector>(at);
      store_lanes(hn::Mul(shuffled<A>(load_lanes<A>(factor), stack.row_of_lanes()), rows), at);
    }
  }
}

template <class A>
void combine_stretch(const PerListJob& job, const Strip& strip, const Stretch& stretch) {
  const DType dtype = job.operand[0].dtype;
  const Converter read(kDTypeOf<A>, dtype), write(dtype, kDTypeOf<A>);
  const std::int64_t width = strip.width;
  const Stack<A> stack(width);
  const Workspace<Tiles<A>> tiles;
  const bool is_large = should_stream(job.lists.total() * job.columns.size, 2 * size_of(dtype));
  const bool multiplies_out = job.op == Binary::mul && width > 1 && job.columns.dim[0].stride[1] == 0;
  const auto combine_batch = [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) {
    find_starts(job.lists, first, count, begin, tiles->starts, static_cast<std::int32_t>(width));
    tiles->starts[0] = 0;
    tiles->starts[count] = static_cast<std::int32_t>((end - begin) * width);
    const auto as_tile = [&](Plane rows, std::int64_t height, std::int64_t rows_after, A* tile) {
      if (can_be_tile<A>(dtype, rows, width, rows_after)) return reinterpret_cast<A*>(rows.data);
      read(tile_of(tile, width), rows, width, height);
      return tile;
    };
    Plane of_lists = rows_in(job, 2, strip, first, 0);
    of_lists.down = job.operand[2].per_list;
    const A* per_list = as_tile(of_lists, count, job.lists.size - (first + count), tiles->per_list);
    // In place, what spills would land on rows that are still to be read.
    const bool updates = job.operand[0].data == job.operand[1].data;
    const Plane out = rows_in(job, 0, strip, 0, begin);
    const bool is_tile = can_be_tile<A>(dtype, out, width, updates ? 0 : stretch.end - end);
    const bool streams = is_tile && is_large && !updates, is_direct = is_tile && !streams;
    A* const results = is_direct ? reinterpret_cast<A*>(out.data) : tiles->results;
    const TileLists<A> lists{tiles->starts, count, width, &stack};
    const Plane values = rows_in(job, 1, strip, 0, begin);
    if (multiplies_out) {
      reach(Branch::rows_multiplied_out);
      read(tile_of(tiles->values, 1), values, 1, end - begin);
      multiply_out(lists, tiles->values, per_list, results);
    } else {
      combine_lines(job.op, lists, as_tile(values, end - begin, stretch.end - end, tiles->values), per_list, results);
    }
    const Plane tile = tile_of(tiles->results, width);
    if (streams) {
      move_bytes<kCopy>(out.data, tile.data, (end - begin) * tile.down, true);
    } else if (!is_direct) {
      write(out, tile, width, end - begin);
    }
  };
  // Reading and streaming take turns. They overlap only if a batch is not much longer than what is fetched ahead.
  const std::int64_t elements = is_large && !multiplies_out ? 2 * kFetchedAhead / sizeof(A) : Tiles<A>::kElements;
  for_each_batch_and_tail(job.lists, stretch, std::max<std::int64_t>(elements / width, 1), ShortLists<A>::kSpan,
                          combine_batch);
  finish_stream(is_large);
}

}  // namespace

void host_per_list(Exec exec, const PerListJob& job) {
  const bool across = job.columns.size > 1 && job.columns.dim[0].stride[0] < job.operand[0].per_row;
  const Strips strips(job.columns, across ? kWidestStrip : 1);
  const DType dtype = job.operand[0].dtype;
  const auto run = with_Arithmetic(dtype, []<class T>(T) { return &combine_stretch<Computed<T>>; });
  for_each_stretch(exec, job.name, job.lists, strips.size(), 2 * strips.width() * size_of(computed(dtype)),
                   [&](std::int64_t index, const Stretch& stretch) { run(job, strips[index], stretch); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_per_list(Exec exec, const PerListJob& job) { SERRATE_DISPATCH(host_per_list)(exec, job); }

}  // namespace serrate::detail
#endif
