#include "engine/lists/arguments.hpp"

#include <algorithm>

#include "engine/core/tensors.hpp"

namespace serrate::detail {

void check_reach(const char* op, Exec exec, const Level& lists) {
  if (!(exec.space == Space::device ? lists.on_device : lists.on_host)) {
    fail(op, "the execution space cannot reach the memory of the offsets");
  }
  check_unchanged(op, exec, lists);
}

void check_unchanged(const char* op, Exec exec, const Level& lists) {
  const Entries& entries = lists.entries;
  if (exec.space == Space::device || !lists.on_host || entries.data == nullptr) return;
  constexpr const char* kWayOut = "; make the Offsets after the last change to their View";
  if (entries[0] != lists.first || entries[lists.size] != lists.last) {
    fail(op, "the offsets now run from ", entries[0], " to ", entries[lists.size], ", but were wrapped as from ",
         lists.first, " to ", lists.last, kWayOut);
  }
  for (std::int64_t list = 0; lists.is_checked_whole && list < lists.size; ++list) {
    const std::int64_t begin = entries[list], end = entries[list + 1];
    if (end < begin || end - begin > lists.max_length) {
      fail(op, "list ", list, " of the offsets now runs from ", begin, " to ", end,
           ", but they were wrapped with lengths from 0 to ", lists.max_length, kWayOut);
    }
  }
}

void check_count(const char* op, const char* name, std::int64_t count) {
  if (count < 0) fail(op, name, " is ", count, ", which is negative");
}

void check_rank(const char* op, const Argument& argument, int rank) {
  if (argument.tensor.rank != rank) {
    fail(op, argument.name, " has rank ", argument.tensor.rank, ", but must have rank ", rank);
  }
}

void check_room(const char* op, const Level& lists, const Argument& argument) {
  if (argument.tensor.rank == 0) fail(op, argument.name, " has rank 0, but must have rows");
  if (lists.last > argument.tensor.extent[0]) {
    fail(op, "the last offset, entry ", lists.size, ", is ", lists.last, ", but ", argument.name, " has ",
         argument.tensor.extent[0], " rows");
  }
}

void check_rows(const char* op, const Level& lists, const Argument& argument) {
  check_room(op, lists, argument);
  if (lists.rows != kAnyRows && argument.tensor.extent[0] != lists.rows) {
    fail(op, "the lists were made for ", lists.rows, " rows, but ", argument.name, " has ", argument.tensor.extent[0],
         "; if they are a plan's, apply it to that column first, or else pass a subview of their rows");
  }
}

void check_columns(const char* op, const Argument& argument, std::int64_t rows, const Tensor& like) {
  std::int64_t shape[kMaxRank];
  std::copy_n(like.extent, like.rank, shape);
  shape[0] = rows;
  check_shape(op, argument, {shape, shape + like.rank});
}

void check_holds(const char* op, const Tensor& out, std::int64_t largest) {
  if (out.dtype == DType::i32 && largest > INT32_MAX) fail(op, "out is int32, but must hold indices up to ", largest);
}

void check_memory(const char* op, Exec exec, const Level& lists, const Argument& output,
                  std::initializer_list<Argument> inputs) {
  check_reach(op, exec, lists);
  check_memory(op, output, inputs);
  check_memory(op, output, {{"the offsets", entries_tensor(lists)}});
}

Loop columns_of(std::initializer_list<const Tensor*> tensors, int lead) {
  const Tensor& out = **tensors.begin();
  Loop loop;
  loop.lead = lead;
  const std::int64_t word = word_stride(out);
  loop.add(out.words, {word, word, tensors.size() > 2 ? word : 0});
  for (int axis = out.rank - 1; axis > 0; --axis) {
    Steps stride{};
    for (int i = 0; const Tensor* tensor : tensors) stride[i++] = byte_stride(*tensor, axis);
    loop.add(out.extent[axis], stride);
  }
  loop.merge();
  return loop;
}

ListJob lists_along(const char* op, const Tensor& out, const Tensor& x, const Dim& axis, const Loop& others) {
  constexpr std::int64_t kFewRows = 16;
  Dim lists{1, {}};
  Loop columns;
  columns.lead = kFollowInput;
  for (const Dim* dim = others.dim; dim < others.dim + others.rank; ++dim) {
    const auto continues = [&](int operand) { return dim->stride[operand] == axis.extent * axis.stride[operand]; };
    if (lists.extent == 1 && continues(0) && continues(1)) {
      lists = *dim;
    } else {
      columns.add(dim->extent, dim->stride);
    }
  }
  columns.merge();
  return {.name = op,
          .lists = Lists::even(lists.extent, axis.extent),
          .operand = {{.data = out.data, .dtype = out.dtype, .per_row = axis.stride[0], .per_list = 0},
                      {.data = x.data, .dtype = x.dtype, .per_row = axis.stride[1], .per_list = 0}},
          .columns = columns,
          .forces_across = lists.extent * axis.extent < kFewRows};
}

}  // namespace serrate::detail
