// A short list's elements count those that go before them, a vector at a time, which needs no branch on the data.
// A long list takes a radix sort. Where little of a list is kept, that is selected, and the rest is never ordered.

#include "engine/core/simd.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "engine/core/scratch.hpp"
#include "engine/host/converter.hpp"
#include "engine/host/workspace.hpp"
#include "engine/lists/kept.hpp"
#include "engine/lists/numbering.hpp"
#include "engine/lists/split.hpp"
#include "ops/sort/host_radix.hpp"
#include "ops/sort/sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/sort/host_sort.cpp"
#include <hwy/foreach_target.h>

#include "ops/sort/host_ranks-inl.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {
namespace {

template <class Key>
class Sorter {
 public:
  Sorter(Scratch& scratch, const Sorting& job)
      : items_(scratch.take<Item>(job.lists.max_length > kMostRanked ? room_before(job, job.lists.size) : 0)),
        job_(job),
        read_(is_floating(job.values.dtype) ? computed(job.values.dtype) : kType, job.values.dtype),
        write_positions_(job.result == Sorting::positions ? job.out.dtype : kType, kType) {}

  // But for those that the threads share.
  void sort_lists(std::int64_t list, std::int64_t last, std::int64_t shared_from) const {
    // The room of this thread's first rows serves all its lists, so most of the scratch is never touched.
    const std::int64_t room = room_before(job_, list);
    while (list < last) {
      if (job_.lists.length(list) <= kMostRanked) {
        list = sort_window(list, last);
        continue;
      }
      if (!is_shared(list, shared_from)) sort_long({.space = Space::serial, .instance = nullptr}, list, items_ + room);
      ++list;
    }
  }

  // A list that is long enough cannot fit between the rows that this looks at.
  void sort_shared_lists(Exec exec, std::int64_t shared_from) const {
    for (std::int64_t row = job_.lists.first; row < job_.lists.last && job_.lists.max_length >= shared_from;) {
      const std::int64_t list = job_.lists.list_of(row);
      if (is_shared(list, shared_from)) {
        reach(Branch::sort_shared);
        sort_long(exec, list, items_);
      }
      row = job_.lists[list + 1] + shared_from - 1;
    }
  }

 private:
  static constexpr std::int64_t kLanes = kLanesOf<Key>;
  static constexpr std::int64_t kMostRanked = 24 * kLanes;
  static constexpr std::int64_t kRowsPerKept = 16;  // with more than this, a heap selects them
  static constexpr DType kType = kDTypeOf<Key>;
  using Item = SortItem<Key>;
  using Window = typename Ranker<Key>::Window;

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
    const std::int64_t kept = window.kept[window.lists] - window.kept[0];
    if (kept < window.rows || !Ranker<Key>::is_in_order(window)) {
      Ranker<Key>(job_).find_order(window, order);
      write(order, kept, row, window.kept[0]);
    } else {
      write_in_order(window, order);
    }
    return list + window.lists;
  }

  HWY_NOINLINE void write_in_order(const Window& window, Key* order) const {
    reach(Branch::sort_in_order);
    const std::int64_t row = window.starts[0];
    if (job_.result == Sorting::elements) {
      return copy_block({job_.out.at(0, 0, window.kept[0]), job_.out.per_row, 0},
                        {job_.values.at(0, 0, row), job_.values.per_row, 0}, window.rows, 1, size_of(job_.out.dtype));
    }
    if (job_.result == Sorting::positions) {
      number_lists(order - row, window.starts, window.lists, Key{1}, [](std::int64_t) { return 0; });
    } else {
      std::iota(order, order + window.rows, 0);
    }
    write(order, window.rows, row, window.kept[0]);
  }

  bool keeps_few(std::int64_t list) const { return job_.kept.length(list) * kRowsPerKept < job_.lists.length(list); }
  bool is_shared(std::int64_t list, std::int64_t shared_from) const {
    return job_.lists.length(list) >= shared_from && job_.lists.length(list) > kMostRanked && !keeps_few(list);
  }

