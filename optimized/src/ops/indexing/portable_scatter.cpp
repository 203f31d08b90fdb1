// Threads run in no order, so repeated indices are settled before anything is written.

#include <bit>

#include "engine/core/kokkos.hpp"
#include "engine/device/elements.hpp"
#include "engine/device/launch.hpp"
#include "ops/indexing/scatter.hpp"

namespace serrate::detail {

// For each place of `out` that is written, the last position along the axis that writes it. It has a slot per place,
// or, if the writes are few beside `out`, it is a hash table.
struct LastWriters {
  static constexpr std::int64_t kFree = -1;

  std::int64_t* positions;
  std::int64_t* places;  // the place that each slot stands for; null for a slot per place
  std::int64_t slots;
  int hash_shift;

  // Claims a free slot if the place has none.
  KOKKOS_INLINE_FUNCTION std::int64_t* of(std::int64_t place) const {
    if (places == nullptr) return positions + place;
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    auto slot = static_cast<std::int64_t>(static_cast<std::uint64_t>(place) * kGoldenRatio >> hash_shift);
    while (true) {
      const std::int64_t owner = Kokkos::atomic_compare_exchange(places + slot, std::int64_t{kFree}, place);
      if (owner == kFree || owner == place) return positions + slot;
      slot = (slot + 1) & (slots - 1);
    }
  }
};

struct ClearWriters : LastWriters {
  std::int64_t threads() const { return slots; }

  SERRATE_INLINE void operator()(std::int64_t slot) const {
    positions[slot] = 0;
    if (places != nullptr) places[slot] = kFree;
  }
};

template <class Word>
struct PutPass {
  static constexpr int kPosition = kKey;  // the loop's operand that counts along the axis
  enum Phase : std::uint8_t { kClaim, kWrite };

  Columns elements;
  Operand out, values;
  Entries indices;
  Axis axis, places;
  LastWriters writers;
  Phase phase;

  std::int64_t threads() const { return elements.count(); }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t thread) const {
    const Steps at = elements.offsets(thread);
    const std::int64_t index = indices[at[Put::kIndex]];
    std::int64_t* writer = writers.of(at[Put::kPlace] + places.offset(index));
    if (phase == kClaim) {
      Kokkos::atomic_fetch_max(writer, at[kPosition]);
    } else if (*writer == at[kPosition]) {
      const Word value = values.data != nullptr ? read<Word>(values.data + at[1]) : static_cast<Word>(values.scalar);
      write(out.data + (at[0] + axis.offset(index)), value);
    }
  }
};

void portable_put(Exec exec, const Put& job) {
  // Neighbouring threads take neighbouring indices.
  Loop loop;
  loop.lead = Put::kIndex;
  Steps along = job.along.stride;
  along[kKey] = 1;
  loop.add(job.along.extent, along);
  for (int d = 0; d < job.others.rank; ++d) loop.add(job.others.dim[d].extent, job.others.dim[d].stride);
  loop.merge();

  Scratch scratch(exec, job.name);
  constexpr std::int64_t kMostPlacesPerWrite = 8;
  LastWriters writers{.positions = nullptr, .places = nullptr, .slots = job.out_size, .hash_shift = 0};
  if (job.out_size / kMostPlacesPerWrite > loop.size) {
    reach(Branch::put_by_hashing);
    const std::uint64_t slots = std::bit_ceil(2 * static_cast<std::uint64_t>(loop.size));
    writers.slots = static_cast<std::int64_t>(slots);
    writers.hash_shift = 64 - std::countr_zero(slots);
    writers.places = scratch.take<std::int64_t>(writers.slots);
  }
  writers.positions = scratch.take<std::int64_t>(writers.slots);
  launch(exec, job.name, ClearWriters{writers}, 16);
  with_word(job.out.size, [&]<class Word>(Word) {
    using Pass = PutPass<Word>;
    for (const auto phase : {Pass::kClaim, Pass::kWrite}) {
      launch(exec, job.name,
             Pass{.elements = Columns(loop),
                  .out = job.out,
                  .values = job.values,
                  .indices = job.indices,
                  .axis = job.axis,
                  .places = job.places,
                  .writers = writers,
                  .phase = phase});
    }
  });
}

}  // namespace serrate::detail
