// Floats must be added in the same order in every run, so the rows are first sorted by where they go.

#include <algorithm>

#include "engine/core/tensors.hpp"
#include "engine/lists/arguments.hpp"
#include "ops/indexing/add_groups.hpp"
#include "ops/indexing/scatter.hpp"
#include "ops/sort/sort.hpp"

namespace serrate::detail {

struct FindTargets {
  Entries indices;
  Axis axis;
  ListOperand targets;
  std::int64_t count;

  std::int64_t threads() const { return count; }
  SERRATE_INLINE void operator()(std::int64_t i) const { targets.put_index(i, axis.offset(indices[i])); }
};

void sort_by_target(Exec exec, const IndexAdd& job, const ListOperand& targets, const ListOperand& order,
                    const ListOperand& sorted_targets) {
  Axis numbered = job.axis;
  numbered.stride = 1;
  launch(exec, job.name,
         FindTargets{.indices = job.indices, .axis = numbered, .targets = targets, .count = job.lists.last}, 32);
  sort(exec, {.name = job.name,
              .lists = job.lists,
              .values = targets,
              .descending = false,
              .result = Sorting::positions,
              .kept = job.lists,
              .out = order,
              .key_bits = bits_for(job.axis.extent),
              .elements_too = sorted_targets});
}

namespace {

Tensor blank_vector(Scratch& scratch, DType dtype, std::int64_t count) {
  return vector_tensor(scratch.take<std::byte>(count * size_of(dtype)), dtype, count);
}

// Gives operand 2 rows without gaps.
void pack_third_operand(Loop& columns, std::int64_t size) {
  for (int d = 0; d < columns.rank; size *= columns.dim[d++].extent) columns.dim[d].stride[2] = size;
}

template <class T>
void add_groups(Exec exec, ListJob job, const std::int32_t* order, const Tensor& targets) {
  using Sum = Computed<T>;
  pack_third_operand(job.columns, sizeof(Sum));
  const GroupSum<T> folder{{.order = order, .per_row = job.operand[1].per_row}};
  AddGroups<T> round{{job, folder}, entries_of(targets)};
  round.tiling.choose_strips(0, round.tiling.strips());
  if (round.tiling.tiles.count() == 1) return launch_teams(exec, job.name, round);

  reach(Branch::groups_across_tiles);
  const std::int64_t rows = 2 * round.tiling.tiles.count();
  Scratch scratch(exec, job.name);
  const Tensor next_targets = blank_vector(scratch, targets.dtype, rows);
  ListOperand sums = by_row(blank_vector(scratch, computed(job.operand[1].dtype), rows * job.columns.size));
  sums.per_row *= job.columns.size;
  round.next = {.sums = sums, .per_column = sizeof(Sum), .targets = by_row(next_targets)};
  launch_teams(exec, job.name, round);

  job.lists = Lists::even(1, rows);
  job.operand[1] = sums;
  for (int d = 0; d < job.columns.rank; ++d) job.columns.dim[d].stride[1] = job.columns.dim[d].stride[2];
  add_groups<Sum>(exec, job, nullptr, next_targets);
}

void add_batch(Exec exec, const IndexAdd& job) {
  const std::int64_t count = job.lists.last;
  const DType target_type = target_type_for(job.axis.extent);
  Scratch scratch(exec, job.name);
  const Tensor sorted_targets = blank_vector(scratch, target_type, count);
  const Tensor order = blank_vector(scratch, DType::i32, count);
  {
    Scratch while_sorting(exec, job.name);
    const Tensor targets = blank_vector(while_sorting, target_type, count);
    sort_by_target(exec, job, by_row(targets), by_row(order), by_row(sorted_targets));
  }
  with_Floating(job.operand[1].dtype, [&]<class T>(T) {
    add_groups<T>(exec, job, reinterpret_cast<const std::int32_t*>(order.data), sorted_targets);
  });
}

}  // namespace

void portable_index_add(Exec exec, const IndexAdd& job) {
  if (!is_floating(job.operand[0].dtype)) return portable_add_integers(exec, job);
  const std::int64_t most = std::min<std::int64_t>(job.batch, INT32_MAX);
  const std::int64_t each = parts_of(job.lists.last, parts_of(job.lists.last, most));
  for (std::int64_t first = 0; first < job.lists.last; first += each) {
    if (first > 0) reach(Branch::add_in_batches);
    IndexAdd batch = job;
    batch.lists = Lists::even(1, std::min(each, job.lists.last - first));
    batch.indices.data += first * job.indices.step;
    batch.operand[1].data = job.operand[1].at(0, 0, first);
    add_batch(exec, batch);
  }
}

}  // namespace serrate::detail
