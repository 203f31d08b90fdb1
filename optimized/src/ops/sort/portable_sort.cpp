// A team sorts the short lists that end in its tile. The long ones go to a radix sort, or to a selection.

#include <algorithm>

#include "engine/device/list_tiles.hpp"
#include "engine/device/team.hpp"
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
  ListOperand sorted_elements = job.sorted_elements();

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
      if (job.result != Sorting::elements) put_position(job, to_row, first_row + begin, order[slot] - begin);
      if (sorted_elements.data == nullptr) return;
      Word sorted = 0;
      if (!keys.find_element(shared.merge.keys[order[slot]], sorted)) sorted = element(order[slot]);
      keys.store(sorted_elements.at(0, 0, to_row), sorted);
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

// The number of each list's first piece. It leaves room for the pieces of all earlier lists, without counting them.
struct FirstPieces {
  Lists lists, kept;
  Divisor by_rows, by_long_list, by_kept_of_a_long_list;

  SERRATE_INLINE std::int64_t operator[](std::int64_t list) const {
    const auto divided = [](std::int64_t rows, const Divisor& divisor) { return divisor.split(rows); };
    const std::int64_t rows = lists[list] - lists.first;
    const std::int64_t most_long_lists =
        lesser(lesser(list, divided(rows, by_long_list)), divided(kept[list] - kept.first, by_kept_of_a_long_list));
    return divided(rows, by_rows) + most_long_lists;
  }
};

struct FindLongPieces {
  FirstPieces first_pieces;
  LongPiece* pieces;
  std::int64_t most;

  std::int64_t threads() const { return most; }

  SERRATE_INLINE void operator()(std::int64_t number) const {
    const std::int64_t list = last_at_most(first_pieces, 0, first_pieces.lists.size, number);
    const auto index = static_cast<int>(number - first_pieces[list]);
    std::int64_t last_position = first_pieces.lists.length(list) - 1;
    const int count = last_position < kMostShort ? 0 : static_cast<int>(first_pieces.by_rows.split(last_position)) + 1;
    pieces[number] = {.list = list, .index = index, .count = index < count ? count : 0};
  }
};

LongPieces::LongPieces(Exec exec, const Sorting& job, Scratch& scratch, std::int64_t rows_per_piece)
    : rows(rows_per_piece), most(parts_of(job.lists.total(), rows)) {
  if (job.lists.size == 1) return;
  const std::int64_t kept_of_a_long_list = std::min<std::int64_t>(job.kept.max_length, kMostShort + 1);
  most = job.lists.total() / rows +
         std::min({job.lists.size, job.lists.total() / (kMostShort + 1), job.kept.total() / kept_of_a_long_list});
  pieces_ = scratch.take<LongPiece>(most);
  const FirstPieces first_pieces{.lists = job.lists,
                                 .kept = job.kept,
                                 .by_rows = Divisor(rows),
                                 .by_long_list = Divisor(kMostShort + 1),
                                 .by_kept_of_a_long_list = Divisor(kept_of_a_long_list)};
  launch(exec, job.name, FindLongPieces{.first_pieces = first_pieces, .pieces = pieces_, .most = most});
}

void portable_sort(Exec exec, const Sorting& job) {
  const bool has_long_lists = std::min(job.lists.max_length, job.lists.total()) > kMostShort;
  if (job.lists.size > 1 || job.lists.total() <= kMostShort) {
    with_key_word(job, [&]<class Word>(Word) { launch_teams(exec, job.name, SortShortLists<Word>{job}); });
  }
  if (!has_long_lists) return;
  if (job.kept.max_length <= kMostShort && job.result != Sorting::elements) return select_in_rounds(exec, job);
  sort_by_radix(exec, job);
}

}  // namespace serrate::detail
