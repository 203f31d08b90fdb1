// Threads run in no order, so repeated indices are settled before anything is written.

#include "core/kokkos.hpp"
#include "elementwise/convert.hpp"
#include "indexing/scatter.hpp"
#include "lists/portable_walk.hpp"
#include "restructure/steps.hpp"
#include "sort/sort.hpp"

namespace serrate::detail {

// Each place that is written first learns the last position along the axis that writes it.
template <class Word>
struct PutPass {
  enum Phase : std::uint8_t { kClear, kClaim, kWrite };

  Columns elements;  // the key is the position along the axis
  Operand out, values;
  Entries indices;
  Axis axis, places;
  std::int64_t* last_writer;
  Phase phase;

  std::int64_t threads() const { return elements.count(); }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t thread) const {
    const Steps at = elements.offsets(thread);
    const std::int64_t index = indices[at[Put::kIndex]];
    std::int64_t* writer = last_writer + (at[Put::kPlace] + places.offset(index));
    if (phase == kClear) return Kokkos::atomic_store(writer, std::int64_t{0});
    if (phase == kClaim) return void(Kokkos::atomic_fetch_max(writer, at[kKey]));
    if (*writer != at[kKey]) return;
    const Word value = values.data != nullptr ? read<Word>(values.data + at[1]) : static_cast<Word>(values.scalar);
    write(out.data + (at[0] + axis.offset(index)), value);
  }
};

void portable_put(Exec exec, const Put& job) {
  // Neighbouring threads take neighbouring indices. A key of 1 would ask the grid for tiles.
  Loop loop;
  loop.lead = Put::kIndex;
  Steps along = job.along.stride;
  along[kKey] = 2;
  loop.add(job.along.extent, along);
  for (int d = 0; d < job.others.rank; ++d) loop.add(job.others.dim[d].extent, job.others.dim[d].stride);
  loop.merge();
  Scratch scratch(exec, job.name);
  auto* last_writer = scratch.take<std::int64_t>(job.out_size);
  with_word(job.out.size, [&]<class Word>(Word) {
    using Pass = PutPass<Word>;
    for (const auto phase : {Pass::kClear, Pass::kClaim, Pass::kWrite}) {
      launch(exec, job.name,
             Pass{Columns(loop), job.out, job.values, job.indices, job.axis, job.places, last_writer, phase});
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
  launch(exec, job.name, FindTargets{job.indices, job.axis, targets, job.lists.last}, 32);
  sort(exec, {job.name, job.lists, numbers_at(targets), false, Sorting::positions, job.lists, numbers_at(order)});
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
    A sum = convert<A>(read<T>(out.data + (at[0] + target)));
    for (; i < count && rows.targets[rows.order[i]] == target; ++i) {
      sum += convert<A>(read<T>(values.at(at[1], 0, rows.order[i])));
    }
    write(out.data + (at[0] + target), convert<T>(sum));
  }
};

void portable_index_add(Exec exec, const IndexAdd& job) {
  Scratch scratch(exec, job.name);
  const std::int64_t count = job.lists.last;
  auto* numbers = scratch.take<std::int64_t>(2 * count);
  const Grouped rows = group_by_target(exec, job, numbers, numbers + count);
  with_Arithmetic(job.operand[0].dtype, [&]<class T>(T) {
    launch(exec, job.name, AddGroups<T>{Columns(job.columns), job.operand[0], job.operand[1], rows, count});
  });
}

}  // namespace serrate::detail
