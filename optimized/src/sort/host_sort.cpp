// A short list's elements count those that go before them, a vector at a time, which needs no branch on the data.
// A long list takes a radix sort, or a heap if little of it is kept. Each list is sorted by one thread.

#include "core/simd.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/scratch.hpp"
#include "host/converter.hpp"
#include "lists/host_walk.hpp"
#include "sort/sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sort/host_sort.cpp"
#include <hwy/foreach_target.h>

#include "host/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kWindow = 2048;  // the rows whose keys are made together

template <class Key>
class Sorter {
 public:
  Sorter(Exec exec, const Sorting& job)
      : exec_(exec), job_(job), read_(computed(job.values.dtype), job.values.dtype),
        write_positions_(job.result == Sorting::positions ? job.out.dtype : kType, kType) {}

  void sort_lists(std::int64_t list, std::int64_t last) const {
    while (list < last) {
      if (job_.lists.length(list) > kMostRanked) {
        sort_long(list++);
      } else {
        list = sort_window(list, last);
      }
    }
  }

 private:
  static constexpr std::int64_t kLanes = kLanesOf<Key>;
  static constexpr std::int64_t kMostRanked = 24 * kLanes;
  static constexpr DType kType = sizeof(Key) == 4 ? DType::i32 : DType::i64;
  using Unsigned = std::make_unsigned_t<Key>;

  struct Item {
    Key key, position;
    bool operator<(const Item& other) const { return key < other.key || (key == other.key && position < other.position); }
  };

  void make_keys(std::int64_t row, std::int64_t count, Key* keys) const {
    using Floating = std::conditional_t<sizeof(Key) == 4, float, double>;
    read_(tile_of(keys, 1), {job_.values.at(0, 0, row), 0, job_.values.per_row}, 1, count);
    const bool descending = job_.descending;
    if (is_floating(job_.values.dtype)) {
      for (std::int64_t i = 0; i < count; ++i) keys[i] = sort_key(bit_cast<Floating>(keys[i]), descending);
    } else {
      for (std::int64_t i = 0; i < count; ++i) keys[i] = sort_key(keys[i], descending);
    }
  }

  // How many elements of the list go before each of those from `first` on.
  static HWY_INLINE VectorOf<Key> ranks(const Key* keys, std::int64_t length, std::int64_t first) {
    const hn::ScalableTag<Key> tag;
    const auto own = load_lanes<Key>(keys + first);
    const auto one = splat<Key>(1);
    auto earlier = splat<Key>(first);
    auto later = splat<Key>(0);
    _Pragma("GCC unroll 4") for (std::int64_t j = 0; j < first; ++j) {
      earlier = hn::MaskedSubOr(earlier, hn::Gt(splat<Key>(keys[j]), own), earlier, one);
    }
    // Within the vector a tie goes by the lane. Steps of four make the loop's end predictable on very short lists.
    constexpr std::int64_t kStep = HWY_MIN(kLanes, 4);
    std::int64_t j = first;
    do {
      for (const std::int64_t stop = j + kStep; j < stop; ++j) {
        const Key key = keys[j];
        const auto other = splat<Key>(j < length ? key : kHighest<Key>);
        const auto is_behind = hn::Gt(hn::Iota(tag, 0), splat<Key>(j - first));
        later = hn::MaskedAddOr(later, hn::Or(hn::Lt(other, own), hn::And(hn::Eq(other, own), is_behind)), later, one);
      }
    } while (j < std::min(length, first + kLanes));
    _Pragma("GCC unroll 4") for (; j < length; ++j) {
      later = hn::MaskedAddOr(later, hn::Lt(splat<Key>(keys[j]), own), later, one);
    }
    return hn::Add(earlier, later);
  }

  // Sorts short lists from `list` on, and returns the first that it left.
  HWY_NOINLINE std::int64_t sort_window(std::int64_t list, std::int64_t last) const {
    const Lists lists = job_.lists;  // copies stay in registers across the stores
    const Lists kept = job_.kept;
    const bool local = job_.result == Sorting::positions;
    const std::int64_t row = lists[list];
    const std::int64_t out_row = kept[list];
    const std::int64_t count = std::min(kWindow, lists[last] - row);
    alignas(kLine) Key keys[kWindow + kLanes], places[kWindow + kLanes], sources[kWindow + kLanes], order[kWindow + 1];
    make_keys(row, count, keys);
    store_lanes(splat<Key>(0), keys + count);
    std::int64_t begin = 0;
    for (; list < last; ++list) {
      const std::int64_t length = lists[list + 1] - row - begin;
      if (length > kMostRanked || begin + length > count) break;
      std::int64_t i = 0;
      do {
        const auto rank = ranks(keys + begin, length, i);
        // Those that are not kept all go to a spare place.
        store_lanes(hn::IfThenElse(hn::Lt(rank, splat<Key>(kept.length(list))), hn::Add(rank, splat<Key>(kept[list] - out_row)),
                                   splat<Key>(kWindow)),
                    places + begin + i);
        store_lanes(hn::Add(hn::Iota(hn::ScalableTag<Key>(), 0), splat<Key>(local ? i : begin + i)), sources + begin + i);
      } while ((i += kLanes) < length);
      begin += length;
    }
    for (std::int64_t i = 0; i < begin; ++i) order[places[i]] = sources[i];
    write(order, kept[list] - out_row, row, out_row);
    return list;
  }

