#include "engine/core/simd.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/core/branches.hpp"
#include "engine/core/chunks.hpp"
#include "engine/core/tensors.hpp"
#include "engine/lists/kept.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/lists/kept.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::int64_t kWordLists = 64;

// A bit for each of 64 lists.
template <class Entry>
HWY_INLINE std::uint64_t have_rows(const Entry* entries) {
  const hn::ScalableTag<Entry> tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kWordLists; i += hn::Lanes(tag)) {
    std::uint64_t part = 0;
    hn::StoreMaskBits(tag, hn::Ne(hn::LoadU(tag, entries + i), hn::LoadU(tag, entries + i + 1)),
                      reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

}  // namespace

// Returns how many of lists [first, last) are kept. Both `first` and `period` are multiples of 64, and each multiple of
// a period above 0 is kept.
std::int64_t keep_lists(Lists lists, std::int64_t first, std::int64_t last, std::int64_t period, std::int64_t* starts,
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
    if (period > 0 && (first & (period - 1)) == 0) bits |= 1;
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
std::int64_t keep_lists(Lists, std::int64_t, std::int64_t, std::int64_t, std::int64_t*, std::int64_t*);

namespace {

// By a sample of the lists, which is the same with any number of threads.
bool are_mostly_empty(const Lists& lists) {
  constexpr std::int64_t kSample = 32;
  if (lists.entries.data == nullptr || lists.size < std::min(8 * kSample, tuning().piece_rows)) return false;
  if (lists.total() <= lists.size / 4) return true;
  const std::int64_t sample = std::min(kSample, lists.size);
  std::int64_t with_rows = 0;
  for (std::int64_t i = 0; i < sample; ++i) with_rows += lists.length(lists.size / sample * i) > 0 ? 1 : 0;
  return with_rows <= sample / 4;
}

}  // namespace

KeptLists::KeptLists(Exec exec, const char* op, const Lists& all, Drop drop) : Lists(all), all_(all.size) {
  if (drop == Drop::if_it_pays && !are_mostly_empty(all)) return;
  constexpr std::int64_t kMostParts = 256, kCostPerList = 8, kPeriod = 2048;
  reach(Branch::empty_lists_dropped);
  // No more lists before this one can be kept.
  const auto most_before = [&](std::int64_t list) {
    return std::min(list, all[list] - all.first + (list + kPeriod - 1) / kPeriod);
  };
  auto* starts = scratch_.emplace(exec, op).take<std::int64_t>(most_before(all.size) + 2);
  auto* kept = scratch_->take<std::int64_t>(most_before(all.size) + 1);
  const std::int64_t parts = std::min(chunk_count(exec, static_cast<double>(all.size) * kCostPerList), kMostParts);
  const auto first_of = [&](std::int64_t part) { return std::min((all.size / parts / 64 + 1) * 64 * part, all.size); };
  std::int64_t found[kMostParts];
  for_each_chunk(exec, op, parts, (first_of(1) + 1) * kCostPerList, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t part = begin; part < end; ++part) {
      const std::int64_t place = most_before(first_of(part));
      found[part] = SERRATE_DISPATCH(keep_lists)(all, first_of(part), first_of(part + 1),
                                                 drop != Drop::every_empty ? kPeriod : 0, starts + place, kept + place);
    }
  });

  size = 0;
  for (std::int64_t part = 0; part < parts; size += found[part++]) {
    for (std::int64_t* array : {starts, kept})
      std::memmove(array + size, array + most_before(first_of(part)), found[part] * sizeof(std::int64_t));
  }
  if (drop != Drop::every_empty && kept[size - 1] != all.size - 1) {
    kept[size] = all.size - 1;
    starts[size++] = all.last;
  }
  starts[size] = all.last;
  entries = entries_of(starts);
  numbers = kept;
}

}  // namespace serrate::detail
#endif
