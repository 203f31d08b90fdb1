// The mask is packed into words first. The kept rows before any row are then a look-up and a count of bits.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <mutex>

#include "engine/core/scratch.hpp"
#include "engine/core/tensors.hpp"
#include "engine/host/converter.hpp"
#include "ops/selection/selection.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/selection/host_filter.cpp"
#include <hwy/foreach_target.h>

#include "engine/host/row_bits-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

static_assert(kWordRows == Answers::kWordRows);

void pack(Plane mask, std::int64_t rows, std::uint64_t* words, std::int64_t first, std::int64_t last) {
  for (std::int64_t word = first; word < last; ++word) {
    const std::byte* flags = mask.data + word * kWordRows * mask.across;
    alignas(kLine) std::byte gathered[kWordRows];
    if (const std::int64_t left = rows - word * kWordRows; left < kWordRows || mask.across != 1) {
      std::ranges::fill(gathered, std::byte{0});
      for (std::int64_t i = 0; i < std::min(left, kWordRows); ++i) gathered[i] = flags[i * mask.across];
      flags = gathered;
    }
    words[word] = bits_of(flags);
  }
}

// Writes the ends of lists [first, last), and returns the longest of them.
std::int64_t write_offsets(Lists lists, Words words, std::int64_t* entries, std::int64_t first, std::int64_t last) {
  const auto kept_before = [=](std::int64_t list) HWY_ATTR {
    const auto row = static_cast<std::uint64_t>(lists[list] - lists.first);
    return words.kept_before[row / kWordRows] +
           __builtin_popcountll(words.bits[row / kWordRows] & ((std::uint64_t{1} << row % kWordRows) - 1));
  };
  std::int64_t longest = 0;
  for (std::int64_t list = first, begin = kept_before(first); list < last; ++list) {
    const std::int64_t end = entries[list + 1] = kept_before(list + 1);
    longest = std::max(longest, end - begin);
    begin = end;
  }
  return longest;
}

}  // namespace

PlanData host_plan_of_answers(Exec exec, const char* op, const Lists& lists, Answers answers,
                              const Allocate& allocate) {
  Scratch scratch(exec, op);
  const std::int64_t count = words_for(lists);
  auto* kept_before = scratch.take<std::int64_t>(count + 1);
  count_kept(answers.words, count, kept_before);
  const Words words{.bits = answers.words, .kept_before = kept_before};
  const std::int64_t kept = kept_before[count];

  std::int64_t* entries = allocate(lists.size + 1);
  std::int64_t* rows = allocate(kept);
  entries[0] = 0;
  std::int64_t longest = 0;
  std::mutex mutex;
  for_each_chunk(exec, op, lists.size, 48, [&](std::int64_t first, std::int64_t last) {
    const std::int64_t found = write_offsets(lists, words, entries, first, last);
    const std::scoped_lock lock(mutex);
    longest = std::max(longest, found);
  });
  for_each_chunk(exec, op, count, 8 * kWordRows,
                 [&](std::int64_t first, std::int64_t last) { write_rows(words, lists.first, rows, first, last); });
  return plan_of_rows(made_level(exec, entries, lists.size, kept, longest), rows, lists);
}

PlanData host_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate) {
  Scratch scratch(exec, op);
  const Answers answers{.words = scratch.take<std::uint64_t>(words_for(lists)), .first_row = lists.first};
  const Plane flags{rows_of(mask, lists.first, lists.last).data, mask.stride[0], 0};
  for_each_chunk(exec, op, words_for(lists), 2 * kWordRows, [&](std::int64_t first, std::int64_t last) {
    pack(flags, lists.total(), answers.words, first, last);
  });
  return HWY_NAMESPACE::host_plan_of_answers(exec, op, lists, answers, allocate);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

PlanData host_filter(Exec exec, const char* op, const Lists& lists, const Tensor& mask, const Allocate& allocate) {
  return SERRATE_DISPATCH(host_filter)(exec, op, lists, mask, allocate);
}

PlanData host_plan_of_answers(Exec exec, const char* op, const Lists& lists, Answers answers,
                              const Allocate& allocate) {
  return SERRATE_DISPATCH(host_plan_of_answers)(exec, op, lists, answers, allocate);
}

}  // namespace serrate::detail
#endif
