#include "engine/core/simd.hpp"

#include "engine/host/converter.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/split.hpp"
#include "ops/products/products.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/products/host_dot.cpp"
#include <hwy/foreach_target.h>

#include "ops/products/host_dot-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class T>
void dot_stretch(const Product& job, const KeptLists& lists, const Stretch& stretch) {
  const Converter write(job.out_dtype, computed(job.dtype));
  const Workspace<DotTiles<Computed<T>>> tiles;
  for_each_batch_of_rows(lists, stretch, {kBatchRows, kBatchRows},
                         [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) {
                           dot_batch<T>(job, lists, first, count, begin, end, *tiles);
                           write({job.out.at(0, begin, 0), 0, job.out.down}, tile_of(tiles->sums, 1), 1, end - begin);
                         });
}

}  // namespace

void host_dot(Exec exec, const Product& job) {
  const auto run = with_Floating(job.dtype, []<class T>(T) { return &dot_stretch<T>; });
  const KeptLists lists(exec, job.name, job.lists);
  for_each_stretch(exec, job.name, lists, 1, 32 + 4 * job.a_columns,
                   [&](std::int64_t, const Stretch& stretch) { run(job, lists, stretch); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_dot(Exec exec, const Product& job) { SERRATE_DISPATCH(host_dot)(exec, job); }

}  // namespace serrate::detail
#endif
