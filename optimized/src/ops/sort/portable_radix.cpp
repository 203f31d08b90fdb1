// A radix sort of the long lists, from the lowest byte of the keys up. In each pass the teams count the digits of their
// pieces, one team per list turns the counts into places, and the teams move their rows there.

#include <algorithm>

#include "engine/portable/team.hpp"
#include "ops/sort/long_lists.hpp"
#include "ops/sort/team_digits.hpp"

namespace serrate::detail {

static_assert(kDigits == kSortLanes, "a lane keeps track of one digit");

struct RadixTables {
  static constexpr int kLanes = kSortLanes;

  LongPieces found;
  unsigned* counts;  // for each piece and digit
  Positions places;  // the same: where in the list its first such row goes

  std::int64_t teams() const { return found.most; }
};

template <class Word>
struct RadixPass : RadixTables {
  Sorting job;
  WordKeys<Word> keys;
  int shift;
  // These start at the lists' first row. The last pass has no `to`, and writes the job's output.
  ListOperand from, to;
  Positions from_positions, to_positions;

  SERRATE_INLINE unsigned digit_of(Word element) const {
    return static_cast<unsigned>(keys.key(element) >> shift) & 255;
  }

  // Calls f(first position, rows) for each tile of the piece.
  template <class F>
  SERRATE_INLINE void for_each_tile(const LongPiece& piece, const F& f) const {
    const std::int64_t end = lesser(job.lists.length(piece.list), (piece.index + 1) * found.rows);
    SERRATE_NO_UNROLL
    for (std::int64_t first = piece.index * found.rows; first < end; first += kDigitSlots)
      f(first, static_cast<int>(lesser<std::int64_t>(end - first, kDigitSlots)));
  }

  // Calls f(i, slot) for the lane's slots among the first `rows`. Neighbouring lanes have neighbouring slots.
  template <class F>
  static SERRATE_INLINE void each_slot(int lane, int rows, const F& f) {
    const int own = (rows - lane + kLanes - 1) / kLanes;
    SERRATE_UNROLL
    for (int i = 0; i < kItemsPerLane; ++i) {
      if (i >= own) break;
      f(i, lane + i * kLanes);
    }
  }

  SERRATE_INLINE void load(Word (&elements)[kItemsPerLane], int lane, std::int64_t first_row, int rows) const {
    const std::byte* next = from.at(0, 0, first_row - job.lists.first + lane);
    const std::int64_t step = kLanes * from.per_row;
    keys.with_element([&](auto stored) {
      each_slot(lane, rows, [&](int i, int) { elements[i] = read<decltype(stored)>(next + i * step); });
    });
  }
};

template <class Word>
struct CountDigits : RadixPass<Word> {
  using Lane = NoLaneState;
  struct Shared {
    unsigned counts[kDigits];
  };

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    if (team.rank >= *this->found.count) return;
    const LongPiece piece = this->found.pieces[team.rank];
    unsigned* in_piece = team.shared.counts;
    team.phase(kDigits, [&](int digit) { in_piece[digit] = 0; });
    team.phase(kSortLanes, [&](int lane) {
      this->for_each_tile(piece, [&](std::int64_t first, int rows) {
        Word elements[kItemsPerLane];
        this->load(elements, lane, this->job.lists[piece.list] + first, rows);
        this->each_slot(lane, rows, [&](int i, int) { team.add(in_piece[this->digit_of(elements[i])], 1); });
      });
    });
    team.phase(kDigits, [&](int digit) { this->counts[team.rank * kDigits + digit] = in_piece[digit]; });
  }
};

