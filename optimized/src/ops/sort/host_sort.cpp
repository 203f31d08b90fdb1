// A short list's elements count those that go before them, a vector at a time, which needs no branch on the data.
// A long list takes a radix sort, or a heap if little of it is kept. Each list is sorted by one thread.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/core/scratch.hpp"
#include "engine/simd/converter.hpp"
#include "engine/simd/workspace.hpp"
#include "engine/walk/host_walk.hpp"
#include "ops/sort/sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/sort/host_sort.cpp"
#include <hwy/foreach_target.h>

#include "engine/simd/elements-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

constexpr std::int64_t kWindow = 2048;  // the rows whose keys are made together

template <class Key>
class Sorter {
 public:
  Sorter(Scratch& scratch, const Sorting& job)
      : items_(scratch.take<Item>(job.lists.max_length > kMostRanked ? room_before(job, job.lists.size) : 0)),
        job_(job),
        read_(is_floating(job.values.dtype) ? computed(job.values.dtype) : kType, job.values.dtype),
        write_positions_(job.result == Sorting::positions ? job.out.dtype : kType, kType) {}

  void sort_lists(std::int64_t list, std::int64_t last) const {
    // The room of this thread's first rows serves all its lists, so most of the scratch is never touched.
    const std::int64_t room = room_before(job_, list);
    while (list < last) {
      if (job_.lists.length(list) > kMostRanked) {
        sort_long(list++, items_ + room);
      } else {
        list = sort_window(list, last);
      }
    }
  }

 private:
  static constexpr std::int64_t kLanes = kLanesOf<Key>;
  static constexpr std::int64_t kMostRanked = 24 * kLanes;
  static constexpr std::int64_t kMostNeighbours = 16;
  static constexpr std::int64_t kRowsPerKept = 16;  // with more than this, a heap selects them
  static constexpr std::int64_t kPadded = kWindow + 3 * kMostNeighbours;
  static constexpr DType kType = sizeof(Key) == 4 ? DType::i32 : DType::i64;
  using Unsigned = std::make_unsigned_t<Key>;

  struct Item {
    Key key, position;
    bool operator<(const Item& other) const {
      return key < other.key || (key == other.key && position < other.position);
    }
  };

  // A radix sort takes two items per row, and a heap two per kept row. So either of two bounds serves for all lists.
  static std::int64_t room_before(const Sorting& job, std::int64_t list) {
    if (job.kept.total() < job.lists.total() / kRowsPerKept)
      return 2 * kRowsPerKept * (job.kept[list] - job.kept.first);
    return 2 * (job.lists[list] - job.lists.first);
  }

