// Floats must be added in the same order in every run, so the rows are first sorted by where they go.

#include <algorithm>

#include "engine/core/kokkos.hpp"
#include "engine/portable/elements.hpp"
#include "engine/portable/launch.hpp"
#include "engine/tiles/folder.hpp"
#include "engine/walk/numbering.hpp"
#include "ops/indexing/scatter.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

struct FindTargets {
  Entries indices;
  Axis axis;
  std::int64_t* targets;
  std::int64_t count;

  std::int64_t threads() const { return count; }
  SERRATE_INLINE void operator()(std::int64_t i) const { targets[i] = axis.offset(indices[i]); }
};

Grouped group_by_target(Exec exec, const IndexAdd& job, std::int64_t* targets, std::int64_t* order) {
  Axis numbered = job.axis;
  numbered.stride = 1;
  launch(exec, job.name,
         FindTargets{.indices = job.indices, .axis = numbered, .targets = targets, .count = job.lists.last}, 32);
  sort(exec, {.name = job.name,
              .lists = job.lists,
              .values = numbers_at(targets),
              .descending = false,
              .result = Sorting::positions,
              .kept = job.lists,
              .out = numbers_at(order),
              .key_bits = bits_for(job.axis.extent)});
  return {targets, order};
}

struct PlainSum {
  template <class A>
  static SERRATE_INLINE A identity() {
    return -A{0};  // as 0 + -0 is 0
  }
  template <class A>
  static SERRATE_INLINE A join(A earlier, A later) {
    return earlier + later;
  }
};

// The thread of a group's first row adds them all, in parts, so that a common index keeps its digits.
template <class T>
struct AddGroups {
  Columns columns;
  ListOperand out, values;
  Grouped rows;
  std::int64_t count;

  std::int64_t threads() const { return count * columns.count(); }

  SERRATE_INLINE void operator()(std::int64_t column) const {
    using A = Computed<T>;
    constexpr int kInFlight = 8;
    std::int64_t i = columns.split(column);
    const std::int64_t target = rows.targets[rows.order[i]];
    const auto is_in_group = [&](std::int64_t place) {
      return place < count && rows.targets[rows.order[place]] == target;
    };
    if (i > 0 && is_in_group(i - 1)) return;
    const Steps at = columns.offsets(column);
    const auto term = [&](std::int64_t place) { return read<T>(values.at(at[1], 0, rows.order[place])); };
    std::byte* to = out.at(at[0], 0, target);
    A sum = kIsShortFloat<T> && out.dtype == DType::f32 ? read<A>(to) : convert<A>(read<T>(to));
    auto parts = Before<A, 5>::nothing(PlainSum());
    for (std::int64_t part = 1; is_in_group(i + kInFlight - 1); i += kInFlight, ++part) {
      T held[kInFlight];
      SERRATE_UNROLL
      for (int j = 0; j < kInFlight; ++j) held[j] = term(i + j);
      A own = convert<A>(held[0]);
      SERRATE_UNROLL
      for (int j = 1; j < kInFlight; ++j) own += convert<A>(held[j]);
      parts.append(PlainSum(), own, part);
    }
    for (; is_in_group(i); ++i) sum += convert<A>(term(i));
    sum = parts.joined_with(PlainSum(), sum);
    write_sum<T>(to, out.dtype, sum);
  }
};

// Integers add up alike in any order.
template <class Word>
struct AddIntegers {
  Columns elements;  // whose key is the row
  ListOperand out, values;
  Entries indices;
  Axis axis;

  std::int64_t threads() const { return elements.count(); }

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t thread) const {
    const Steps at = elements.offsets(thread);
    auto* to = reinterpret_cast<Word*>(out.data + (at[0] + axis.offset(indices[at[kKey]])));
    Kokkos::atomic_add(to, read<Word>(values.data + at[1]));
  }
};

namespace {

template <class Word>
void add_integers(Exec exec, const IndexAdd& job) {
  Loop elements;
  elements.lead = 1;
  Steps row{0, job.operand[1].per_row};
  row[kKey] = 1;
  elements.add(job.lists.last, row);
  for (int d = 0; d < job.columns.rank; ++d) elements.add(job.columns.dim[d].extent, job.columns.dim[d].stride);
  elements.merge();
  launch(exec, job.name,
         AddIntegers<Word>{.elements = Columns(elements),
                           .out = job.operand[0],
                           .values = job.operand[1],
                           .indices = job.indices,
                           .axis = job.axis});
}

}  // namespace

void portable_index_add(Exec exec, const IndexAdd& job) {
  if (job.operand[0].dtype == DType::i32) return add_integers<std::uint32_t>(exec, job);
  if (job.operand[0].dtype == DType::i64) return add_integers<std::uint64_t>(exec, job);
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
    with_Floating(job.operand[1].dtype, [&]<class T>(T) {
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
