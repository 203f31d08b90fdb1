// The sorts of a CPU without a SIMD path: the standard library's, on one list at a time.

#include <algorithm>
#include <utility>

#include "engine/core/chunks.hpp"
#include "engine/core/scratch.hpp"
#include "engine/device/elements.hpp"
#include "engine/lists/split.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {
namespace {

struct Item {
  std::int64_t key, position;

  bool operator<(const Item& other) const { return key < other.key || (key == other.key && position < other.position); }
};

void sort_list(const Sorting& job, std::int64_t list, Item* items) {
  const std::int64_t begin = job.lists[list], length = job.lists.length(list), kept = job.kept.length(list);
  const auto item_at = [&](std::int64_t position) {
    return Item{order_key_at(job.values.at(0, 0, begin + position), job.values.dtype, job.descending), position};
  };
  for (std::int64_t position = 0; position < kept; ++position) items[position] = item_at(position);
  if (kept < length) std::make_heap(items, items + kept);
  for (std::int64_t position = kept; position < length; ++position) {
    const Item item = item_at(position);
    if (!(item < items[0])) continue;
    std::pop_heap(items, items + kept);
    items[kept - 1] = item;
    std::push_heap(items, items + kept);
  }
  std::sort(items, items + kept);

  const std::int64_t to_row = job.kept[list];
  if (job.result != Sorting::elements) {
    const std::int64_t base = job.result == Sorting::rows ? job.first_row + begin : 0;
    for (std::int64_t i = 0; i < kept; ++i) job.out.put_index(to_row + i, base + items[i].position);
  }
  const ListOperand& sorted = job.sorted_elements();
  if (sorted.data == nullptr) return;
  with_word(size_of(sorted.dtype), [&]<class Word>(Word) {
    for (std::int64_t i = 0; i < kept; ++i)
      write(sorted.at(0, 0, to_row + i), read<Word>(job.values.at(0, 0, begin + items[i].position)));
  });
}

}  // namespace

void plain_sort(Exec exec, const Sorting& job) {
  Scratch scratch(exec, job.name);
  Item* items = scratch.take<Item>(job.kept.total());
  constexpr std::int64_t kCostPerRow = 256;
  for_each_stretch(exec, job.name, job.lists, 1, kCostPerRow, [&](std::int64_t, const Stretch& stretch) {
    for (std::int64_t list = stretch.first; list < stretch.last; ++list)
      sort_list(job, list, items + (job.kept[list] - job.kept.first));
  });
}

}  // namespace serrate::detail
