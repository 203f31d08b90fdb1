// jagged_take with one position per list. It needs no array of rows.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <optional>
#include <span>

#include "engine/host/copy_block.hpp"
#include "engine/host/gather_column.hpp"
#include "engine/lists/split.hpp"
#include "engine/lists/strips.hpp"
#include "ops/indexing/positions.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/indexing/host_positions.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/bytes-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kBatch = 256, kFewColumns = 4;

// Calls f(i, start, length, position) for `count` lists from `first` on. Plain arrays let the compiler use its vectors.
template <class F>
HWY_INLINE void for_each_position(const OnePerList& job, std::int64_t first, std::int64_t count, const F& f) {
  std::int64_t buffer[kBatch + 1];
  const std::int64_t* entries = plain_entries(job.lists, first, count, buffer);
  const auto each = [&](const auto& positions) HWY_ATTR {
    for (std::int64_t i = 0; i < count; ++i) f(i, entries[i], entries[i + 1] - entries[i], positions[first + i]);
  };
  if (const std::int64_t* plain = job.positions.plain()) return each(plain);
  const std::uint32_t* narrow = job.positions.plain_narrow();
  if (narrow != nullptr && !job.positions.is_unsigned) return each(reinterpret_cast<const std::int32_t*>(narrow));
  each(Entries(job.positions));
}

// How many positions are not -1, or nothing if one is outside its list.
std::optional<std::int64_t> count_present(const OnePerList& job, std::int64_t first, std::int64_t last) {
  // With one added, -1 is the least that an unsigned number can be.
  const std::uint64_t missing = job.positions.is_unsigned ? 0 : 1;
  std::int64_t outside = 0, present = 0;
  for (; first < last; first += kBatch) {
    for_each_position(job, first, std::min(kBatch, last - first),
                      [&](std::int64_t, std::int64_t, std::int64_t length, std::int64_t position) HWY_ATTR {
                        const bool is_inside = static_cast<std::uint64_t>(position) + missing <
                                               static_cast<std::uint64_t>(length) + missing;
                        outside += is_inside ? 0 : 1;
                        present += position >= 0 ? 1 : 0;
                      });
  }
  return outside == 0 ? std::optional(present) : std::nullopt;
}

// Fills all of the batch's rows, and then overwrites the few that are present.
void take_few(const OnePerList& job, const Strips& strips, std::int64_t first, std::int64_t count) {
  const ListOperand &out = job.operand[0], &values = job.operand[1];
  const int size = size_of(out.dtype);
  const Steps& across = job.columns.dim[0].stride;
  const Entries positions = job.positions;
  std::int64_t lists[kBatch], present = 0;
  for (std::int64_t list = first; list < first + count; present += positions[list++] >= 0 ? 1 : 0)
    lists[present] = list;
  std::uint64_t fill = job.fill;
  for (std::int64_t index = 0; index < strips.size(); ++index) {
    const Strip strip = strips[index];
    copy_block({out.at(strip.at[0], first, 0), across[0], out.per_list}, {reinterpret_cast<std::byte*>(&fill), 0, 0},
               strip.width, count, size);
    for (const std::int64_t list : std::span(lists, present)) {
      copy_block({out.at(strip.at[0], list, 0), across[0], 0},
                 {values.at(strip.at[1], 0, job.lists[list] + positions[list]), across[1], 0}, strip.width, 1, size);
    }
  }
}

// Row i lies offsets[i] bytes after `from`. A negative offset gives the fill.
template <class Word, int kWidth>
void gather_narrow(Plane to, Plane from, const std::int64_t* offsets, std::int64_t count, std::uint64_t fill) {
  const auto filler = static_cast<Word>(fill);
  for (std::int64_t i = 0; i < count; ++i, to.data += to.down) {
    const bool is_missing = offsets[i] < 0;
    const std::byte* row = is_missing ? reinterpret_cast<const std::byte*>(&filler) : from.data + offsets[i];
    const std::int64_t across = is_missing ? 0 : from.across;
    for (int c = 0; c < kWidth; ++c) std::memcpy(to.data + c * to.across, row + c * across, sizeof(Word));
  }
}