  void make_keys(std::int64_t row, std::int64_t count, Key* keys) const {
    using Floating = std::conditional_t<sizeof(Key) == 4, float, double>;
    read_(tile_of(keys, 1), {job_.values.at(0, 0, row), 0, job_.values.per_row}, 1, count);
    const bool descending = job_.descending;
    if (is_floating(job_.values.dtype)) {
      for (std::int64_t i = 0; i < count; ++i) keys[i] = sort_key(bit_cast<Floating>(keys[i]), descending);
    } else {
      // Flipping the top bit puts unsigned numbers in the order of signed ones.
      const Key flip = is_unsigned(job_.values.dtype) ? kLowest<Key> : 0;
      for (std::int64_t i = 0; i < count; ++i) keys[i] = sort_key(keys[i] ^ flip, descending);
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

  // Some consecutive short lists. Rows count from their first, and so do the places of the kept ones.
  struct Window {
    const std::int64_t *starts = nullptr, *kept = nullptr;
    std::int64_t lists = 0, rows = 0, longest = 0;
    Key* keys;
    Key *places, *sources;  // per row; those that are not kept all go to a spare place
  };

  HWY_INLINE void place(const Window& window, std::int64_t row, VectorOf<Key> rank, VectorOf<Key> first_row,
                        VectorOf<Key> first_place) const {
    const auto is_kept = hn::Lt(rank, splat<Key>(job_.kept.max_length));
    store_lanes(hn::IfThenElse(is_kept, hn::Add(rank, first_place), splat<Key>(kWindow)), window.places + row);
    const auto rows = hn::Add(hn::Iota(hn::ScalableTag<Key>(), 0), splat<Key>(row));
    store_lanes(job_.result == Sorting::positions ? hn::Sub(rows, first_row) : rows, window.sources + row);
  }

  HWY_NOINLINE void rank_by_lists(const Window window) const {
    for (std::int64_t list = 0; list < window.lists; ++list) {
      const std::int64_t begin = window.starts[list] - window.starts[0];
      const std::int64_t length = window.starts[list + 1] - window.starts[list];
      for (std::int64_t i = 0; i < length; i += kLanes) {
        place(window, begin + i, ranks(window.keys + begin, length, i), splat<Key>(begin),
              splat<Key>(window.kept[list] - window.kept[0]));
      }
    }
  }

  // Very short lists share vectors. Each row looks at its neighbours on both sides, and counts those of its own list.
  HWY_NOINLINE void rank_by_neighbours(const Window window) const {
    reach(Branch::sort_by_neighbours);
    const Workspace<Key[2][kPadded]> workspace;
    auto& [padded_firsts, first_places] = *workspace;
    Key* firsts = padded_firsts + kMostNeighbours;
    std::fill_n(padded_firsts, kMostNeighbours, -1);
    for (std::int64_t list = 0, origin = window.starts[0], kept = window.kept[0]; list < window.lists; ++list) {
      const std::int64_t begin = window.starts[list] - origin;
      for (std::int64_t i = 0; i < kMostNeighbours; i += kLanes) {
        store_lanes(splat<Key>(begin), firsts + begin + i);
        store_lanes(splat<Key>(window.kept[list] - kept), first_places + begin + i);
      }
    }
    std::fill_n(firsts + window.rows, 2 * kMostNeighbours, -1);
    for (std::int64_t row = 0; row < window.rows; row += kLanes) {
      const auto own = load_lanes<Key>(window.keys + row);
      const auto first = load_lanes<Key>(firsts + row);
      auto rank = splat<Key>(0);
      for (std::int64_t step = 1; step < window.longest; ++step) {
        const auto earlier = hn::AndNot(hn::Gt(load_lanes<Key>(window.keys + row - step), own),
                                        hn::Eq(load_lanes<Key>(firsts + row - step), first));
        const auto later = hn::And(hn::Lt(load_lanes<Key>(window.keys + row + step), own),
                                   hn::Eq(load_lanes<Key>(firsts + row + step), first));
        rank = hn::MaskedAddOr(rank, earlier, rank, splat<Key>(1));
        rank = hn::MaskedAddOr(rank, later, rank, splat<Key>(1));
      }
      place(window, row, rank, first, load_lanes<Key>(first_places + row));
    }
  }

  // Sorts short lists from `list` on, and returns the first that it left.
  HWY_NOINLINE std::int64_t sort_window(std::int64_t list, std::int64_t last) const {
    constexpr std::int64_t kWindowLists = 1024;
    const Workspace<std::int64_t[2][kWindowLists + 1]> room_for_offsets;
    const Workspace<Key[4][kPadded]> room_for_rows;
    auto& buffers = *room_for_offsets;
    auto& [keys, places, sources, order] = *room_for_rows;
    Window window{.keys = keys + kMostNeighbours, .places = places, .sources = sources};
    const Lists lists = job_.lists;
    const std::int64_t row = lists[list];
    for (const std::int64_t most = std::min(kWindowLists, last - list); window.lists < most; ++window.lists) {
      const std::int64_t length = lists[list + window.lists + 1] - row - window.rows;
      if (length > kMostRanked || window.rows + length > kWindow) break;
      window.rows += length;
      window.longest = std::max(window.longest, length);
    }
    window.starts = plain_entries(lists, list, window.lists, buffers[0]);
    window.kept = plain_entries(job_.kept, list, window.lists, buffers[1]);
    std::fill_n(keys, kMostNeighbours, 0);
    make_keys(row, window.rows, window.keys);
    std::fill_n(window.keys + window.rows, 2 * kMostNeighbours, 0);
    if (window.longest <= kMostNeighbours) {
      rank_by_neighbours(window);
    } else {
      rank_by_lists(window);
    }
    for (std::int64_t i = 0, rows = window.rows; i < rows; ++i) order[places[i]] = sources[i];
    write(order, window.kept[window.lists] - window.kept[0], row, window.kept[0]);
    return list + window.lists;
  }

  HWY_NOINLINE void sort_long(std::int64_t list, Item* items) const {
    const std::int64_t row = job_.lists[list];
    const std::int64_t length = job_.lists.length(list);
    const std::int64_t kept = job_.kept.length(list);
    Item* spare = nullptr;
    if (kept * kRowsPerKept < length) {
      select_by_heap(row, length, items, kept);
      spare = items + kept;
    } else {
      reach(Branch::sort_by_radix);
      spare = items + length;
      Key* keys = reinterpret_cast<Key*>(spare);
      make_keys(row, length, keys);
      for (std::int64_t i = 0; i < length; ++i) items[i] = {keys[i], static_cast<Key>(i)};
      radix_sort(items, spare, length);
    }
    Key* order = reinterpret_cast<Key*>(spare);
    for (std::int64_t i = 0; i < kept; ++i) order[i] = items[i].position;
    write(order, kept, row, job_.kept[list]);
  }

  // The heap's top is the last of the best so far. A later row with the same key does not beat it.
  void select_by_heap(std::int64_t row, std::int64_t length, Item* heap, std::int64_t kept) const {
    reach(Branch::sort_by_heap);
    const Workspace<Key[kWindow]> workspace;
    Key* keys = *workspace;
    for (std::int64_t first = 0; first < length; first += kWindow) {
      const std::int64_t count = std::min(kWindow, length - first);
      make_keys(row + first, count, keys);
      std::int64_t i = 0;
      for (; i < count && first + i < kept; ++i) {
        heap[first + i] = {keys[i], static_cast<Key>(first + i)};
        std::push_heap(heap, heap + first + i + 1);
      }
      for (Key worst = heap[0].key; i < count; ++i) {
        if (keys[i] >= worst) continue;
        std::pop_heap(heap, heap + kept);
        heap[kept - 1] = {keys[i], static_cast<Key>(first + i)};
        std::push_heap(heap, heap + kept);
        worst = heap[0].key;
      }
    }
    std::sort_heap(heap, heap + kept);
  }

  static unsigned digit(Key key, std::size_t place) {
    return static_cast<unsigned>((static_cast<Unsigned>(key) ^ static_cast<Unsigned>(kLowest<Key>)) >> 8 * place) &
           0xff;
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
      row += job_.first_row;
      for (std::int64_t i = 0; i < count; ++i) reinterpret_cast<std::int64_t*>(to)[i] = row + order[i];
      return;
    }
    with_word(size_of(job_.out.dtype),
              [=, from = job_.values.at(0, 0, row), from_step = job_.values.per_row](auto word) {
                for (std::int64_t i = 0; i < count; ++i)
                  std::memcpy(to + i * step, from + order[i] * from_step, sizeof word);
              });
  }

  Item* items_;
  const Sorting& job_;
  Converter read_, write_positions_;
};

template <class Key>
void sort_with(Exec exec, const Sorting& job) {
  constexpr std::int64_t kCostPerRow = 128;
  Scratch scratch(exec, job.name);
  const Sorter<Key> sorter(scratch, job);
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
