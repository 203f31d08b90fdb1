#include "engine/core/simd.hpp"

#include <algorithm>
#include <bit>

#include "engine/core/tensors.hpp"
#include "engine/walk/host_walk.hpp"
#include "engine/walk/nonempty.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/walk/host_nonempty.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kWordLists = 64;

// A bit for each of 64 lists.
template <class Entry>
HWY_INLINE std::uint64_t have_rows(const Entry* entries) {
  std::uint64_t bits = 0;
  for (std::int64_t i = 0; i < kWordLists; i += kLanesOf<Entry>) {
    std::uint64_t part = 0;
    hn::StoreMaskBits(hn::ScalableTag<Entry>(),
                      hn::Ne(load_lanes<Entry>(entries + i), load_lanes<Entry>(entries + i + 1)),
                      reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

}  // namespace

// Returns how many of lists [first, last) have rows.
std::int64_t find_nonempty(Lists lists, std::int64_t first, std::int64_t last, std::int64_t* starts,
                           std::int64_t* numbers) {
  const std::int64_t* plain = lists.entries.plain();
  const std::uint32_t* narrow = lists.entries.plain_narrow();
  std::int64_t found = 0;
  for (; first < last; first += kWordLists) {
    std::uint64_t bits = 0;
    if (last - first >= kWordLists && plain != nullptr) {
      bits = have_rows(plain + first);
    } else if (last - first >= kWordLists && narrow != nullptr) {
      bits = have_rows(narrow + first);
    } else {
      for (std::int64_t i = 0; i < std::min(kWordLists, last - first); ++i)
        bits |= std::uint64_t{lists.length(first + i) > 0} << i;
    }
    for (; bits != 0; bits &= bits - 1, ++found) {
      numbers[found] = first + std::countr_zero(bits);
      starts[found] = lists[numbers[found]];
    }
  }
  return found;
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace serrate::detail {

// Declared for its type alone.
std::int64_t find_nonempty(Lists, std::int64_t, std::int64_t, std::int64_t*, std::int64_t*);

bool should_drop_empty(Exec exec, const Lists& lists) {
  constexpr std::int64_t kSample = 32;
  if (!use_simd(exec) || lists.entries.data == nullptr) return false;
  if (lists.size < std::min(8 * kSample, tuning().piece_rows)) return false;
  if (lists.total() <= lists.size / 4) return true;
  const std::int64_t sample = std::min(kSample, lists.size);
  std::int64_t with_rows = 0;
  for (std::int64_t i = 0; i < sample; ++i) with_rows += lists.length(lists.size / sample * i) > 0 ? 1 : 0;
  return with_rows <= sample / 4;
}

NonEmpty::NonEmpty(Exec exec, const char* op, const Lists& all) : scratch(exec, op), lists(all) {
  constexpr std::int64_t kMostParts = 256, kCostPerList = 8;
  reach(Branch::empty_lists_dropped);
  // No more lists before this one can have rows.
  const auto most_before = [&](std::int64_t list) { return std::min(list, all[list] - all.first); };
  auto* entries = scratch.take<std::int64_t>(most_before(all.size) + 1);
  auto* chosen = scratch.take<std::int64_t>(most_before(all.size) + 1);
  const std::int64_t parts = std::min(chunk_count(exec, static_cast<double>(all.size) * kCostPerList), kMostParts);
  const auto first_of = [&](std::int64_t part) { return std::min((all.size / parts + 1) * part, all.size); };
  std::int64_t found[kMostParts];
  for_each_chunk(exec, op, parts, first_of(1) * kCostPerList, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t part = first; part < last; ++part) {
      const std::int64_t place = most_before(first_of(part));
      found[part] =
          SERRATE_DISPATCH(find_nonempty)(all, first_of(part), first_of(part + 1), entries + place, chosen + place);
    }
  });

  lists.size = 0;
  for (std::int64_t part = 0; part < parts; lists.size += found[part++]) {
    for (std::int64_t* array : {entries, chosen})
      std::memmove(array + lists.size, array + most_before(first_of(part)), found[part] * sizeof(std::int64_t));
  }
  entries[lists.size] = all.last;
  lists.entries = entries_of(entries);
  numbers = chosen;
}

}  // namespace serrate::detail
#endif