void take_batch(const OnePerList& job, const Strips& strips, std::int64_t first, std::int64_t count) {
  const ListOperand &out = job.operand[0], &values = job.operand[1];
  const int size = size_of(out.dtype);
  const Steps& across = job.columns.dim[0].stride;
  std::int64_t offsets[kBatch];
  for_each_position(
      job, first, count,
      [&, per_row = values.per_row](std::int64_t i, std::int64_t start, std::int64_t, std::int64_t position) HWY_ATTR {
        // A missing row has -1, which the OR gives without a branch.
        offsets[i] = ((start + position) * per_row) | (position < 0 ? -1 : 0);
      });
  for (std::int64_t index = 0; index < strips.size(); ++index) {
    const Strip strip = strips[index];
    std::byte* to = out.at(strip.at[0], first, 0);
    std::byte* from = values.data + strip.at[1];
    if (strip.width > 1 && strip.width <= kFewColumns) {
      const auto gather = with_word(size, [&]<class Word>(Word) {
        return std::array{&gather_narrow<Word, 2>, &gather_narrow<Word, 3>, &gather_narrow<Word, 4>}[strip.width - 2];
      });
      gather({to, across[0], out.per_list}, {from, across[1], 0}, offsets, count, job.fill);
      continue;
    }
    if (strip.width == 1 || across[0] != size) {
      for (std::int64_t c = 0; c < strip.width; ++c)
        gather_column<true>(to + c * across[0], out.per_list, from + c * across[1], offsets, count, size, job.fill);
      continue;
    }
    std::uint64_t fill = job.fill;
    for (std::int64_t i = 0, next = 0; i < count; i = next) {
      // One row, or a run of missing ones.
      for (next = i + 1; next < count && offsets[i] < 0 && offsets[next] < 0;) ++next;
      if (next + 8 < count) __builtin_prefetch(from + std::max<std::int64_t>(offsets[next + 8], 0));
      if (offsets[i] >= 0 && across[1] == size) {
        move_bytes<kCopy>(to + i * out.per_list, from + offsets[i], strip.width * size);
        continue;
      }
      const Plane source =
          offsets[i] < 0 ? Plane{reinterpret_cast<std::byte*>(&fill), 0, 0} : Plane{from + offsets[i], across[1], 0};
      copy_block({to + i * out.per_list, size, out.per_list}, source, strip.width, next - i, size);
    }
  }
}

}  // namespace

bool host_take_one_per_list(Exec exec, const OnePerList& job) {
  std::atomic<bool> all_inside = true;
  std::atomic<std::int64_t> present = 0;
  for_each_chunk(exec, job.name, job.lists.size, 24, [&](std::int64_t first, std::int64_t last) {
    const auto found = count_present(job, first, last);
    if (!found) all_inside = false;
    present += found.value_or(0);
  });
  if (!all_inside) return false;
  if (job.columns.size == 0) return true;
  const Strips strips(job.columns, job.columns.dim[0].extent);
  const auto take = present < job.lists.size / 8 && job.columns.size > kFewColumns ? &take_few : &take_batch;
  const std::int64_t cost = 64 + 4 * job.columns.size * size_of(job.operand[0].dtype);
  for_each_chunk(exec, job.name, job.lists.size, cost, [&](std::int64_t first, std::int64_t last) {
    for (; first < last; first += kBatch) take(job, strips, first, std::min(kBatch, last - first));
  });
  return true;
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

bool host_take_one_per_list(Exec exec, const OnePerList& job) {
  return SERRATE_DISPATCH(host_take_one_per_list)(exec, job);
}

}  // namespace serrate::detail
#endif