  HWY_NOINLINE void sort_long(std::int64_t list) const {
    const std::int64_t row = job_.lists[list];
    const std::int64_t length = job_.lists.length(list);
    const std::int64_t kept = job_.kept.length(list);
    Scratch scratch(exec_, job_.name);
    Item* items = scratch.take<Item>(2 * length);
    Item* spare = items + length;
    Key* keys = reinterpret_cast<Key*>(spare);
    make_keys(row, length, keys);
    for (std::int64_t i = 0; i < length; ++i) items[i] = {keys[i], static_cast<Key>(i)};
    if (kept * 16 < length) {
      reach(Branch::sort_by_heap);
      std::partial_sort(items, items + kept, items + length);
    } else {
      reach(Branch::sort_by_radix);
      radix_sort(items, spare, length);
    }
    Key* order = reinterpret_cast<Key*>(spare);
    for (std::int64_t i = 0; i < kept; ++i) order[i] = items[i].position;
    write(order, kept, row, job_.kept[list]);
  }

  static unsigned digit(Key key, std::size_t place) {
    return static_cast<unsigned>((static_cast<Unsigned>(key) ^ static_cast<Unsigned>(kLowest<Key>)) >> 8 * place) & 0xff;
  }

  // Leaves `items` pointing at the result.
  static void radix_sort(Item*& items, Item*& spare, std::int64_t length) {
    std::uint32_t counts[sizeof(Key)][256]{};
    for (std::int64_t i = 0; i < length; ++i) {
      const Key key = items[i].key;
      for (std::size_t place = 0; place < sizeof(Key); ++place) ++counts[place][digit(key, place)];
    }
    for (std::size_t place = 0; place < sizeof(Key); ++place) {
      std::uint32_t* next = counts[place];
      if (next[digit(items[0].key, place)] == length) continue;
      std::exclusive_scan(next, next + 256, next, 0U);
      const Item* from = items;
      Item* to = spare;
      for (std::int64_t i = 0; i < length; ++i) {
        const Item item = from[i];
        to[next[digit(item.key, place)]++] = item;
      }
      std::swap(items, spare);
    }
  }

  // Unless they are positions in their lists, the numbers in `order` count from `row`.
  void write(const Key* order, std::int64_t count, std::int64_t row, std::int64_t out_row) const {
    std::byte* to = job_.out.at(0, 0, out_row);
    const std::int64_t step = job_.out.per_row;
    if (job_.result == Sorting::positions) return write_positions_({to, 0, step}, tile_of(order, 1), 1, count);
    if (job_.result == Sorting::rows) {
      for (std::int64_t i = 0; i < count; ++i) reinterpret_cast<std::int64_t*>(to)[i] = row + order[i];
      return;
    }
    with_word(size_of(job_.out.dtype), [=, from = job_.values.at(0, 0, row), from_step = job_.values.per_row](auto word) {
      for (std::int64_t i = 0; i < count; ++i) std::memcpy(to + i * step, from + order[i] * from_step, sizeof word);
    });
  }

  Exec exec_;
  const Sorting& job_;
  Converter read_, write_positions_;
};

template <class Key>
void sort_with(Exec exec, const Sorting& job) {
  constexpr std::int64_t kCostPerRow = 128;
  const Sorter<Key> sorter(exec, job);
  for_each_stretch(exec, job.name, job.lists, 1, kCostPerRow,
                   [&](std::int64_t, const Stretch& stretch) { sorter.sort_lists(stretch.first, stretch.last); });
}

}  // namespace

void host_sort(Exec exec, const Sorting& job) {
  size_of(job.values.dtype) == 8 ? sort_with<std::int64_t>(exec, job) : sort_with<std::int32_t>(exec, job);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::host_sort(Exec exec, const Sorting& job) { SERRATE_DISPATCH(host_sort)(exec, job); }
#endif
