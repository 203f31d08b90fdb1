// Threads run in no order, so repeated indices are settled before anything is written.

#include <algorithm>
#include <bit>

#include "engine/core/convert.hpp"
#include "engine/core/kokkos.hpp"
#include "engine/walk/numbering.hpp"
#include "engine/walk/portable_walk.hpp"
#include "ops/indexing/scatter.hpp"
#include "ops/sort/sort.hpp"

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

struct FindTargets {
  Entries indices;
  Axis axis;
  std::int64_t* targets;
  std::int64_t count;

  std::int64_t threads() const { return count; }
  SERRATE_INLINE void operator()(std::int64_t i) const { targets[i] = axis.offset(indices[i]); }
};

Grouped group_by_target(Exec exec, const IndexAdd& job, std::int64_t* targets, std::int64_t* order) {
  launch(exec, job.name,
         FindTargets{.indices = job.indices, .axis = job.axis, .targets = targets, .count = job.lists.last}, 32);
  sort(exec, {.name = job.name,
              .lists = job.lists,
              .values = numbers_at(targets),
              .descending = false,
              .result = Sorting::positions,
              .kept = job.lists,
              .out = numbers_at(order)});
  return {targets, order};
}

// The thread of a group's first row adds them all.
template <class T>
struct AddGroups {
  Columns columns;
  ListOperand out, values;
  Grouped rows;
  std::int64_t count;

  std::int64_t threads() const { return count * columns.count(); }

  SERRATE_INLINE void operator()(std::int64_t column) const {
    using A = std::conditional_t<std::is_integral_v<T>, std::uint64_t, Computed<T>>;
    std::int64_t i = columns.split(column);
    const std::int64_t target = rows.targets[rows.order[i]];
    if (i > 0 && rows.targets[rows.order[i - 1]] == target) return;
    const Steps at = columns.offsets(column);
    std::byte* to = out.data + (at[0] + target);
    A sum = kIsShortFloat<T> && out.dtype == DType::f32 ? read<A>(to) : convert<A>(read<T>(to));
    for (; i < count && rows.targets[rows.order[i]] == target; ++i) {
      sum += convert<A>(read<T>(values.at(at[1], 0, rows.order[i])));
    }
    write_sum<T>(to, out.dtype, sum);
  }
};

void portable_index_add(Exec exec, const IndexAdd& job) {
  Scratch scratch(exec, job.name);
  auto* numbers = scratch.take<std::int64_t>(2 * std::min(job.batch, job.lists.last));
  for (std::int64_t first = 0; first < job.lists.last; first += job.batch) {
    if (first > 0) reach(Branch::add_in_batches);
    const std::int64_t count = std::min(job.batch, job.lists.last - first);
    IndexAdd batch = job;
    batch.lists = Lists::even(1, count);
    batch.indices.data += first * job.indices.step;
    batch.operand[1].data = job.operand[1].at(0, 0, first);
    const Grouped rows = group_by_target(exec, batch, numbers, numbers + count);
    with_Arithmetic(job.operand[1].dtype, [&]<class T>(T) {
      launch(exec, job.name,
             AddGroups<T>{.columns = Columns(job.columns),
                          .out = job.operand[0],
                          .values = batch.operand[1],
                          .rows = rows,
                          .count = count});
    });
  }
}

}  // namespace serrate::detail
