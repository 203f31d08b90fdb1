// A radix sort of the long lists, from the lowest byte of the keys up. In each pass the teams count the digits of their
// pieces, then they add up each digit's counts down the list, and then they move their rows to those places.

#include <algorithm>

#include "engine/device/team.hpp"
#include "ops/sort/long_lists.hpp"
#include "ops/sort/team_digits.hpp"

namespace serrate::detail {

inline constexpr int kDigitBits = 8;
static_assert(kDigits == 1 << kDigitBits && kDigits == kSortLanes, "a lane keeps track of one digit");

struct RadixTables {
  static constexpr int kLanes = kSortLanes;

  LongPieces found;
  unsigned* counts;  // for each piece and digit
  // The same: how many such rows lie in the list's earlier pieces. Its first piece, which has none, keeps the total.
  Positions earlier;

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
  ListOperand sorted_elements = job.sorted_elements();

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
    const LongPiece piece = this->found[team.rank];
    if (piece.count == 0) return;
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

// The first teams of a list share its digits out. The lanes of each form groups, which share the pieces out.
struct PlaceDigits : RadixTables {
  using Lane = NoLaneState;
  struct Shared {
    std::int64_t totals[kLanes];
  };

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    constexpr int kMostShift = 5;  // which leaves a team a sector of each piece's counts
    const LongPiece piece = found[team.rank];
    int shift = 0;
    while (shift < kMostShift && piece.count >> shift > most_pieces_per_lane) ++shift;
    const int groups = 1 << shift, digits = kDigits >> shift;
    if (piece.count == 0 || piece.index >= groups) return;
    if (groups > 1) reach(Branch::digits_shared_out);
    const std::int64_t first_entry = (team.rank - piece.index) * kDigits + piece.index * digits;
    const auto group_of = [&](int lane) { return lane >> (kDigitBits - shift); };
    const auto through_share = [&](int lane, const auto& f) {
      const int begin = piece.count * group_of(lane) >> shift, end = piece.count * (group_of(lane) + 1) >> shift;
      for_each_count(first_entry + (begin * kDigits + (lane & (digits - 1))), end - begin, f);
    };

    team.phase(kLanes, [&](int lane) {
      std::int64_t total = 0;
      through_share(lane, [&](std::int64_t, unsigned count) { total += count; });
      team.shared.totals[lane] = total;
    });
    team.phase(digits, [&](int digit) {
      std::int64_t total = 0;
      SERRATE_NO_UNROLL
      for (int lane = digit; lane < kLanes; lane += digits) {
        const std::int64_t own = team.shared.totals[lane];
        team.shared.totals[lane] = total;
        total += own;
      }
      earlier.put(first_entry + digit, total);
    });
    if (piece.count == 1) return;
    team.phase(kLanes, [&](int lane) {
      std::int64_t total = team.shared.totals[lane];
      through_share(lane, [&](std::int64_t entry, unsigned count) {
        if (entry >= first_entry + digits) earlier.put(entry, total);
        total += count;
      });
    });
  }

  int most_pieces_per_lane = static_cast<int>(tuned_limit(16, 1));

 private:
  // Calls f(entry, count) for one digit in so many pieces.
  template <class F>
  SERRATE_INLINE void for_each_count(std::int64_t entry, int pieces, const F& f) const {
    constexpr int kInFlight = 8;
    SERRATE_NO_UNROLL
    for (; pieces >= kInFlight; pieces -= kInFlight, entry += kInFlight * kDigits) {
      unsigned held[kInFlight];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) held[i] = counts[entry + i * kDigits];
      SERRATE_UNROLL
      for (int i = 0; i < kInFlight; ++i) f(entry + i * kDigits, held[i]);
    }
    SERRATE_NO_UNROLL
    for (; pieces > 0; --pieces, entry += kDigits) f(entry, counts[entry]);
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
      TeamSum<std::int64_t, kDigits> first_places;  // of each digit, in the list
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
    const LongPiece piece = this->found[team.rank];
    if (piece.count == 0) return;
    const std::int64_t list_begin = job.lists[piece.list];
    find_places(team, piece);
    this->for_each_tile(piece, [&](std::int64_t first, int rows) {
      put_in_order(team, list_begin + first, rows);
      if (this->to.data != nullptr || this->sorted_elements.data != nullptr) move_elements(team, piece.list, rows);
      if (job.result != Sorting::elements) move_positions(team, piece.list, first, rows);
    });
  }

 private:
  template <class Team>
  SERRATE_INLINE void find_places(const Team& team, const LongPiece& piece) const {
    TeamSum<std::int64_t, kDigits>& first_places = team.shared.first_places;
    team.phase(kDigits, [&](int digit) {
      team.own(digit).next_place = piece.index == 0 ? 0 : this->earlier[team.rank * kDigits + digit];
      first_places.give(digit, this->earlier[(team.rank - piece.index) * kDigits + digit]);
    });
    first_places.run(team);
    team.phase(kDigits, [&](int digit) { team.own(digit).next_place += first_places.before(digit); });
  }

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
    std::byte* first = is_last_pass ? this->sorted_elements.at(0, 0, job.kept[list])
                                    : this->to.at(0, 0, job.lists[list] - job.lists.first);
    const std::int64_t step = is_last_pass ? this->sorted_elements.per_row : this->to.per_row;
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

// Enough pieces to fill a device. More would only have more counts to add up.
std::int64_t rows_per_piece(const Sorting& job) {
  const std::int64_t most_pieces = tuned_limit(1024, 3);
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
                           .earlier = Positions::take(scratch, job, found.most * kDigits)};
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
