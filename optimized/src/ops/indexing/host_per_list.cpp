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
    map_lines(lists, per_list, to,
              [=](std::int64_t at, V b) HWY_ATTR { return formula(load_lanes<A>(values + at), b); });
  };
  if (op == Binary::add) return apply([](V a, V b) HWY_ATTR { return hn::Add(a, b); });
  if (op == Binary::sub) return apply([](V a, V b) HWY_ATTR { return hn::Sub(a, b); });
  if (op == Binary::mul) return apply([](V a, V b) HWY_ATTR { return hn::Mul(a, b); });
  if constexpr (std::is_floating_point_v<A>) apply([](V a, V b) HWY_ATTR { return hn::Div(a, b); });
}

template <class A>
void combine_stretch(const PerListJob& job, const Strip& strip, const Stretch& stretch) {
  const DType dtype = job.operand[0].dtype;
  const Converter read(kDTypeOf<A>, dtype), write(dtype, kDTypeOf<A>);
  const std::int64_t width = strip.width;
  const Stack<A> stack(width);
  const Workspace<Tiles<A>> tiles;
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
    const A* values = as_tile(rows_in(job, 1, strip, 0, begin), end - begin, stretch.end - end, tiles->values);
    // In place, what spills would land on rows that are still to be read.
    const bool updates = job.operand[0].data == job.operand[1].data;
    const Plane out = rows_in(job, 0, strip, 0, begin);
    const bool is_direct = can_be_tile<A>(dtype, out, width, updates ? 0 : stretch.end - end);
    combine_lines<A>(job.op, {tiles->starts, count, width, &stack}, values, per_list,
                     is_direct ? reinterpret_cast<A*>(out.data) : tiles->results);
    if (!is_direct) write(out, tile_of(tiles->results, width), width, end - begin);
  };
  for_each_batch_of_rows(job.lists, stretch, Tiles<A>::kElements / width, combine_batch);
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
