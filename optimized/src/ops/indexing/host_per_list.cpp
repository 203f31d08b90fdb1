// Arithmetic with one value or row per list, and the broadcast of one.

#include "engine/core/simd.hpp"

#include <optional>
#include <type_traits>

#include "engine/host/workspace.hpp"
#include "engine/lists/split.hpp"
#include "ops/indexing/per_list.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexing/host_per_list.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/map_batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kWidestStrip = 512, kBatchBytes = 16 << 10;

template <class A>
void combine_batch(std::optional<Binary> op, const Batch<A>& batch, const Rows& x, const Rows& per_list,
                   const Target& to) {
  using V = VectorOf<A>;
  const auto map = [&](auto f) { map_batch(batch, per_list, to, f); };
  if (!op) return map([](auto /*site*/, V b) HWY_ATTR { return b; });
  if (op == Binary::add) return map([x](auto site, V b) HWY_ATTR { return site.load(x) + b; });
  if (op == Binary::sub) return map([x](auto site, V b) HWY_ATTR { return site.load(x) - b; });
  if (op == Binary::mul) return map([x](auto site, V b) HWY_ATTR { return site.load(x) * b; });
  if constexpr (std::is_floating_point_v<A>) map([x](auto site, V b) HWY_ATTR { return site.load(x) / b; });
}

template <class A>
void combine_stretch(const PerListJob& job, const KeptLists& lists, const Strip& strip, const Stretch& stretch) {
  struct Tiles {
    RowTile<kBatchBytes> values, per_list, results;
    typename Batch<A>::Starts starts;
  };
  const Workspace<Tiles> tiles;
  const DType dtype = job.operand[0].dtype;
  const std::int64_t width = strip.width;
  // In place, what spills would land on rows that are still to be read.
  const bool updates = job.operand[0].data == job.operand[1].data;
  // A line that a batch fills only in part would hold up the streaming stores.
  const bool streams = !updates && width * size_of(dtype) % kLine == 0 &&
                       should_stream(lists.total() * job.columns.size, (job.op ? 2 : 1) * size_of(dtype));
  const Reader reader(kDTypeOf<A>, dtype, kLanesOf<A>);
  const Writer writer(kDTypeOf<A>, dtype, kLanesOf<A>, streams);
  const Stack<A> stack(width);
  const auto combine = [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) {
    const Batch<A> batch(lists, first, count, begin, end, width, stack, tiles->starts);
    const std::int64_t more = stretch.end - end;
    const Plane out = rows_in(job, 0, strip, begin);
    const Target to =
        updates ? tiles->results.target(batch.pitch()) : writer.place(out, width, more, tiles->results.bytes);
    const Rows x =
        job.op ? reader.read(rows_in(job, 1, strip, begin), width, end - begin, more, tiles->values.bytes) : Rows{};
    combine_batch(job.op, batch, x,
                  reader.read_lists(lists_in(job, 2, strip), width, lists, first, count, tiles->per_list.bytes), to);
    writer.write(out, width, end - begin, to);
  };
  // Reading and streaming take turns. They overlap only if a batch is not much longer than what is fetched ahead.
  const std::int64_t fitting = (streams ? 2 * kFetchedAhead : kBatchBytes) / (width * std::int64_t{sizeof(A)});
  const bool needs_no_tile = width > kLanesOf<A> && !updates && !streams &&
                             (!job.op || reader.stay_in_place(rows_in(job, 1, strip, 0), width)) &&
                             writer.stay_in_place(rows_in(job, 0, strip, 0), width);
  const BatchLimits most{std::min(fitting, Batch<A>::kMostLists), needs_no_tile ? Batch<A>::kMostLists : fitting};
  for_each_batch_and_tail(lists, stretch, most, writer.rows_of_a_spill(width), combine);
  finish_stream(streams);
}

}  // namespace

void host_per_list(Exec exec, const PerListJob& job) {
  const Strips strips(job.columns, takes_columns_together(job, 0) ? kWidestStrip : 1);
  const KeptLists lists(exec, job.name, job.lists);
  const DType dtype = computed(job.operand[0].dtype);
  const auto run = with_lanes(dtype, []<class A>(A) { return &combine_stretch<A>; });
  for_each_stretch(exec, job.name, lists, strips.size(), 2 * strips.width() * size_of(dtype),
                   [&](std::int64_t index, const Stretch& stretch) { run(job, lists, strips[index], stretch); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_per_list(Exec exec, const PerListJob& job) { SERRATE_DISPATCH(host_per_list)(exec, job); }

}  // namespace serrate::detail
#endif
