// A merge sort with a thread per element, which finds its own place in each pass. So it balances any lengths.

#include <utility>

#include "core/branches.hpp"
#include "core/scratch.hpp"
#include "portable/launch.hpp"
#include "sort/sort.hpp"

namespace serrate::detail {

struct alignas(16) SortItem {
  std::int64_t key, position;
};

struct SortPass {
  enum Phase : std::uint8_t { kMakeKeys, kRank, kMerge, kWrite };
  static constexpr std::int64_t kRanked = 32;

  Sorting job;
  SortItem *from, *to;
  Phase phase = kMakeKeys;
  std::int64_t sorted = kRanked;  // the length of the runs that are in order

  std::int64_t threads() const { return job.lists.total(); }

  SERRATE_INLINE void operator()(std::int64_t thread) const {
    const std::int64_t row = job.lists.first + thread;
    const std::int64_t list = job.lists.list_of(row);
    const std::int64_t position = row - job.lists[list];
    const std::int64_t length = job.lists.length(list);
    if (phase == kMakeKeys) {
      to[thread] = {key_of(row), position};
      return;
    }
    const SortItem item = from[thread];
    if (phase == kWrite) return write(list, position, item.position);
    const SortItem* items = from + (thread - position);
    const std::int64_t place = phase == kRank ? ranked(items, length, position) : merged(items, length, position);
    to[thread - position + place] = item;
  }

 private:
  template <class T>
  SERRATE_INLINE std::int64_t key_as(std::int64_t row) const {
    return sort_key(static_cast<Computed<T>>(*reinterpret_cast<const T*>(job.values.at(0, 0, row))), job.descending);
  }

  SERRATE_INLINE std::int64_t key_of(std::int64_t row) const {
    switch (job.values.dtype) {
    case DType::f16: return key_as<half>(row);
    case DType::bf16: return key_as<bfloat16>(row);
    case DType::f32: return key_as<float>(row);
    case DType::f64: return key_as<double>(row);
    case DType::i32: return key_as<std::int32_t>(row);
    default: return key_as<std::int64_t>(row);
    }
  }

  static SERRATE_INLINE std::int64_t ranked(const SortItem* items, std::int64_t length, std::int64_t position) {
    const std::int64_t key = items[position].key;
    const std::int64_t first = position & -kRanked;
    std::int64_t place = first;
    for (std::int64_t i = first; i < first + kRanked && i < length; ++i) {
      place += items[i].key < key || (items[i].key == key && i < position) ? 1 : 0;
    }
    return place;
  }

  // Its place in its own run, plus the elements of the neighbouring run that go before it.
  SERRATE_INLINE std::int64_t merged(const SortItem* items, std::int64_t length, std::int64_t position) const {
    const std::int64_t key = items[position].key;
    const bool is_later = (position & sorted) != 0;
    const std::int64_t other = (position & -sorted) ^ sorted;
    std::int64_t low = other;
    for (std::int64_t high = other + sorted < length ? other + sorted : length; low < high;) {
      const std::int64_t middle = low + (high - low) / 2;
      const bool goes_before = is_later ? items[middle].key <= key : items[middle].key < key;
      low = goes_before ? middle + 1 : low;
      high = goes_before ? high : middle;
    }
    return (position & ~sorted) + (low - other);
  }

  template <class Word>
  SERRATE_INLINE void copy_as(std::int64_t to_row, std::int64_t from_row) const {
    *reinterpret_cast<Word*>(job.out.at(0, 0, to_row)) = *reinterpret_cast<const Word*>(job.values.at(0, 0, from_row));
  }

  SERRATE_INLINE void write(std::int64_t list, std::int64_t place, std::int64_t position) const {
    if (place >= job.kept.length(list)) return;
    const std::int64_t to_row = job.kept[list] + place;
    const std::int64_t row = job.lists[list] + position;
    if (job.result != Sorting::elements) return job.out.put_index(to_row, job.result == Sorting::rows ? row : position);
    if (job.out.dtype == DType::f16 || job.out.dtype == DType::bf16) return copy_as<std::uint16_t>(to_row, row);
    if (job.out.dtype == DType::f32 || job.out.dtype == DType::i32) return copy_as<std::uint32_t>(to_row, row);
    copy_as<std::uint64_t>(to_row, row);
  }
};

void portable_sort(Exec exec, const Sorting& job) {
  Scratch scratch(exec, job.name);
  SortPass pass{job, scratch.take<SortItem>(job.lists.total()), scratch.take<SortItem>(job.lists.total())};
  const auto run = [&](SortPass::Phase phase) {
    pass.phase = phase;
    launch(exec, job.name, pass);
    std::swap(pass.from, pass.to);
  };
  run(SortPass::kMakeKeys);
  run(SortPass::kRank);
  for (; pass.sorted < job.lists.max_length; pass.sorted *= 2) {
    reach(Branch::sort_merged);
    run(SortPass::kMerge);
  }
  run(SortPass::kWrite);
}

}  // namespace serrate::detail
