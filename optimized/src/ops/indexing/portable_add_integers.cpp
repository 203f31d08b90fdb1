// Integers add up alike in any order, so atomics serve. Those on one address take turns, so a team first adds up in its
// own scratch: each of its elements claims a bin for its address, and those whose claim stands are added there.

#include "engine/core/kokkos.hpp"
#include "engine/device/elements.hpp"
#include "engine/device/small_numbers.hpp"
#include "engine/device/team.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {

template <class Word>
struct AddIntegers {
  static constexpr int kLanes = 256;
  static constexpr int kPerLane = 8;
  static constexpr int kBinBits = 11;
  static constexpr int kBins = 1 << kBinBits;
  static constexpr bool kIsWide = sizeof(Word) == 8;

  struct Lane {
    std::int64_t places[kPerLane];  // in `out`, in elements
    Word terms[kPerLane];
  };

  struct Shared {
    std::int64_t places[kBins];
    // In halves, as a GPU adds 64 bits of scratch only by trying until no other thread comes between.
    unsigned low[kBins], high[kIsWide ? kBins : 1];
  };

  Columns elements;         // whose key is the row
  ListOperand out, values;  // without values, each term is 1
  Entries indices;
  Axis axis;
  int bin_mask = static_cast<int>(tuned_limit(kBins, 8)) - 1;

  std::int64_t teams() const { return parts_of<std::int64_t>(elements.count(), kLanes * kPerLane); }

  template <class Team>
  SERRATE_INLINE void operator()(const Team& team) const {
    Shared& shared = team.shared;
    const std::int64_t first = team.rank * (kLanes * kPerLane);
    const auto count = static_cast<int>(lesser<std::int64_t>(elements.count() - first, kLanes * kPerLane));
    team.phase(kLanes, [&](int lane) {
      Lane& own = team.own(lane);
      for (int bin = lane; bin <= bin_mask; bin += kLanes) {
        shared.low[bin] = 0;
        if constexpr (kIsWide) shared.high[bin] = 0;
      }
      SERRATE_UNROLL
      for (int i = 0; i < kPerLane; ++i) {
        const Steps at = elements.offsets(first + lesser(lane + i * kLanes, count - 1));
        own.places[i] = static_cast<std::uint64_t>(at[0] + axis.offset(indices[at[kKey]])) / sizeof(Word);
        own.terms[i] = values.data != nullptr ? read<Word>(values.data + at[1]) : 1;
      }
      SERRATE_UNROLL
      for (int i = 0; i < kPerLane; ++i) team.put(shared.places[bin_of(own.places[i])], own.places[i]);
    });
    team.phase(count, [&](int lane) {
      SERRATE_UNROLL
      for (int i = 0; i < kPerLane; ++i) {
        if (lane + i * kLanes < count) add(team, team.own(lane).places[i], team.own(lane).terms[i]);
      }
    });
    team.phase(kLanes, [&](int lane) {
      for (int bin = lane; bin <= bin_mask; bin += kLanes) {
        Word sum = shared.low[bin];
        if constexpr (kIsWide) sum |= Word{shared.high[bin]} << 32;
        if (sum != 0) add_to_out(shared.places[bin], sum);
      }
    });
  }

 private:
  // Neighbours get neighbouring bins, and columns that are a power of two apart get different ones.
  SERRATE_INLINE int bin_of(std::int64_t place) const {
    return static_cast<int>((place + (place >> kBinBits) + (place >> 2 * kBinBits)) & bin_mask);
  }

  SERRATE_INLINE void add_to_out(std::int64_t place, Word term) const {
    Kokkos::atomic_add(reinterpret_cast<Word*>(out.data) + place, term);
  }

  template <class Team>
  SERRATE_INLINE void add(const Team& team, std::int64_t place, Word term) const {
    Shared& shared = team.shared;
    const int bin = bin_of(place);
    if (shared.places[bin] != place) {
      reach(Branch::bins_collide);
      return add_to_out(place, term);
    }
    const auto low = static_cast<unsigned>(term);
    const unsigned before = team.fetch_add(shared.low[bin], low);
    if constexpr (kIsWide) {
      const unsigned high = static_cast<unsigned>(term >> 32) + (before + low < before ? 1 : 0);
      if (high != 0) team.add(shared.high[bin], high);
    }
  }
};

void portable_add_integers(Exec exec, const IndexAdd& job) {
  Loop elements;
  elements.lead = 1;
  Steps row{0, job.operand[1].per_row};
  row[kKey] = 1;
  elements.add(job.lists.last, row);
  for (int d = 0; d < job.columns.rank; ++d) elements.add(job.columns.dim[d].extent, job.columns.dim[d].stride);
  elements.merge();
  const auto add = [&]<class Word>(Word) {
    launch_teams(exec, job.name,
                 AddIntegers<Word>{.elements = Columns(elements),
                                   .out = job.operand[0],
                                   .values = job.operand[1],
                                   .indices = job.indices,
                                   .axis = job.axis});
  };
  if (job.operand[0].dtype == DType::i32) return add(std::uint32_t{});
  add(std::uint64_t{});
}

}  // namespace serrate::detail
