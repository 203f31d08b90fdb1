// Stores whole vectors of numbers, and later lists overwrite what spills.

#include "engine/core/simd.hpp"

#include <algorithm>

#include "engine/simd/converter.hpp"
#include "engine/walk/host_walk.hpp"
#include "engine/walk/numbering.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/walk/host_numbering.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

using Number = std::int64_t;
constexpr std::int64_t kLanes = kLanesOf<Number>;

void number_stretch(const Numbering& shared, const Stretch& stretch) {
  constexpr std::int64_t kRows = 1024;
  constexpr std::int64_t kAtOnce = 8;
  const Numbering job = shared;  // a copy stays in registers across the stores
  const Converter write(job.out.dtype, DType::i64);
  const auto steps = hn::IfThenElseZero(hn::Ne(splat<Number>(job.per_position), splat<Number>(0)),
                                        hn::Iota(hn::ScalableTag<Number>(), 0));
  alignas(kLine) Number tile[kRows + kAtOnce];
  std::int64_t list = stretch.first_with_rows();
  for (std::int64_t begin = stretch.begin; begin < stretch.end; begin += kRows) {
    const std::int64_t end = std::min(begin + kRows, stretch.end);
    for (std::int64_t row = begin;; ++list) {
      const std::int64_t stop = std::min(job.lists[list + 1], end);
      auto numbers = hn::Add(steps, splat<Number>(job.base(list) + job.per_position * (row - job.lists[list])));
      do {
        prefetch(job.out.data, row * job.out.per_row);
        for (std::int64_t i = 0; i < kAtOnce; i += kLanes) {
          store_lanes(numbers, tile + (row - begin) + i);
          numbers = hn::Add(numbers, splat<Number>(job.per_position * kLanes));
        }
      } while ((row += kAtOnce) < stop);
      if ((row = std::max(stop, begin)) == end) break;
    }
    write({job.out.at(0, 0, begin), 0, job.out.per_row}, tile_of(tile, 1), 1, end - begin);
  }
}

}  // namespace

void host_number_rows(Exec exec, const Numbering& job) {
  for_each_stretch(exec, job.name, job.lists, 1, 16,
                   [&](std::int64_t, const Stretch& part) { number_stretch(job, part); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_number_rows(Exec exec, const Numbering& job) { SERRATE_DISPATCH(host_number_rows)(exec, job); }

}  // namespace serrate::detail
#endif
