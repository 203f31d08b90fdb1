// A team sorts the short lists that end in its tile. The long ones go to a radix sort, or to a selection.

#include <algorithm>

#include "engine/core/kokkos.hpp"
#include "engine/portable/team.hpp"
#include "engine/tiles/list_tiles.hpp"
#include "ops/sort/long_lists.hpp"
#include "ops/sort/team_merge.hpp"

namespace serrate::detail {

template <class Word>
struct SortShortLists {
  static constexpr int kLanes = kSortLanes;
  using Lane = NoLaneState;

  struct Shared {
    ListTiles::Search search;
    TeamMerge<Word> merge;
    std::uint16_t offsets[kMostShort + 1];  // of the team's lists, in slots
    std::uint16_t list_of[kMergeSlots];
    unsigned longest;

    SERRATE_INLINE Slots slots_around(int slot) const {
      const int list = list_of[slot];
      return {.begin = offsets[list], .count = offsets[list + 1] - offsets[list]};
    }
  };

  Sorting job;
  WordKeys<Word> keys{job};
  ListTiles tiles{job.lists, kMostShort};

  std::int64_t teams() const { return tiles.count(); }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    const Tile tile = tiles.find(team, shared.search, team.rank);
    if (tile.ends == 0) return;
    // Only the first can be long.
    const std::int64_t first_list = tile.list + (job.lists.length(tile.list) > kMostShort ? 1 : 0);
    const auto lists = static_cast<int>(tile.list + tile.ends - first_list);
    const std::int64_t first_row = job.lists[first_list];
    const auto slots = static_cast<int>(job.lists[first_list + lists] - first_row);
    if (slots == 0) return;
    const auto each_slot = [&](const auto& f) {
      team.phase(kLanes, [&](int lane) {
        for (int slot = lane; slot < slots; slot += kLanes) f(slot);
      });
    };
    const auto element = [&](int slot) { return keys.load(job.values.at(0, 0, first_row + slot)); };

    find_lists(team, first_list, lists, slots);
    each_slot([&](int slot) { shared.merge.keys[slot] = keys.key(element(slot)); });
    const auto kept = static_cast<int>(lesser<std::int64_t>(job.kept.max_length, kMostShort));
    const std::uint16_t* order = shared.merge.sort(team, slots, static_cast<int>(shared.longest), kept,
                                                   [&](int slot) { return shared.slots_around(slot); });

    const bool keeps_rows = job.kept.total() == job.lists.total();
    each_slot([&](int slot) {
      const int begin = shared.slots_around(slot).begin;
      if (slot - begin >= kept) return;
      const std::int64_t to_row = keeps_rows ? job.kept.first + (first_row - job.lists.first) + slot
                                             : job.kept[first_list + shared.list_of[slot]] + (slot - begin);
      if (job.result != Sorting::elements) return put_position(job, to_row, first_row + begin, order[slot] - begin);
      Word sorted = 0;
      if (!keys.find_element(shared.merge.keys[order[slot]], sorted)) sorted = element(order[slot]);
      keys.store(job.out.at(0, 0, to_row), sorted);
    });
  }

 private:
  template <class Team>
  SERRATE_INLINE void find_lists(const Team& team, std::int64_t first_list, int lists, int slots) const {
    Shared& shared = team.shared;
    team.phase(kLanes, [&](int lane) {
      if (lane == 0) shared.longest = 0;
      const std::int64_t first_row = job.lists[first_list];
      for (int list = lane; list <= lists; list += kLanes)
        shared.offsets[list] = static_cast<std::uint16_t>(job.lists[first_list + list] - first_row);
    });
    team.phase(kLanes, [&](int lane) {
      int longest = 0;
      for (int slot = lane; slot < slots; slot += kLanes) {
        shared.list_of[slot] = static_cast<std::uint16_t>(last_at_most_in(shared.offsets, lists, slot));
        longest = greater(longest, shared.slots_around(slot).count);
      }
      team.raise(shared.longest, static_cast<unsigned>(longest));
    });
  }
};

struct ClearCount {
  int* count;

  static std::int64_t threads() { return 1; }
  SERRATE_INLINE void operator()(std::int64_t /*thread*/) const { *count = 0; }
};

// The order in which the lists claim their numbers changes no result.
struct FindLongPieces {
  Lists lists;
  LongPieces found;
  Divisor by_rows{found.rows};

  std::int64_t threads() const { return lists.size; }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t list) const {
    std::int64_t last_position = lists.length(list) - 1;
    if (last_position < kMostShort) return;
    const int count = static_cast<int>(by_rows.split(last_position)) + 1;
    LongPiece* own = found.pieces + Kokkos::atomic_fetch_add(found.count, count);
    for (int index = 0; index < count; ++index) own[index] = {.list = list, .index = index, .count = count};
  }
};

LongPieces::LongPieces(Exec exec, const Sorting& job, Scratch& scratch, std::int64_t rows_per_piece)
    : rows(rows_per_piece) {
  const std::int64_t kept_of_a_long_list = std::min<std::int64_t>(job.kept.max_length, kMostShort + 1);
  const std::int64_t long_lists =
      std::min({job.lists.size, job.lists.total() / (kMostShort + 1), job.kept.total() / kept_of_a_long_list});
  most = job.lists.total() / rows + long_lists;
  pieces = scratch.take<LongPiece>(most);
  count = scratch.take<int>(1);
  launch(exec, job.name, ClearCount{count});
  launch(exec, job.name, FindLongPieces{.lists = job.lists, .found = *this}, 16);
}

void portable_sort(Exec exec, const Sorting& job) {
  const bool has_long_lists = job.lists.max_length > kMostShort;
  if (job.lists.size > 1 || job.lists.total() <= kMostShort) {
    with_key_word(job, [&]<class Word>(Word) { launch_teams(exec, job.name, SortShortLists<Word>{job}); });
  }
  if (!has_long_lists) return;
  if (job.kept.max_length <= kMostShort && job.result != Sorting::elements) return select_in_rounds(exec, job);
  sort_by_radix(exec, job);
}

}  // namespace serrate::detail
