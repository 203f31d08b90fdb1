// A byte at a time, from the lowest. Each part of the items knows from the counts where its own go.

#include "ops/sort/host_radix.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "engine/core/chunks.hpp"
#include "engine/core/convert.hpp"
#include "engine/host/workspace.hpp"

namespace serrate::detail {
namespace {

constexpr std::int64_t kMostParts = 64, kCostPerItem = 32;
using Counts = std::uint32_t[256];

template <class Key>
unsigned digit(Key key, std::size_t place) {
  return static_cast<unsigned>(static_cast<std::make_unsigned_t<Key>>(key ^ kLowest<Key>) >> 8 * place) & 0xff;
}

// Turns each count into the place of the part's first item with that digit. Returns false if all have the same digit.
bool find_places(Counts* counts, std::int64_t parts, std::int64_t length) {
  std::uint32_t place = 0;
  for (int value = 0; value < 256; ++value) {
    const std::uint32_t start = place;
    for (std::int64_t part = 0; part < parts; ++part) place += std::exchange(counts[part][value], place);
    if (place - start == length) return false;
  }
  return true;
}

template <class Key>
void move_items(const SortItem<Key>* from, const SortItem<Key>* end, SortItem<Key>* to, std::size_t place,
                Counts& next) {
  for (; from < end; ++from) {
    const SortItem<Key> item = *from;
    to[next[digit(item.key, place)]++] = item;
  }
}

}  // namespace

template <class Key>
SortItem<Key>* radix_sort(Exec exec, const char* op, SortItem<Key>* items, SortItem<Key>* spare, std::int64_t length) {
  if (std::is_sorted(items, items + length, [](const auto& a, const auto& b) { return a.key < b.key; })) return items;
  const std::int64_t parts = std::min(chunk_count(exec, static_cast<double>(length) * kCostPerItem), kMostParts);
  const Workspace<Counts[kMostParts]> workspace;
  Counts* counts = *workspace;
  if (parts == 1) {
    // Moving the items changes no count of the whole, so one pass finds those of every byte.
    std::fill_n(&counts[0][0], sizeof(Key) * 256, 0);
    for (std::int64_t i = 0; i < length; ++i) {
      const Key key = items[i].key;
      for (std::size_t place = 0; place < sizeof(Key); ++place) ++counts[place][digit(key, place)];
    }
    for (std::size_t place = 0; place < sizeof(Key); ++place) {
      if (!find_places(counts + place, 1, length)) continue;
      move_items(items, items + length, spare, place, counts[place]);
      std::swap(items, spare);
    }
    return items;
  }

  const auto in_each_part = [&](const auto& f) {
    for_each_chunk(exec, op, parts, (length / parts + 1) * kCostPerItem, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t part = first; part < last; ++part)
        f(items + length * part / parts, items + length * (part + 1) / parts, counts[part]);
    });
  };
  for (std::size_t place = 0; place < sizeof(Key); ++place) {
    in_each_part([place](const SortItem<Key>* item, const SortItem<Key>* end, Counts& own) {
      std::ranges::fill(own, 0);
      for (const std::size_t byte = place; item < end; ++item) ++own[digit(item->key, byte)];
    });
    if (!find_places(counts, parts, length)) continue;
    in_each_part([&](const SortItem<Key>* item, const SortItem<Key>* end, Counts& own) {
      move_items(item, end, spare, place, own);
    });
    std::swap(items, spare);
  }
  return items;
}

template SortItem<std::int32_t>* radix_sort(Exec, const char*, SortItem<std::int32_t>*, SortItem<std::int32_t>*,
                                            std::int64_t);
template SortItem<std::int64_t>* radix_sort(Exec, const char*, SortItem<std::int64_t>*, SortItem<std::int64_t>*,
                                            std::int64_t);

}  // namespace serrate::detail