  HWY_NOINLINE void sort_long(Exec exec, std::int64_t list, Item* items) const {
    constexpr std::int64_t kCostPerRow = 32;
    const std::int64_t row = job_.lists[list];
    const std::int64_t length = job_.lists.length(list);
    const std::int64_t kept = job_.kept.length(list);
    if (keeps_few(list)) {
      select_by_heap(row, length, items, kept);
    } else {
      reach(Branch::sort_by_radix);
      in_windows(exec, length, kCostPerRow, [&](std::int64_t first, std::int64_t count, Key* keys) HWY_ATTR {
        make_keys(row + first, count, keys);
        for (std::int64_t i = 0; i < count; ++i) items[first + i] = {keys[i], static_cast<Key>(first + i)};
      });
      items = radix_sort(exec, job_.name, items, items + length, length);
    }
    in_windows(exec, kept, kCostPerRow, [&](std::int64_t first, std::int64_t count, Key* order) HWY_ATTR {
      for (std::int64_t i = 0; i < count; ++i) order[i] = items[first + i].position;
      write(order, count, row, job_.kept[list] + first);
    });
  }

  // Calls f(first, count, a tile) in parallel.
  template <class F>
  void in_windows(Exec exec, std::int64_t rows, std::int64_t cost, const F& f) const {
    for_each_chunk(exec, job_.name, rows, cost, [&](std::int64_t first, std::int64_t last) {
      const Workspace<Key[kWindow]> tile;
      for (; first < last; first += kWindow) f(first, std::min(kWindow, last - first), *tile);
    });
  }

  // The heap's top is the last of the best so far. A later row with the same key does not beat it.
  void select_by_heap(std::int64_t row, std::int64_t length, Item* heap, std::int64_t kept) const {
    reach(Branch::sort_by_heap);
    const hn::ScalableTag<Key> tag;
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
        while (i + kLanes < count && hn::AllFalse(tag, hn::Lt(load_lanes<Key>(keys + i), splat<Key>(worst))))
          i += kLanes;
        if (i + kLanes < count) i += hn::FindKnownFirstTrue(tag, hn::Lt(load_lanes<Key>(keys + i), splat<Key>(worst)));
        if (keys[i] >= worst) continue;
        std::pop_heap(heap, heap + kept);
        heap[kept - 1] = {keys[i], static_cast<Key>(first + i)};
        std::push_heap(heap, heap + kept);
        worst = heap[0].key;
      }
    }
    std::sort_heap(heap, heap + kept);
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
  // The threads share a list that is more than one's share, and long enough to pay for a dozen launches.
  const std::int64_t chunks = chunk_count(exec, static_cast<double>(job.lists.total()) * kCostPerRow);
  const std::int64_t least_shared = std::min<std::int64_t>(1 << 15, tuning().piece_rows);
  const std::int64_t shared_from = chunks == 1 ? INT64_MAX : std::max(job.lists.total() / chunks, least_shared);
  for_each_stretch(exec, job.name, job.lists, 1, kCostPerRow, [&](std::int64_t, const Stretch& stretch) {
    sorter.sort_lists(stretch.first, stretch.last, shared_from);
  });
  sorter.sort_shared_lists(exec, shared_from);
}

// Lists of at most one row are in order, and all their rows are kept.
void keep_all_rows(Exec exec, const Sorting& job) {
  const std::int64_t rows = job.lists.total(), step = job.values.per_row;
  ListOperand out = job.out;
  out.data = out.at(0, 0, job.kept.first);
  if (job.result != Sorting::elements) {
    const bool gives_rows = job.result == Sorting::rows;
    return number_rows(exec, {.name = job.name,
                              .lists = Lists::even(1, rows),
                              .out = out,
                              .per_position = gives_rows ? 1 : 0,
                              .offset = gives_rows ? job.first_row + job.lists.first : 0});
  }
  for_each_chunk(exec, job.name, rows, 16, [&](std::int64_t begin, std::int64_t end) {
    copy_block({out.at(0, 0, begin), out.per_row, 0}, {job.values.at(0, 0, job.lists.first + begin), step, 0},
               end - begin, 1, size_of(out.dtype));
  });
}

}  // namespace

void host_sort(Exec exec, const Sorting& given) {
  if (given.lists.max_length == 1) return keep_all_rows(exec, given);
  Sorting job = given;
  // A list keeps rows if it has any, so both lose the same lists.
  const KeptLists lists(exec, job.name, given.lists);
  job.lists = job.kept = static_cast<const Lists&>(lists);
  std::optional<KeptLists> of_results;
  if (given.kept.entries.data != given.lists.entries.data) {
    job.kept = lists.numbers == nullptr
                   ? given.kept
                   : Lists(of_results.emplace(exec, job.name, given.kept, KeptLists::Drop::always));
  }
  if (size_of(job.values.dtype) == 8) return sort_with<std::int64_t>(exec, job);
  sort_with<std::int32_t>(exec, job);
}

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
void serrate::detail::host_sort(Exec exec, const Sorting& job) { SERRATE_DISPATCH(host_sort)(exec, job); }
#endif
