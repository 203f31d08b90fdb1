// Orders short lists whose keys are in a tile, without a branch on the data. Included once per target.
#if defined(SERRATE_HOST_RANKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SERRATE_HOST_RANKS_INL
#undef SERRATE_HOST_RANKS_INL
#else
#define SERRATE_HOST_RANKS_INL
#endif

#include <algorithm>

#include "engine/host/batch-inl.hpp"
#include "engine/host/workspace.hpp"
#include "ops/sort/sort.hpp"

#if SERRATE_IS_SIMD_TARGET
HWY_BEFORE_NAMESPACE();
namespace serrate::detail::HWY_NAMESPACE {

inline constexpr std::int64_t kWindow = 2048;  // the rows whose keys are made together
inline constexpr std::int64_t kMostNeighbours = 16;
inline constexpr std::int64_t kPadded = kWindow + 3 * kMostNeighbours;

template <class Key>
class Ranker {
 public:
  // Some consecutive short lists. Rows count from their first, and so do the places of the kept ones.
  struct Window {
    const std::int64_t *starts = nullptr, *kept = nullptr;
    std::int64_t lists = 0, rows = 0, longest = 0;
    Key* keys;              // with kMostNeighbours before them, and twice that after
    Key *places, *sources;  // per row; those that are not kept all go to a spare place
  };

  explicit Ranker(const Sorting& job)
      : most_kept_(job.kept.max_length), gives_positions_(job.result == Sorting::positions) {}

  // Gives each kept place its row, or its position.
  HWY_INLINE void find_order(const Window& window, Key* order) const {
    if (window.longest > kMostNeighbours && most_kept_ * kRowsPerRound < window.longest) return select(window, order);
    if (window.longest <= kMostNeighbours) {
      rank_by_neighbours(window);
    } else {
      rank_by_lists(window, 0, window.lists);
    }
    scatter(window, 0, window.rows, order);
  }

  // It is so if the keys fall only from one list to the next. A few lists at a time, to give up early.
  static HWY_NOINLINE bool is_in_order(const Window window) {
    constexpr std::int64_t kLists = 32;
    const Key* keys = window.keys;
    const std::int64_t origin = window.starts[0];
    for (std::int64_t first = 0; first < window.lists; first += kLists) {
      const std::int64_t last = std::min(first + kLists, window.lists);
      std::int64_t falls = 0;
      for (std::int64_t row = window.starts[first] - origin, end = window.starts[last] - origin; row < end;
           row += kLanes) {
        const auto falling = hn::Gt(load_lanes<Key>(keys + row - 1), load_lanes<Key>(keys + row));
        falls += hn::CountTrue(hn::ScalableTag<Key>(), hn::And(falling, first_lanes<Key>(HWY_MIN(end - row, kLanes))));
      }
      for (std::int64_t list = first; list < last; ++list) {
        const std::int64_t row = window.starts[list] - origin;
        falls -= std::int64_t{keys[row - 1] > keys[row]} & std::int64_t{window.starts[list + 1] > window.starts[list]};
      }
      if (falls > 0) return false;
    }
    return true;
  }

 private:
  static constexpr std::int64_t kLanes = kLanesOf<Key>;
  static constexpr std::int64_t kRowsPerRound = 5;  // with more for each kept one, selecting beats ranking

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

  HWY_INLINE void place(const Window& window, std::int64_t row, VectorOf<Key> rank, VectorOf<Key> first_row,
                        VectorOf<Key> first_place) const {
    const auto is_kept = hn::Lt(rank, splat<Key>(most_kept_));
    store_lanes(hn::IfThenElse(is_kept, hn::Add(rank, first_place), splat<Key>(kWindow)), window.places + row);
    const auto rows = hn::Add(hn::Iota(hn::ScalableTag<Key>(), 0), splat<Key>(row));
    store_lanes(gives_positions_ ? hn::Sub(rows, first_row) : rows, window.sources + row);
  }

  HWY_NOINLINE void rank_by_lists(const Window window, std::int64_t first, std::int64_t last) const {
    for (std::int64_t list = first; list < last; ++list) {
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

  static HWY_INLINE void scatter(const Window window, std::int64_t begin, std::int64_t end, Key* order) {
    for (std::int64_t row = begin; row < end; ++row) order[window.places[row]] = window.sources[row];
  }

  HWY_NOINLINE void select(const Window window, Key* order) const {
    reach(Branch::sort_by_least);
    for (std::int64_t list = 0; list < window.lists; ++list) {
      const std::int64_t begin = window.starts[list] - window.starts[0];
      const std::int64_t length = window.starts[list + 1] - window.starts[list];
      const std::int64_t kept = window.kept[list + 1] - window.kept[list];
      if (kept == 1 || kept * kRowsPerRound < length) {
        select_least(window.keys + begin, length, gives_positions_ ? 0 : begin,
                     order + (window.kept[list] - window.kept[0]), kept);
      } else {
        rank_by_lists(window, list, list + 1);
        scatter(window, begin, begin + length, order);
      }
    }
  }

  // Each round finds the least key that is left, and lists all the rows that have it. Later lists overwrite any too
  // many.
  static HWY_INLINE void select_least(const Key* keys, std::int64_t length, std::int64_t first_number, Key* order,
                                      std::int64_t kept) {
    const hn::ScalableTag<Key> tag;
    const auto inside = [=](std::int64_t i) HWY_ATTR { return first_lanes<Key>(HWY_MIN(length - i, kLanes)); };
    auto floor = splat<Key>(kLowest<Key>);
    for (std::int64_t found = 0; found < kept;) {
      auto least = splat<Key>(kHighest<Key>);
      for (std::int64_t i = 0; i < length; i += kLanes) {
        const auto own = load_lanes<Key>(keys + i);
        least = hn::MaskedMinOr(least, hn::AndNot(hn::Lt(own, floor), inside(i)), least, own);
      }
      least = hn::MinOfLanes(tag, least);
      for (std::int64_t i = 0; i < length; i += kLanes) {
        const auto is_least = hn::And(hn::Eq(load_lanes<Key>(keys + i), least), inside(i));
        store_lanes(hn::Compress(hn::Add(lane_numbers<Key>(), splat<Key>(first_number + i)), is_least), order + found);
        found += hn::CountTrue(tag, is_least);
      }
      floor = hn::Add(least, splat<Key>(1));
    }
  }

  std::int64_t most_kept_;
  bool gives_positions_;
};

}  // namespace serrate::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