struct PlaceDigits : RadixTables {
  using Lane = NoLaneState;
  using Shared = TeamSum<std::int64_t, kDigits>;

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    if (team.rank >= *found.count) return;
    const LongPiece piece = found.pieces[team.rank];
    if (piece.index > 0) return;
    const std::int64_t first = team.rank * kDigits;
    team.phase(kDigits, [&](int digit) {
      std::int64_t total = 0;
      for_each_count(counts + (first + digit), piece.count, [&](int, unsigned count) { total += count; });
      team.shared.give(digit, total);
    });
    team.shared.run(team);
    team.phase(kDigits, [&](int digit) {
      std::int64_t place = team.shared.before(digit);
      for_each_count(counts + (first + digit), piece.count, [&](int index, unsigned count) {
        places.put(first + digit + index * kDigits, place);
        place += count;
      });
    });
  }

 private:
  template <class F>
  static SERRATE_INLINE void for_each_count(const unsigned* of_first_piece, int pieces, const F& f) {
    constexpr int kInFlight = 8;
    int index = 0;
    SERRATE_NO_UNROLL
    for (; index + kInFlight <= pieces; index += kInFlight) {
      unsigned held[kInFlight];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) held[i] = of_first_piece[(index + i) * kDigits];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) f(index + i, held[i]);
    }
    SERRATE_NO_UNROLL
    for (; index < pieces; ++index) f(index, of_first_piece[index * kDigits]);
  }
};

template <class Word>
struct MoveByDigits : RadixPass<Word> {
  using RadixPass<Word>::each_slot;
  using RadixPass<Word>::job;
  using RadixPass<Word>::kLanes;

  struct Lane : DigitLane {
    Word elements[kItemsPerLane];
    std::int64_t next_place;  // of the lane's digit
  };

  struct Shared {
    union {
      TeamDigits digits;
      Word elements[kDigitSlots];
      std::int64_t positions[kDigitSlots];
    };
    unsigned counts[kDigits];
    TeamSum<unsigned, kDigits> first_slots;  // of each digit, once they are in order
    std::int64_t slot_to_place[kDigits];     // what to add to a slot of that digit
  };

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    if (team.rank >= *this->found.count) return;
    const LongPiece piece = this->found.pieces[team.rank];
    const std::int64_t list_begin = job.lists[piece.list];
    team.phase(kDigits, [&](int digit) { team.own(digit).next_place = this->places[team.rank * kDigits + digit]; });
    this->for_each_tile(piece, [&](std::int64_t first, int rows) {
      put_in_order(team, list_begin + first, rows);
      const bool is_last_pass = this->to.data == nullptr;
      if (!is_last_pass || job.result == Sorting::elements) move_elements(team, piece.list, rows);
      if (job.result != Sorting::elements) move_positions(team, piece.list, first, rows);
    });
  }

 private:
  // Leaves each lane the items of its slots, and the elements that came from those slots.
  template <class Team>
  SERRATE_INLINE void put_in_order(const Team& team, std::int64_t first_row, int rows) const {
    Shared& shared = team.shared;
    team.phase(kDigits, [&](int digit) { shared.counts[digit] = 0; });
    team.phase(kLanes, [&](int lane) {
      Lane& own = team.own(lane);
      this->load(own.elements, lane, first_row, rows);
      each_slot(lane, rows, [&](int i, int slot) {
        const unsigned digit = this->digit_of(own.elements[i]);
        shared.digits.striped(lane, i) = DigitItem::of(digit, slot);
        team.add(shared.counts[digit], 1);
      });
      if (lane < (-rows & (kItemsPerLane - 1))) shared.digits[rows + lane] = DigitItem::of(kDigits - 1, rows + lane);
    });
    team.phase(kDigits, [&](int digit) { shared.first_slots.give(digit, shared.counts[digit]); });
    shared.first_slots.run(team);
    shared.digits.sort(team, rows);
    team.phase(kLanes, [&](int lane) {
      Lane& own = team.own(lane);
      SERRATE_UNROLL
      for (int i = 0; i < kItemsPerLane; ++i) own.items[i] = shared.digits.striped(lane, i);
      shared.slot_to_place[lane] = own.next_place - shared.first_slots.before(lane);
      own.next_place += shared.counts[lane];
    });
  }

  template <class Team>
  SERRATE_INLINE void move_elements(const Team& team, std::int64_t list, int rows) const {
    Shared& shared = team.shared;
    team.phase(kLanes, [&](int lane) {
      SERRATE_UNROLL
      for (int i = 0; i < kItemsPerLane; ++i) shared.elements[lane + i * kLanes] = team.own(lane).elements[i];
    });
    const bool is_last_pass = this->to.data == nullptr;
    std::byte* first =
        is_last_pass ? job.out.at(0, 0, job.kept[list]) : this->to.at(0, 0, job.lists[list] - job.lists.first);
    const std::int64_t step = is_last_pass ? job.out.per_row : this->to.per_row;
    team.phase(kLanes, [&](int lane) {
      this->keys.with_element([&](auto stored) {
        each_slot(lane, rows, [&](int i, int slot) {
          const DigitItem item = team.own(lane).items[i];
          const std::int64_t place = shared.slot_to_place[item.digit()] + slot;
          write(first + place * step, static_cast<decltype(stored)>(shared.elements[item.origin()]));
        });
      });
    });
  }

  template <class Team>
  SERRATE_INLINE void move_positions(const Team& team, std::int64_t list, std::int64_t first, int rows) const {
    Shared& shared = team.shared;
    const std::int64_t list_begin = job.lists[list];
    const std::int64_t in_buffers = list_begin - job.lists.first;
    team.phase(kLanes, [&](int lane) {
      if (this->shift == 0) return each_slot(lane, rows, [&](int, int slot) { shared.positions[slot] = first + slot; });
      const Positions earlier = this->from_positions.from(in_buffers + first);
      each_slot(lane, rows, [&](int, int slot) { shared.positions[slot] = earlier[slot]; });
    });
    const std::int64_t kept_begin = job.kept[list];
    team.phase(kLanes, [&](int lane) {
      each_slot(lane, rows, [&](int i, int slot) {
        const DigitItem item = team.own(lane).items[i];
        const std::int64_t place = shared.slot_to_place[item.digit()] + slot;
        const std::int64_t position = shared.positions[item.origin()];
        if (this->to.data != nullptr) return this->to_positions.put(in_buffers + place, position);
        if (place < job.kept.max_length) put_position(job, kept_begin + place, list_begin, position);
      });
    });
  }
};

