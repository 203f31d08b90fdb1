// The first k of each long list. A team picks the first k of one piece. In each later round a team picks them from the
// candidates of several neighbouring pieces, and leaves them with the first of those.

#include "engine/device/team.hpp"
#include "engine/device/team_sum.hpp"
#include "ops/sort/long_lists.hpp"
#include "ops/sort/team_merge.hpp"

namespace serrate::detail {

template <class Word>
struct SelectRound {
  static constexpr int kLanes = kSortLanes;
  static constexpr int kPerLane = kMergeSlots / kLanes;

  struct Lane {
    Word keys[kPerLane];
    unsigned survivors;  // a bit for each key
    std::int64_t positions[kMostShort / kLanes];
  };

  struct Shared {
    TeamMerge<Word> merge;
    std::uint16_t origins[kMergeSlots];  // the slot that each of the merge's keys was loaded into
    Word least_inverted[kLanes];         // of each group of slots
    Word bound;
    TeamSum<int, kLanes> places;
  };

  Sorting job;
  LongPieces found;
  Positions candidates;  // k for each piece
  int k;
  std::int64_t pieces_before = 0;  // how many a team covered in the last round
  std::int64_t pieces_covered = 1;
  WordKeys<Word> keys{job};

  std::int64_t teams() const { return found.most; }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    const LongPiece piece = found[team.rank];
    if ((piece.index & (pieces_covered - 1)) != 0 || piece.count <= pieces_before) return;
    const std::int64_t list_begin = job.lists[piece.list];
    const std::int64_t first_position = std::int64_t{piece.index} * kMergeSlots;
    const std::int64_t rows = lesser(job.lists.length(piece.list) - first_position, pieces_covered * kMergeSlots);
    const int slots = pieces_before == 0 ? static_cast<int>(rows) : candidates_of(rows);
    const auto position_of = [&](int slot) {
      if (pieces_before == 0) return first_position + slot;
      return candidates[(team.rank + slot / k * pieces_before) * k + slot % k];
    };

    team.phase(kLanes, [&](int lane) {
      for (int slot = lane; slot < slots; slot += kLanes)
        shared.merge.keys[slot] = keys.key(keys.load(job.values.at(0, 0, list_begin + position_of(slot))));
    });
    find_bound(team, slots);
    const int survivors = drop_past_bound(team, slots);
    const std::uint16_t* order =
        shared.merge.sort(team, survivors, survivors, k, [=](int) { return Slots{0, survivors}; });
    // All are read before any is written, as the first piece's candidates are replaced.
    team.phase(kLanes, [&](int lane) {
      SERRATE_UNROLL
      for (int i = 0; i < kMostShort / kLanes; ++i) {
        const int place = lane + i * kLanes;
        if (place < lesser(k, slots)) team.own(lane).positions[i] = position_of(shared.origins[order[place]]);
      }
    });
    team.phase(kLanes, [&](int lane) {
      SERRATE_UNROLL
      for (int i = 0; i < kMostShort / kLanes; ++i) {
        const int place = lane + i * kLanes;
        if (place >= lesser(k, slots)) break;
        const std::int64_t position = team.own(lane).positions[i];
        if (piece.count <= pieces_covered) {
          put_position(job, job.kept[piece.list] + place, list_begin, position);
        } else {
          candidates.put(team.rank * k + place, position);
        }
      }
    });
  }

 private:
  // Of k groups of slots, each has a key that is at most the largest of their least keys. So no larger key is wanted.
  template <class Team>
  SERRATE_INLINE void find_bound(const Team& team, int slots) const {
    Shared& shared = team.shared;
    const bool has_groups = k <= lesser(slots, +kLanes);
    team.phase(kLanes, [&](int lane) {
      shared.least_inverted[lane] = 0;
      if (lane == 0) shared.bound = has_groups ? 0 : ~Word{0};
    });
    if (!has_groups) return;
    team.phase(slots, [&](int lane) {
      Word least = ~Word{0};
      for (int slot = lane; slot < slots; slot += kLanes) least = lesser(least, shared.merge.keys[slot]);
      team.raise(shared.least_inverted[lane % k], static_cast<Word>(~least));
    });
    team.phase(k, [&](int group) { team.raise(shared.bound, static_cast<Word>(~shared.least_inverted[group])); });
  }

  // Moves the others to the front in their order, and returns their number.
  template <class Team>
  SERRATE_INLINE int drop_past_bound(const Team& team, int slots) const {
    Shared& shared = team.shared;
    team.phase(kLanes, [&](int lane) {
      Lane& own = team.own(lane);
      own.survivors = 0;
      SERRATE_UNROLL
      for (int i = 0; i < kPerLane; ++i) {
        own.keys[i] = shared.merge.keys[lane * kPerLane + i];
        if (lane * kPerLane + i < slots && own.keys[i] <= shared.bound) own.survivors |= 1U << i;
      }
      shared.places.give(lane, count_bits(own.survivors));
    });
    shared.places.run(team);
    team.phase(kLanes, [&](int lane) {
      const Lane& own = team.own(lane);
      int place = shared.places.before(lane);
      SERRATE_UNROLL
      for (int i = 0; i < kPerLane; ++i) {
        if ((own.survivors >> i & 1U) == 0) continue;
        shared.merge.keys[place] = own.keys[i];
        shared.origins[place++] = static_cast<std::uint16_t>(lane * kPerLane + i);
      }
    });
    return shared.places.total();
  }

  // Each team of the last round left k, or all its rows if they were fewer.
  SERRATE_INLINE int candidates_of(std::int64_t rows) const {
    int count = 0;
    for (; rows > 0; rows -= pieces_before * kMergeSlots) count += static_cast<int>(lesser<std::int64_t>(rows, k));
    return count;
  }
};

void select_in_rounds(Exec exec, const Sorting& job) {
  Scratch scratch(exec, job.name);
  const LongPieces found(exec, job, scratch, kMergeSlots);
  const auto k = static_cast<int>(job.kept.max_length);
  const Positions candidates = Positions::take(scratch, job, found.most * k);
  constexpr unsigned kMostJoined = 64;
  const std::int64_t joined = std::bit_floor(std::min<unsigned>(kMergeSlots / k, kMostJoined));
  with_key_word(job, [&]<class Word>(Word) {
    SelectRound<Word> round{.job = job, .found = found, .candidates = candidates, .k = k};
    launch_teams(exec, job.name, round);
    while (round.pieces_covered * kMergeSlots < job.lists.max_length) {
      reach(Branch::sort_of_candidates);
      round.pieces_before = round.pieces_covered;
      round.pieces_covered *= joined;
      launch_teams(exec, job.name, round);
    }
  });
}

}  // namespace serrate::detail
