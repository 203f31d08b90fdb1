#include "engine/core/simd.hpp"

#include "engine/host/converter.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/kept.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/lists/split.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/host/numbering.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/batch-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

// Lists this long on average write a strided output themselves, which saves the copy from a tile.
constexpr std::int64_t kRowsOfLongLists = 16;

template <class Number>
void number_strided(std::byte* out, std::int64_t stride, std::int64_t rows, Number first, Number step) {
  using Wrapping = std::make_unsigned_t<Number>;
#pragma GCC unroll 2
  for (auto number = static_cast<Wrapping>(first); rows > 0; --rows, out += stride, number += step)
    std::memcpy(out, &number, sizeof(number));
}

// Numbers wrap, so a uint32 may stand in an int32. `numbers`, if not null, has each list's number for its base.
template <class Number>
void number_stretch(const Numbering& shared, const std::int64_t* numbers, const Stretch& stretch) {
  constexpr std::int64_t kBatch = 1024, kLanes = kLanesOf<Number>;
  const Numbering job = shared;  // a copy stays in registers across the stores
  const Workspace<Number[2][kBatch + 2 * kLanes]> workspace;
  Number* starts = (*workspace)[0];
  Number* tile = (*workspace)[1];
  const auto step = static_cast<Number>(job.per_position);
  for_each_batch_of_rows(
      job.lists, stretch, {kBatch, job.out.per_row == sizeof(Number) ? kBatch : kBatch / 4},
      [&](std::int64_t first, std::int64_t count, std::int64_t begin, std::int64_t end) HWY_ATTR {
        find_starts(job.lists, first, count, begin, end, starts);
        std::byte* out = job.out.at(0, 0, begin);
        const bool is_direct = job.out.per_row == sizeof(Number) && end + kLanes <= stretch.end;
        Number* to = is_direct ? reinterpret_cast<Number*>(out) : tile;
        const auto base = [&](std::int64_t i)
                              HWY_ATTR { return job.base(numbers != nullptr ? numbers[first + i] : first + i); };
        // The batch may begin inside its first list.
        const std::int64_t first_number = base(0) + job.per_position * (begin - job.lists[first]);
        if (job.out.per_row != sizeof(Number) && end - begin >= kRowsOfLongLists * count) {
          for (std::int64_t i = 0; i < count; ++i)
            number_strided(out + starts[i] * job.out.per_row, job.out.per_row, starts[i + 1] - starts[i],
                           static_cast<Number>(i == 0 ? first_number : base(i)), step);
          return;
        }
        number_lists(to, starts, 1, step, [=](std::int64_t) HWY_ATTR { return first_number; });
        if (numbers == nullptr && job.bases.data == nullptr) {
          number_lists(to, starts + 1, count - 1, step,
                       [second = base(1), by = job.per_list](std::int64_t i) HWY_ATTR { return second + by * i; });
        } else {
          number_lists(to, starts + 1, count - 1, step, [&](std::int64_t i) HWY_ATTR { return base(i + 1); });
        }
        if (!is_direct) copy_block({out, job.out.per_row, 0}, tile_of(tile, 0), end - begin, 1, sizeof(Number));
      });
}

template <class Number, bool kLengths>
void subtract_entries(const Lists& lists, std::int64_t first, std::int64_t last, Number* __restrict out) {
  constexpr std::int64_t kBatch = 1024;
  std::int64_t buffer[kBatch + 1];
  for (const std::int64_t origin = lists.first; first < last; first += kBatch) {
    const std::int64_t count = std::min(kBatch, last - first);
    const std::int64_t* entries = plain_entries(lists, first, count, buffer);
    for (std::int64_t i = 0; i < count; ++i)
      out[first + i] = static_cast<Number>(entries[i + 1] - (kLengths ? entries[i] : origin));
  }
}

}  // namespace

void host_number_lists(Exec exec, const char* op, const Lists& lists, PerList what, const ListOperand& out) {
  for_each_chunk(exec, op, lists.size, 16, [&](std::int64_t first, std::int64_t last) {
    if (what == PerList::ends)
      return subtract_entries<std::int64_t, false>(lists, first, last, reinterpret_cast<std::int64_t*>(out.data));
    if (size_of(out.dtype) == 4)
      return subtract_entries<std::int32_t, true>(lists, first, last, reinterpret_cast<std::int32_t*>(out.data));
    subtract_entries<std::int64_t, true>(lists, first, last, reinterpret_cast<std::int64_t*>(out.data));
  });
}

void host_number_rows(Exec exec, const Numbering& given) {
  Numbering job = given;
  const KeptLists kept(exec, job.name, given.lists);
  job.lists = static_cast<const Lists&>(kept);
  const auto number = size_of(job.out.dtype) == 4 ? &number_stretch<std::int32_t> : &number_stretch<std::int64_t>;
  for_each_stretch(exec, job.name, job.lists, 1, 16,
                   [&](std::int64_t, const Stretch& part) { number(job, kept.numbers, part); });
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

void host_number_rows(Exec exec, const Numbering& job) { SERRATE_DISPATCH(host_number_rows)(exec, job); }

void host_number_lists(Exec exec, const char* op, const Lists& lists, PerList what, const ListOperand& out) {
  SERRATE_DISPATCH(host_number_lists)(exec, op, lists, what, out);
}

}  // namespace serrate::detail
#endif
