// Offsets from runs of equal keys. Each row after the first has a bit that says whether it starts one.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <mutex>

#include "engine/core/chunks.hpp"
#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/offsets/levels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/offsets/host_runs.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/row_bits-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class Key>
void mark_starts(const Tensor& keys, std::uint64_t* words, std::int64_t first, std::int64_t last) {
  const std::int64_t stride = keys.stride[0];
  for (std::int64_t word = first; word < last; ++word) {
    const Key* key = reinterpret_cast<const Key*>(keys.data) + word * kWordRows * stride;
    const std::int64_t rows = std::min(keys.extent[0] - 1 - word * kWordRows, kWordRows);
    alignas(kLine) std::byte flags[kWordRows] = {};
    if (rows == kWordRows && stride == 1) {
      for (std::int64_t i = 0; i < kWordRows; ++i) flags[i] = static_cast<std::byte>(key[i] != key[i + 1]);
    } else {
      for (std::int64_t i = 0; i < rows; ++i, key += stride) flags[i] = static_cast<std::byte>(key[0] != key[stride]);
    }
    words[word] = bits_of(flags);
  }
}

std::int64_t longest_of(const std::int64_t* entries, std::int64_t first, std::int64_t last) {
  std::int64_t longest = 0;
  for (std::int64_t run = first; run < last; ++run) longest = std::max(longest, entries[run + 1] - entries[run]);
  return longest;
}

}  // namespace

Level host_level_of_runs(Exec exec, const char* op, const Tensor& keys, const Allocate& allocate) {
  const std::int64_t rows = keys.extent[0], count = (rows - 1 + kWordRows - 1) / kWordRows;
  Scratch scratch(exec, op);
  auto* bits = scratch.take<std::uint64_t>(count);
  auto* starts_before = scratch.take<std::int64_t>(count + 1);
  const auto mark = with_word(size_of(keys.dtype), []<class Key>(Key) { return &mark_starts<Key>; });
  for_each_chunk(exec, op, count, size_of(keys.dtype) * kWordRows,
                 [&](std::int64_t first, std::int64_t last) { mark(keys, bits, first, last); });
  count_kept(bits, count, starts_before);

  const std::int64_t runs = 1 + starts_before[count];
  std::int64_t* entries = allocate(runs + 1);
  entries[0] = 0;
  entries[runs] = rows;
  for_each_chunk(exec, op, count, 8 * kWordRows, [&](std::int64_t first, std::int64_t last) {
    write_rows({.bits = bits, .kept_before = starts_before}, 1, entries + 1, first, last);
  });
  std::int64_t longest = 0;
  std::mutex mutex;
  for_each_chunk(exec, op, runs, 8, [&](std::int64_t first, std::int64_t last) {
    const std::int64_t found = longest_of(entries, first, last);
    const std::scoped_lock lock(mutex);
    longest = std::max(longest, found);
  });
  return made_level(exec, entries, runs, rows, longest);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

Level host_level_of_runs(Exec exec, const char* op, const Tensor& keys, const Allocate& allocate) {
  return SERRATE_DISPATCH(host_level_of_runs)(exec, op, keys, allocate);
}

}  // namespace serrate::detail
#endif