namespace {

// One team adds up the counts of a list's pieces, so they must be few.
std::int64_t rows_per_piece(const Sorting& job) {
  const std::int64_t most_pieces = tuned_limit(1024, 2);
  return parts_of(parts_of<std::int64_t>(job.lists.max_length, kDigitSlots), most_pieces) * kDigitSlots;
}

struct Buffer {
  ListOperand elements = {};
  Positions positions = {};
};

Buffer take_buffer(Scratch& scratch, const Sorting& job) {
  const std::int64_t size = size_of(job.values.dtype);
  std::byte* data = scratch.take<std::byte>(job.lists.total() * size);
  return {.elements = {.data = data, .dtype = job.values.dtype, .per_row = size, .per_list = 0},
          .positions = Positions::take(scratch, job, job.result == Sorting::elements ? 0 : job.lists.total())};
}

}  // namespace

void sort_by_radix(Exec exec, const Sorting& job) {
  reach(Branch::sort_in_passes);
  Scratch scratch(exec, job.name);
  const LongPieces found(exec, job, scratch, rows_per_piece(job));
  const RadixTables tables{.found = found,
                           .counts = scratch.take<unsigned>(found.most * kDigits),
                           .places = Positions::take(scratch, job, found.most * kDigits)};
  const int passes = std::clamp(parts_of(job.key_bits, 8), 1, size_of(job.values.dtype));
  Buffer buffers[2];
  for (int i = 0; i < std::min(passes - 1, 2); ++i) buffers[i] = take_buffer(scratch, job);

  Buffer from{.elements = job.values};
  from.elements.data = job.values.at(0, 0, job.lists.first);
  for (int number = 0; number < passes; ++number) {
    const Buffer to = number + 1 < passes ? buffers[number % 2] : Buffer{};
    with_key_word(job, [&]<class Word>(Word) {
      const RadixPass<Word> pass{tables,        job,         WordKeys<Word>(job), 8 * number,
                                 from.elements, to.elements, from.positions,      to.positions};
      launch_teams(exec, job.name, CountDigits<Word>{pass});
      launch_teams(exec, job.name, PlaceDigits{tables});
      launch_teams(exec, job.name, MoveByDigits<Word>{pass});
    });
    from = to;
  }
}

}  // namespace serrate::detail
